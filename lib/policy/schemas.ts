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
