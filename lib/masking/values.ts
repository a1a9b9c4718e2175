/** How to tell a secret from something that a reader needs to see. */

/** Where a secret lies in a text. */
export interface Span {
  start: number;
  end: number;
}

/** A name that ends in one of these holds a secret. `PWD` and `SSH_ASKPASS` do not. */
export const SECRET_NAME =
  "pass(?:word|wd|phrase|code)|secret|token|credentials?|authorization|cookie|" +
  "(?:api|access|account|private|secret|signing|master|encryption|license|client)[_-]?key|" +
  "(?<![a-z])(?:pass|auth)|[_-]pwd";

const ENDS_IN_SECRET_NAME = new RegExp(`(?:${SECRET_NAME})$`, "i");

export const isSecretName = (name: string): boolean => ENDS_IN_SECRET_NAME.test(name);

const NO_SECRET = /^(?:true|false|null|none|nil|undefined|yes|no|on|off|str|string|\d{1,3})$/i;
/** An option, a path, a URL, a host or a dotted name in code. Each says what a call does. */
const MEANINGFUL = /^[-/.~]|\.\.|:\/\/|^[a-z_][a-z_-]*(?:[./][a-z_-]+)+\/?$|^\d+(?:\.\d+){3}/i;
const WORDLIKE_RUN = /[a-z/._-]{16}/;

/** Random text, which would tell a reader nothing even if it were a program or a file. */
export function isOpaque(value: string): boolean {
  if (value.length < 16 || !/^[\w+/-]+=*$/.test(value)) return false;
  if (/^[\da-f-]+$/i.test(value)) return /\d/.test(value);
  const sample = value.slice(0, 200);
  const unlikeWords = sample.replace(/[a-z/_-]/g, "").length;
  return unlikeWords >= sample.length / (value.includes("/") ? 3 : 6) && !WORDLIKE_RUN.test(sample);
}

/** Any value that could be a password, given that its name says it is one. */
export function mayBeSecret(value: string): boolean {
  return value !== "" && (isOpaque(value) || !(NO_SECRET.test(value) || MEANINGFUL.test(value)));
}

/** More like a password than like a word, a program or an identifier. */
export function isPasswordLike(value: string): boolean {
  return (
    isOpaque(value) ||
    (value.length >= 6 && /[\d!#%*+?@^]/.test(value) && !/[./]/.test(value) && mayBeSecret(value))
  );
}

/** The variables that a text expands. Whatever they hold may be run, or be what a command acts on. */
export function expandedNames(text: string): Set<string> {
  const names = new Set<string>();
  for (const [, name = ""] of text.matchAll(/\$[{!]{0,2}(\w+)/g)) names.add(name);
  return names;
}
