import { z } from "zod";

export const approvalSettings = z.strictObject({
  gatewayHoldSeconds: z
    .number()
    .min(0)
    .default(120)
    .describe("How long the gateway holds a call for a person."),
  unsignedOwnDecisions: z
    .boolean()
    .default(false)
    .describe("Lets people decide their own calls without a device."),
  retentionDays: z.number().positive().default(7).describe("How long finished requests are kept."),
});

export const privacySettings = z.strictObject({
  arguments: z
    .enum(["masked", "onMachine"])
    .default("masked")
    .describe("Where a call's arguments may be kept."),
});
