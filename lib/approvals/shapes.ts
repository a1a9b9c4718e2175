import { z } from "zod";
import { CAVEATS, KINDS, SCOPES, STAGES, VERDICTS } from "./model";
import { shownCallSchema } from "./shown";
import { statusSchema } from "./status";

export const inboxFilterSchema = z.object({
  stage: z.enum(STAGES).optional(),
  kind: z.enum(KINDS).optional(),
  scope: z
    .enum(SCOPES)
    .default("all")
    .describe("All that you may see, those that involve you, or those that wait for you."),
  user: z
    .string()
    .toLowerCase()
    .regex(/^\P{C}*$/u)
    .optional(),
  session: z.uuid().optional(),
  search: z.string().max(200).optional(),
  cursor: z.uuid().optional(),
  limit: z.int().min(1).max(500).default(50),
});
export type InboxFilter = z.output<typeof inboxFilterSchema>;

export const inboxItemSchema = z.object({
  ref: z.string(),
  kind: z.enum(KINDS),
  stage: z.enum(STAGES),
  status: statusSchema.describe("What the agent's status tool reports."),
  user: z.string(),
  tool: z.string().nullable(),
  target: z.string(),
  rule: z.string().nullable(),
  summary: z.string().describe("One masked line: a title, a command, paths or arguments. It may be empty."),
  createdAt: z.date(),
  expiresAt: z.date(),
  decidedBy: z.string().nullable(),
  waitsForYou: z.boolean(),
});
export type InboxItem = z.infer<typeof inboxItemSchema>;

const poolSchema = z.object({
  rule: z.string().optional(),
  reason: z.string().optional(),
  roles: z.array(z.string()).readonly(),
  approvers: z.array(z.string()).readonly(),
  sponsor: z.boolean(),
  requester: z.boolean(),
  quorum: z.int(),
  requirePasskey: z.boolean(),
  approvedBy: z.array(z.string()),
});

const voteSchema = z.object({
  user: z.string(),
  verdict: z.enum(VERDICTS),
  reason: z.string().nullable(),
  signed: z.boolean(),
  at: z.date(),
});

const earlierSchema = z.object({
  ref: z.string(),
  stage: z.enum(STAGES),
  decidedBy: z.string().nullable(),
  reason: z.string().nullable(),
  createdAt: z.date(),
});

export const requestDetailSchema = inboxItemSchema.extend({
  class: z.enum(["hold", "ticket", "lasting"]),
  digest: z.string().describe("What a signature covers."),
  source: z.string(),
  sponsor: z.string().nullable(),
  session: z.string().nullable(),
  machine: z.string().nullable().describe("Its name."),
  workspace: z.string().nullable().describe("The project that the session started in."),
  harness: z.string().nullable(),
  title: z.string().optional(),
  facts: z.array(z.object({ label: z.string(), value: z.string() })).readonly(),
  href: z.string().optional(),
  caveats: z.array(z.enum(CAVEATS)).readonly(),
  useSeconds: z.int().nullable(),
  grantExpiresAt: z.date().nullable(),
  consumedAt: z.date().nullable(),
  endedAt: z.date().nullable(),
  withdrawnBy: z.string().nullable(),
  pools: z.array(poolSchema),
  votes: z.array(voteSchema),
  earlier: z.array(earlierSchema).describe("Earlier requests for the same call, newest first."),
  you: z.discriminatedUnion("may", [
    z.object({ may: z.literal(true), mustSign: z.boolean(), requirePasskey: z.boolean() }),
    z.object({ may: z.literal(false), why: z.enum(["over", "voted", "own", "unnamed"]) }),
  ]),
  mayWithdraw: z.boolean(),
});
export type RequestDetail = z.infer<typeof requestDetailSchema>;

export const callViewSchema = z.discriminatedUnion("state", [
  z.object({ state: z.literal("shown"), call: shownCallSchema }),
  z.object({ state: z.enum(["none", "outOfReach"]) }),
  z.object({
    state: z.enum(["ended", "hidden"]),
    call: shownCallSchema.optional().describe("What the audit keeps: the command, paths or URL."),
  }),
]);
export type CallView = z.infer<typeof callViewSchema>;
