import { Refusal } from "@/lib/base/errors";
import { isObject, stringifyJson } from "@/lib/base/json";
import { LIMITS, MiB } from "@/lib/base/limits";

/** `${a.b.c}`, or `$${`, which stands for a plain `${`. */
const REFERENCE = /\$\$\{|\$\{([^{}]*)\}/g;
const WHOLE_REFERENCE = /^\$\{([^{}]*)\}$/;

export interface Reference {
  /** Its dotted parts, such as `["inputs", "path"]`. */
  names: string[];
  /** Where in the template it is written. */
  at: (string | number)[];
}

const namesOf = (reference: string): string[] => reference.trim().split(".");

export function referencesIn(template: unknown, at: Reference["at"] = []): Reference[] {
  if (typeof template === "string") {
    return [...template.matchAll(REFERENCE)].flatMap(([, reference]) =>
      reference === undefined ? [] : [{ names: namesOf(reference), at }],
    );
  }
  if (Array.isArray(template)) return template.flatMap((item, index) => referencesIn(item, [...at, index]));
  if (!isObject(template)) return [];
  return Object.entries(template).flatMap(([key, item]) => referencesIn(item, [...at, key]));
}

/** Gives what stands in for a reference that has no value. */
export type Missing = (reference: string) => unknown;

const refuse: Missing = (reference) => {
  throw new Refusal(
    "BAD_REQUEST",
    `\${${reference}} has no value. Compare it with what the earlier step returned, and correct the flow.`,
  );
};

function lookUp(reference: string, values: object): unknown {
  let value: unknown = values;
  for (const name of namesOf(reference)) {
    if (!(isObject(value) || Array.isArray(value)) || !Object.hasOwn(value, name)) return undefined;
    value = Reflect.get(value, name);
  }
  return value;
}

export const asText = (value: unknown): string => (typeof value === "string" ? value : stringifyJson(value));

/**
 * Fills a template in one pass, so what an input or a tool supplies is never read as a template itself.
 * A text that is one reference and nothing else keeps the value's type.
 */
export function fill(template: unknown, values: object, missing: Missing = refuse): unknown {
  let size = 0;
  function resolve(reference: string): unknown {
    const found = lookUp(reference, values);
    const value = found === undefined ? missing(reference) : found;
    size += asText(value).length;
    if (size <= LIMITS.messageBytes) return value;
    throw new Refusal(
      "PAYLOAD_TOO_LARGE",
      `The filled arguments pass the limit of ${LIMITS.messageBytes / MiB} MiB. Pass less between steps.`,
    );
  }
  function visit(part: unknown): unknown {
    if (Array.isArray(part)) return part.map(visit);
    if (isObject(part))
      return Object.fromEntries(Object.entries(part).map(([key, item]) => [key, visit(item)]));
    if (typeof part !== "string") return part;
    const whole = WHOLE_REFERENCE.exec(part)?.[1];
    if (whole !== undefined) return resolve(whole);
    return part.replace(REFERENCE, (_, reference?: string) =>
      reference === undefined ? "${" : asText(resolve(reference)),
    );
  }
  return visit(template);
}
