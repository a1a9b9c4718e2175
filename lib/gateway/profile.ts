import { isObject, type JsonObject } from "@/lib/base/json";

/**
 * What a client can be asked, which a server may tailor its tools to. It is `STATELESS`, or for a client
 * with a session a letter for each ability: (s)ampling, sampling with (t)ools, (e)licitation by form and
 * by (u)rl. Roots are never passed on: they are paths on another machine, and a server may widen its reach
 * to them.
 */
export type Profile = string;

export const STATELESS: Profile = "2026";
export const NO_ABILITIES: Profile = "";
export const ALL_ABILITIES: Profile = "steu";
/** The profiles that each have one ability. */
export const SINGLE_ABILITIES: readonly Profile[] = ["s", "st", "e", "u"];

export function profileOf(capabilities: unknown): Profile {
  const { sampling, elicitation } = isObject(capabilities) ? capabilities : ({} as JsonObject);
  const abilities = [
    isObject(sampling) && "s",
    isObject(sampling) && sampling.tools && "t",
    // An empty object means forms alone.
    isObject(elicitation) && (elicitation.form || !elicitation.url) && "e",
    isObject(elicitation) && elicitation.url && "u",
  ];
  return abilities.filter(Boolean).join("");
}

export function capabilitiesOf(profile: Profile): JsonObject {
  const when = (letter: string): object | undefined => (profile.includes(letter) ? {} : undefined);
  return {
    sampling: when("s") && { tools: when("t") },
    elicitation: (when("e") ?? when("u")) && { form: when("e"), url: when("u") },
  };
}

export const isWithin = (lesser: Profile, greater: Profile): boolean =>
  [...lesser].every((letter) => greater.includes(letter));

/** Whether a client takes this request of a server. */
export function canBeAsked(profile: Profile, method: string): boolean {
  if (method === "sampling/createMessage") return profile.includes("s");
  return method === "elicitation/create" && /[eu]/.test(profile);
}
