/**
 * Cookies ignore ports, so an agent's dev server on localhost receives the console's cookie. A page
 * therefore also sends, in this header, a secret that only its own origin's storage holds.
 */
export const SIGN_IN_HEADER = "x-countersign-sign-in";
