import { z } from "zod";
import { decide } from "@/lib/policy/decide";
import type { Policy } from "@/lib/policy/load";
import { eventSchema, subjectSchema } from "@/lib/policy/schemas";
import type { Decision, Gate, LocalDefault } from "@/lib/policy/types";

const want = z
  .strictObject({
    effect: z.enum(["allow", "deny"]),
    ruleId: z.string(),
    setName: z.string(),
    default: z.boolean(),
    serverCheck: z.boolean(),
    classify: z.boolean(),
    approve: z.boolean(),
    confirm: z.boolean(),
    approveClass: z.string(),
    approveBinding: z.string(),
    approveSelfApproval: z.boolean(),
    approveTimeout: z.number(),
    approveTtl: z.number(),
    approveTicketTtl: z.number(),
    approveGrantTtl: z.number(),
  })
  .partial();

const tableCase = z.strictObject({
  name: z.string(),
  subject: subjectSchema.extend({ user: z.string().default("user") }).prefault({}),
  event: eventSchema.extend({ kind: eventSchema.shape.kind.default("tool.pre") }),
  want: want.refine((keys) => Object.keys(keys).length > 0, {
    error: "say what you expect, such as effect: deny",
    when: ({ issues }) => issues.length === 0,
  }),
});

/** A decision table. Read it with `readYaml`. */
export const tableSchema = z.strictObject({
  profile: z.enum(["standalone", "enterprise"]).default("standalone"),
  policies: z
    .array(
      z.union([z.string(), z.strictObject({ file: z.string() })], "expected YAML text, or { file: path }"),
    )
    .default([]),
  cases: z.array(tableCase).min(1, "a table needs at least one case"),
});

export type Table = z.output<typeof tableSchema>;
type Outcome = Required<z.output<typeof want>>;

export const PROFILE_DEFAULTS: Record<Table["profile"], LocalDefault> = {
  standalone: "allow",
  enterprise: "deny",
};

export interface CaseResult {
  name: string;
  decision: Decision;
  /** Each as `effect: want deny, got allow`. Empty if the case passed. */
  mismatches: string[];
}

function outcomeOf(decision: Decision): Outcome {
  const permit = decision.effect === "allow" ? decision : undefined;
  const gate: Gate | undefined = permit?.gates[0];
  const ticket = gate?.class === "ticket" ? gate : undefined;
  const hold = ticket ? undefined : gate;
  return {
    effect: decision.effect,
    ruleId: decision.rule?.ruleId ?? "",
    setName: decision.rule?.setName ?? "",
    default: decision.rule === undefined,
    serverCheck: permit?.serverCheck ?? false,
    classify: permit?.classify ?? false,
    approve: gate !== undefined,
    confirm: permit?.gates.some(({ mode }) => mode === "confirm") ?? false,
    approveClass: gate?.class ?? "",
    approveBinding: gate?.binding ?? "",
    approveSelfApproval: gate?.selfApproval ?? false,
    approveTimeout: hold?.windowSeconds ?? 0,
    approveTtl: hold?.useSeconds ?? 0,
    approveTicketTtl: ticket?.windowSeconds ?? 0,
    approveGrantTtl: ticket?.useSeconds ?? 0,
  };
}

/** Runs a table's cases against a policy: the table's own, or that of a draft. */
export function runCases(cases: Table["cases"], policy: Policy): CaseResult[] {
  return cases.map(({ name, subject, event, want: wanted }) => {
    const decision = decide(policy, subject, event);
    const outcome = outcomeOf(decision);
    const mismatches = (Object.keys(wanted) as (keyof Outcome)[])
      .filter((key) => wanted[key] !== outcome[key])
      .map((key) => `${key}: want ${JSON.stringify(wanted[key])}, got ${JSON.stringify(outcome[key])}`);
    return { name, decision, mismatches };
  });
}
