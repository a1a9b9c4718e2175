import type { Approvals } from "@/lib/approvals/service";
import { Refusal } from "@/lib/base/errors";
import type { Endpoint } from "@/lib/base/http";
import type { Core } from "@/lib/core/core";

/** What an agent's machine calls, under `/api/agent/`. */
export function machineEndpoint(_core: Core, _approvals: Approvals): Endpoint {
  return () => {
    throw new Refusal("NOT_FOUND", "There is no such operation.");
  };
}
