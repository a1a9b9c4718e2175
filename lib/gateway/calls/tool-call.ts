import { serverLacksSecret, serverUnavailable } from "@/lib/answers/gateway";
import { isRefusal } from "@/lib/base/errors";
import type { JsonObject } from "@/lib/base/json";
import type { Outcome } from "@/lib/protocol/audit-entry";
import type { Answer } from "@/lib/protocol/mcp/jsonrpc";
import type { Caller } from "../caller";
import type { Viewpoint } from "../parts";
import { UpstreamFailure } from "../upstream/transport";

/** A call of a tool, by an MCP client or a flow. */
export interface ToolCall extends Viewpoint {
  /** As the endpoint lists it. */
  name: string;
  args: JsonObject | undefined;
  /** All that is sent on, of which only the name is changed. */
  params: JsonObject;
  caller: Caller;
  source: string;
  /** The same for each try of one attempt. */
  id?: string;
  maxWaitSeconds?: number;
  /** Runs when nothing but sending is left. If it fails, nothing is sent. */
  beforeSend?(): Promise<void>;
  /** The HTTP headers that must agree with the arguments, in the stateless revision. */
  header?(name: string): string | null;
}

export type Ending =
  | { kind: "answered"; answer: Answer; stateless: boolean }
  /** Missing, held back or out of the agent's reach, which it cannot tell apart. */
  | { kind: "unknown tool" }
  | { kind: "header mismatch"; header: string }
  /** Certainly not run. A `transient` refusal may pass by itself. */
  | { kind: "refused"; outcome: Outcome & { reason: string }; transient: boolean }
  /** Sent, and it may have run. */
  | { kind: "lost"; reason: string };

export const passingRefusal = (reason: string): Ending & { kind: "refused" } => ({
  kind: "refused",
  outcome: { effect: "deny", reason },
  transient: true,
});

/** Why a server could not be given a call, as an agent reads it. Any other error is thrown on. */
export function whyUnavailable(app: string, error: unknown): string {
  if (isRefusal(error)) return serverLacksSecret(app, error.message);
  if (error instanceof UpstreamFailure) return serverUnavailable(app, error.message);
  throw error;
}
