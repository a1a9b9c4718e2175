import type { Rule } from "../policy-set";
import { commandField } from "./command";
import type { Field } from "./field";
import { interpreterField, toolNameField } from "./names";
import { pathField } from "./path";
import { urlField } from "./url";

export const FIELDS = {
  command: commandField,
  paths: pathField,
  toolNames: toolNameField,
  interpreters: interpreterField,
  urls: urlField,
} satisfies Record<string, Field>;

export type FieldName = keyof typeof FIELDS;

/** One list of patterns in a rule. */
export interface PatternList {
  name: FieldName;
  /** Its key in the document. */
  key: string;
  patterns: readonly string[];
}

/** The lists on one side of a rule. */
export function sideOf(rule: Rule, side: "allow" | "deny"): PatternList[] {
  return (Object.keys(FIELDS) as FieldName[]).flatMap((name) => {
    const key = name === "command" ? (`${side}Patterns` as const) : side;
    const patterns = name === "command" ? rule.command?.[`${side}Patterns`] : rule[name]?.[side];
    return patterns ? [{ name, key, patterns }] : [];
  });
}
