import { Refusal } from "@/lib/base/errors";
import { ATTESTATIONS, type Attestation, type Subject } from "@/lib/policy/types";
import type { Settings } from "@/lib/settings/schema";

const rank = (attestation: Attestation = "none"): number => ATTESTATIONS.indexOf(attestation);
const nameOf = (harness = ""): string => harness.replace(/\/.*/, "");

/** A Gemini CLI user can turn off even system hooks, and a job brings its own environment. */
export function believable(
  claimed: Attestation,
  harness: string | undefined,
  enrolled: boolean,
): Attestation {
  return claimed === "managed" && (!enrolled || nameOf(harness) === "gemini") ? "advisory" : claimed;
}

function leastFor(settings: Settings["sessions"], { roles, harness }: Subject): Attestation {
  const byRole = Object.entries(settings.minAttestationByRole).flatMap(([role, least]) =>
    roles.includes(role) ? least : [],
  );
  const byHarness = Object.entries(settings.minAttestationByHarness).find(
    ([name]) => name === nameOf(harness),
  )?.[1];
  return byRole.sort((a, b) => rank(b) - rank(a))[0] ?? byHarness ?? settings.minAttestation;
}

export function refuseBelowMinimum(settings: Settings["sessions"], subject: Subject): void {
  const least = leastFor(settings, subject);
  if (rank(subject.attestation) >= rank(least)) return;
  const fix =
    least === "managed"
      ? "Ask an administrator to run straza install --managed on this machine"
      : "Start from a harness that straza install has set up";
  throw new Refusal(
    "FORBIDDEN",
    `This server needs attestation ${least}, and this session has ${subject.attestation}. ${fix}, or have the minimum lowered for your harness or role.`,
  );
}
