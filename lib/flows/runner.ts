import type { Approvals } from "@/lib/approvals/service";
import type { Core } from "@/lib/core/core";
import type { Gateway } from "@/lib/gateway/gateway";

export function startFlowRunner(_core: Core, _approvals: Approvals, _gateway: Gateway): void {}
