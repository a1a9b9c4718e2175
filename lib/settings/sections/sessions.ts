import { z } from "zod";
import { ATTESTATIONS } from "@/lib/policy/types";

export const sessionSettings = z.strictObject({
  tokenSeconds: z.number().positive().default(300).describe("How long a session token lasts."),
  offlineGraceSeconds: z
    .number()
    .min(0)
    .default(900)
    .describe("How long a machine decides offline after that."),
  minAttestation: z.enum(ATTESTATIONS).default("none").describe("The least attestation that may check in."),
});
