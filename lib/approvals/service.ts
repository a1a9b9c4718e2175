import type { Core } from "@/lib/core/core";
import type { BuiltInTool } from "@/lib/sessions/built-in-tool";
import type { GateCall } from "./gate";

export interface Approvals {
  gate: GateCall;
  tools: readonly BuiltInTool[];
}

export function startApprovals(_core: Core): Approvals {
  return { gate: async () => ({ effect: "deny", reason: "Approvals are not available." }), tools: [] };
}
