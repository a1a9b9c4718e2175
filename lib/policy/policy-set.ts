import { z } from "zod";
import { ExactNumber } from "@/lib/base/json";
import { DAY_SECONDS } from "./duration";
import { caseSchema } from "./schemas";
import { parseSelector, SELECTOR_FORMS } from "./selectors";
import { AGENCY_MODES, ATTESTATIONS, EVENT_KINDS, TOOLS, USER_TYPES } from "./types";

const text = z.string().min(1, "cannot be empty");
const listOf = <T extends z.ZodType>(item: T): z.ZodOptional<z.ZodArray<T>> =>
  z.array(item).min(1, "an empty list would match nothing; add a value or leave the key out").optional();
const patterns = z.array(text).optional();
const sides = z.strictObject({ allow: patterns, deny: patterns }).optional();
const seconds = (least: number, most: number): z.ZodOptional<z.ZodInt> =>
  z.int().min(least, `must be at least ${least}`).max(most, `must be at most ${most} seconds`).optional();

/** A number with more digits than a double holds is kept as its text. */
const keepDigits = (value: unknown): unknown =>
  value instanceof ExactNumber ? { exact: value.text } : value;
const exact = z.strictObject({ exact: z.string().regex(/^[+-]?\d*\.?\d+([eE][+-]?\d+)?$/) });
const number = z.preprocess(keepDigits, z.union([z.number(), exact], "expected a number"));
const scalar = z.preprocess(
  keepDigits,
  z.union([z.string(), z.number(), z.boolean(), z.null(), exact], "expected text, a number, true or false"),
);

const condition = z.strictObject({
  arg: text.describe("A dotted path into the call's arguments, such as order.items.0.price."),
  equals: scalar.optional(),
  in: listOf(scalar),
  matches: text.optional().describe("A glob, or RE2 after re:."),
  gt: number.optional(),
  gte: number.optional(),
  lt: number.optional(),
  lte: number.optional(),
  exists: z.boolean().optional(),
});

const selectorSchema = z.string().refine(parseSelector, `use ${SELECTOR_FORMS}`);

const approve = z.strictObject({
  roles: z.array(text).optional().describe("Holders of these roles may decide."),
  deciders: z.array(z.literal("sponsor")).optional().describe("The person behind the agent may decide."),
  approvers: z.array(selectorSchema).optional().describe(`Any of ${SELECTOR_FORMS}.`),
  quorum: z.int().min(1).max(100).optional().describe("How many people must approve. 1 by default."),
  selfApproval: z.boolean().optional().describe("Whether the requester counts. Never when autonomous."),
  requirePasskey: z.boolean().optional(),
  notify: z
    .array(z.enum(["email", "push", "slack", "webhook"]))
    .optional()
    .describe("The channels to tell. All of them by default."),
  binding: z.enum(["call", "tool"]).optional().describe("tool frees the arguments of an MCP call."),
  class: z.enum(["hold", "ticket"]).optional(),
  timeoutSeconds: seconds(1, DAY_SECONDS).describe("How long a hold may be decided. 90 by default."),
  retryTTLSeconds: seconds(1, 600).describe("How long an approved hold may be used. 60 by default."),
  waitSeconds: seconds(0, DAY_SECONDS).describe("How long the call itself waits for the decision."),
  ticketTTLSeconds: seconds(1, 30 * DAY_SECONDS).describe(
    "How long a ticket may be decided. A day by default.",
  ),
  grantTTLSeconds: seconds(1, DAY_SECONDS).describe(
    "How long an approved ticket may be used. 3600 by default.",
  ),
});

const harness = z
  .string()
  .regex(/^[\w.-]+( *>= *\d+(\.\d+)*)?$/, "use a name such as claude-code, or claude-code>=2.1");

const rule = z.strictObject({
  id: z.string().regex(/^[A-Za-z0-9][\w.:-]{0,127}$/, "use up to 128 letters, digits, dots and dashes"),
  description: z.string().optional(),
  events: listOf(z.enum(EVENT_KINDS)).describe("tool.pre by default."),
  tools: listOf(z.enum(TOOLS)).describe("Every tool by default."),
  apps: listOf(text).describe("The MCP servers that the rule applies to."),
  when: z.array(condition).optional().describe("Conditions on the call's arguments. All must hold."),
  require: z
    .strictObject({ attestation: z.enum(ATTESTATIONS).optional(), harness: listOf(harness) })
    .optional()
    .describe("The rule denies what it matches unless the session meets this."),
  command: z.strictObject({ allowPatterns: patterns, denyPatterns: patterns }).optional(),
  paths: sides.describe("* stops at a slash and ** does not. May start with ${workspace} or ~."),
  toolNames: sides.describe("MCP tools, and harness tools classed as other."),
  interpreters: sides.describe("The shell or language runtime that a command starts."),
  urls: sides.describe("Matched by scheme, host and path."),
  effect: z.enum(["allow", "deny"]).optional().describe("The verdict of a rule without matchers."),
  mode: z.enum(["approve", "confirm", "classify", "serverCheck"]).optional().describe("A gate on an allow."),
  approve: approve.optional(),
  waives: listOf(z.string().regex(/^[\w.-]+\/\S+$/, "name a rule as <set>/<rule>")).describe(
    "Approval rules, as <set>/<rule>, that do not ask about what this rule allows.",
  ),
  reason: text.optional().describe("Passed to the agent word for word."),
});

const match = z.strictObject({
  roles: listOf(text),
  users: listOf(text),
  identity: z
    .strictObject({
      userType: listOf(z.enum(USER_TYPES)),
      agencyMode: listOf(z.enum(AGENCY_MODES)),
      swarmId: listOf(text),
    })
    .optional(),
});

/** The shape of a PolicySet's `spec`. What a shape cannot say is checked by `lintPolicySet`. */
export const policySpecSchema = z.strictObject({
  priority: z.int().optional().describe("Picks the reported rule, never the effect. 0 by default."),
  match: match.optional().describe("Any value of a list, in every list present. Everyone by default."),
  enforcement: z.enum(["enforce", "observe"]).optional().describe("observe audits and changes nothing."),
  capture: z
    .strictObject({ conversations: z.boolean(), mode: z.enum(["redact", "verbatim"]).optional() })
    .optional(),
  rules: z.array(rule).optional(),
  cedar: text.optional().describe("Cedar policies, which together give one verdict."),
  tests: z.array(caseSchema).optional().describe("Cases that must pass before a change is published."),
});

export type Condition = z.output<typeof condition>;
export type Rule = z.output<typeof rule>;
export type SubjectMatch = z.output<typeof match>;

export interface PolicySet {
  metadata: { name: string; description?: string };
  spec: z.output<typeof policySpecSchema>;
}
