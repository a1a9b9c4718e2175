import type { HarnessName } from "@/lib/harness/harness";
import type { Attestation } from "@/lib/policy/types";

export interface Inspection {
  attestation: Attestation;
  gatewayIsOurs: boolean;
}

export async function inspectInstall(_harness: HarnessName, _cwd: string): Promise<Inspection> {
  return { attestation: "advisory", gatewayIsOurs: false };
}
