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

const FIELD_NAMES = Object.keys(FIELDS) as FieldName[];
const COMMAND_KEYS = { allow: "allowPatterns", deny: "denyPatterns" } as const;

/** The lists on one side of a rule. */
export function sideOf(rule: Rule, side: "allow" | "deny"): PatternList[] {
  const lists: PatternList[] = [];
  for (const name of FIELD_NAMES) {
    const key = name === "command" ? COMMAND_KEYS[side] : side;
    const patterns = name === "command" ? rule.command?.[COMMAND_KEYS[side]] : rule[name]?.[side];
    if (patterns) lists.push({ name, key, patterns });
  }
  return lists;
}
