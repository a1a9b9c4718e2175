import fc from "fast-check";
import { parseDocuments } from "@/lib/documents/parse";
import type { PolicySet } from "@/lib/policy/policy-set";
import type { PolicyEvent, Subject } from "@/lib/policy/types";
import { yamlOf } from "./documents";

const some = <T>(...items: T[]) => fc.subarray(items, { minLength: 1 });
const rarely = <T>(arbitrary: fc.Arbitrary<T>) =>
  fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, arbitrary);

const commands = some("git *", "git push*", "make", "cat *");
const paths = some("/etc/**", "/work/**");
const names = some("refund", "re*", "list");

/** A small language, so that random rules often meet the same calls. */
const PARTS = {
  tools: rarely(some("shell.exec", "file.read", "file.write", "mcp.call")),
  apps: rarely(some("billing", "files")),
  when: rarely(some({ arg: "amount", gt: 500 }, { arg: "amount", lt: 100 })),
  require: rarely(
    fc.constantFrom({ attestation: "managed" }, { attestation: "advisory" }, { harness: ["codex"] }),
  ),
  matchers: fc.oneof(
    fc.constantFrom({ effect: "allow" }, { effect: "deny" }),
    commands.map((denyPatterns) => ({ command: { denyPatterns } })),
    commands.map((allowPatterns) => ({ command: { allowPatterns } })),
    fc.record({ command: fc.record({ allowPatterns: commands, denyPatterns: commands }) }),
    fc.record({ paths: fc.oneof(fc.record({ allow: paths }), fc.record({ deny: paths })) }),
    fc.record({ toolNames: fc.oneof(fc.record({ allow: names }), fc.record({ deny: names })) }),
  ),
  gate: fc.constantFrom<object>(
    {},
    {},
    { mode: "approve" },
    { mode: "approve", approve: { quorum: 2, roles: ["ops"] } },
    { mode: "approve", approve: { class: "ticket" } },
    { mode: "confirm" },
    { mode: "serverCheck" },
    { waives: ["a/r0", "b/r0"] },
  ),
};

const header = fc.record({
  priority: rarely(fc.constant(5)),
  match: rarely(fc.constantFrom({ roles: ["dev"] }, { roles: ["dev", "ops"] }, { users: ["kim"] })),
  enforcement: fc.constantFrom(undefined, undefined, undefined, undefined, "observe"),
  cedar: rarely(
    some(
      'forbid (principal, action == Action::"mcp.call", resource) when { context.args.amount > 500 };\n',
      'permit (principal, action, resource == Tool::"billing__list");\n',
      'forbid (principal, action == Action::"file.write", resource);\n',
    ).map((policies) => policies.join("")),
  ),
});

type Parts = { [Part in keyof typeof PARTS]: (typeof PARTS)[Part] extends fc.Arbitrary<infer T> ? T : never };

const parse = (name: string, spec: object) =>
  parseDocuments(yamlOf("PolicySet", name, spec)).documents[0]?.value as PolicySet | undefined;
const ruleOf = ({ matchers, gate, ...rest }: Parts, position: number) => ({
  id: `r${position}`,
  ...rest,
  ...matchers,
  ...gate,
});
const parts = fc.record(PARTS).filter((rule) => parse("x", { rules: [ruleOf(rule, 0)] }) !== undefined);
const blueprint = fc.record({ header, rules: fc.array(parts, { minLength: 1, maxLength: 3 }) });

/** Two valid sets, and the first as an edit of the usual size leaves it: one part changed, or a rule more or less. */
export const editedPolicy = fc
  .tuple(
    blueprint,
    blueprint,
    blueprint,
    fc.constantFrom("add", "drop", "remove", "header", ...Object.keys(PARTS)),
  )
  .map(([first, second, donor, edit]) => {
    const [rule, ...rest] = first.rules;
    const edited = {
      add: { ...first, rules: [...first.rules, donor.rules[0]] },
      drop: { ...first, rules: first.rules.slice(0, -1) },
      remove: { header: {}, rules: [] },
      header: { ...first, header: donor.header },
    }[edit] ?? { ...first, rules: [{ ...rule, [edit]: donor.rules[0]![edit as keyof Parts] }, ...rest] };
    const build = (name: string, { header, rules }: typeof edited) =>
      parse(name, { ...header, rules: (rules as Parts[]).map(ruleOf) });
    return { before: build("a", first)!, after: build("a", edited), other: build("b", second)! };
  });

export const SUBJECTS: Subject[] = [
  { user: "kim", roles: ["dev"], attestation: "advisory", harness: "claude-code" },
  { user: "lee", roles: ["ops"], attestation: "managed", harness: "codex" },
  { user: "bot", roles: [], agencyMode: "autonomous" },
];

export const CALLS: PolicyEvent[] = [
  ...["git status", "git push -f", "make; cat /etc/passwd", "sudo make > /work/out", "echo 'open"].map(
    (command) => ({ tool: "shell.exec" as const, command }),
  ),
  { tool: "file.read" as const, paths: ["/etc/passwd"] },
  { tool: "file.write" as const, paths: ["/work/a"] },
  ...["refund", "list"].flatMap((toolName) =>
    [true, false].map((granted) => ({ tool: "mcp.call" as const, app: "billing", toolName, granted })),
  ),
].map((event) => ({ kind: "tool.pre", ...event }));

export const ARGUMENTS = [{ amount: 50 }, { amount: 300 }, { amount: 900 }];
