import { z } from "zod";
import { AGENCY_MODES, ATTESTATIONS, EVENT_KINDS, TOOLS, USER_TYPES } from "./types";

export const subjectSchema = z.strictObject({
  user: z.string(),
  roles: z.array(z.string()).default([]),
  userType: z.enum(USER_TYPES).optional(),
  agencyMode: z.enum(AGENCY_MODES).optional(),
  swarmId: z.string().optional(),
  attestation: z.enum(ATTESTATIONS).optional(),
  harness: z.string().optional(),
});

export const eventSchema = z.strictObject({
  kind: z.enum(EVENT_KINDS),
  tool: z.enum(TOOLS).optional(),
  command: z.string().optional(),
  argv: z.array(z.string()).optional(),
  paths: z.array(z.string()).optional(),
  realPaths: z.array(z.string()).optional(),
  url: z.string().optional(),
  app: z.string().optional(),
  toolName: z.string().optional(),
  args: z.unknown().optional(),
  granted: z.boolean().optional(),
  workspace: z.string().optional(),
  cwd: z.string().optional(),
  home: z.string().optional(),
  stateDirectory: z.string().optional(),
});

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

/** An event, and the decision that its author expects. */
export const caseSchema = z.strictObject({
  name: z.string(),
  subject: subjectSchema.extend({ user: z.string().default("user") }).prefault({}),
  event: eventSchema.extend({ kind: eventSchema.shape.kind.default("tool.pre") }),
  want: want.refine((keys) => Object.keys(keys).length > 0, {
    error: "say what you expect, such as effect: deny",
    when: ({ issues }) => issues.length === 0,
  }),
});

export type Case = z.output<typeof caseSchema>;
