import { z } from "zod";
import { envelope } from "./envelope";

/** Lets an agent's session propose drafts. It exists without a document. */
export const DRAFT_ROLE = "straza-draft-config";

const globs = z.array(z.string().min(1)).default([]);

const accessRow = z.strictObject({
  app: z.string().min(1),
  tools: globs.describe("Globs over the tools' own names."),
  prompts: globs.describe("Globs over the prompts' own names."),
  resources: globs.describe("Globs over resource URIs."),
});

const spec = z
  .strictObject({
    kind: z.enum(["application", "approver"]).default("application"),
    access: z.array(accessRow).default([]),
  })
  .refine((role) => role.kind === "application" || role.access.length === 0, {
    path: ["access"],
    error: "an approver role carries no access; put these rows in an application role",
  });

export const roleSchema = envelope("Role", spec.prefault({}));
export type AccessRow = z.output<typeof accessRow>;
