import { parseDocuments } from "@/lib/documents/parse";
import { policySetsIn } from "@/lib/documents/table";
import { isError } from "@/lib/yaml/read";
import { compilePolicy } from "../compile";
import { decide } from "../decide";
import { loadPolicy, type Policy } from "../load";
import type { Decision, Disk, LocalDefault, PolicyEvent } from "../types";

export const kim = { user: "kim", roles: ["dev"] };
const WORKSPACE = "/home/kim/shop";

export function setText(spec: object, name = "rules") {
  return JSON.stringify({ apiVersion: "straza.dev/v1beta1", kind: "PolicySet", metadata: { name }, spec });
}

/** Takes the whole way that policy does: parsed, compiled, sent as JSON and loaded. */
export function policyFromText(text: string, localDefault: LocalDefault = "allow") {
  const parsed = parseDocuments(text);
  const errors = parsed.problems.filter(isError);
  if (errors.length > 0) throw new Error(JSON.stringify(errors));
  return loadPolicy(JSON.parse(JSON.stringify(compilePolicy(policySetsIn(parsed), { localDefault }))));
}

export const policyOf = (rules: object[], localDefault?: LocalDefault) =>
  policyFromText(setText({ rules }), localDefault);

export const call = (event: Partial<PolicyEvent>): PolicyEvent => ({
  kind: "tool.pre",
  workspace: WORKSPACE,
  ...event,
});

/** `allow`, `deny`, `deny:<rule>` or `hold:<rule>`. */
export function summary(decision: Decision) {
  if (decision.effect === "deny") return decision.rule ? `deny:${decision.rule.ruleId}` : "deny";
  return decision.gates.length > 0 ? `hold:${decision.rule?.ruleId}` : "allow";
}

export const judgeLine = (policy: Policy, command: string, disk?: Disk) =>
  summary(decide(policy, kim, call({ tool: "shell.exec", command }), disk));

/** One shell line a row, as typed. `⏎` stands for a line break, `´` for a backtick and `§` for a dollar sign. */
export function lines({ raw: [text] }: TemplateStringsArray) {
  return text
    .split("\n")
    .map((line) => line.trim().replaceAll("⏎", "\n").replaceAll("´", "`").replaceAll("§", "$"))
    .filter((line) => line !== "");
}

/** The lines that are not judged as expected, each with what it got. */
export function misjudged(policy: Policy, expected: string, commands: string[], disk?: Disk) {
  return commands
    .map((command) => ({ command, got: judgeLine(policy, command, disk) }))
    .filter(({ got }) => got !== expected);
}
