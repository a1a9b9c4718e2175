import { z } from "zod";
import { envelope } from "./envelope";

const name = z
  .string()
  .regex(/^[A-Za-z0-9][A-Za-z0-9-]{0,62}$/, "use up to 63 letters, digits and dashes, and no underscore")
  .refine((value) => value !== "straza", "straza is the name of the built-in server; choose another");

const spec = z
  .strictObject({
    command: z.string().min(1).optional(),
    args: z.array(z.string()).default([]),
    env: z.record(z.string(), z.string()).default({}),
    cwd: z.string().optional(),
    shared: z.boolean().default(false).describe("One process for all users instead of one each."),
    url: z.url({ protocol: /^https?$/ }).optional(),
    headers: z.record(z.string(), z.string()).default({}),
    limits: z
      .strictObject({
        rps: z.number().positive().optional().describe("Calls a second for each user on each replica."),
        timeoutSeconds: z.number().positive().default(60),
      })
      .prefault({}),
  })
  .refine((app) => (app.command === undefined) !== (app.url === undefined), "give either command or url");

export const appSchema = envelope("App", spec, name);
export type App = z.output<typeof appSchema>;
