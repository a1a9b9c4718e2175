import { z } from "zod";
import { ATTESTATIONS } from "@/lib/policy/types";

const attestation = z.enum(ATTESTATIONS);

export const sessionSettings = z.strictObject({
  tokenSeconds: z.number().positive().default(300).describe("How long a session token lasts."),
  offlineGraceSeconds: z
    .number()
    .min(0)
    .default(900)
    .describe("How long a machine decides offline after that."),
  minAttestation: attestation.default("none").describe("The least attestation that may check in."),
  minAttestationByHarness: z
    .partialRecord(z.enum(["claude-code", "codex", "gemini"]), attestation)
    .default({})
    .describe("Replaces it for a harness, such as `{ gemini: advisory }`."),
  minAttestationByRole: z
    .record(z.string(), attestation)
    .default({})
    .describe(
      "Replaces both for a role's holders, such as `{ ci: advisory }`. Of several roles, the strictest counts.",
    ),
  transcriptRetentionDays: z
    .number()
    .positive()
    .default(30)
    .describe("How long recorded conversations are kept."),
});
