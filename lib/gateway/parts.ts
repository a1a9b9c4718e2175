import type { Approvals } from "@/lib/approvals/service";
import type { JsonObject } from "@/lib/base/json";
import type { LiveState } from "@/lib/live/live";
import type { BuiltInTool } from "@/lib/sessions/built-in-tool";
import type { Agent } from "@/lib/sessions/standing";
import type { Caller } from "./caller";
import type { RateLimiter } from "./calls/rate-limit";
import type { TaskRelay } from "./calls/task-relay";
import type { Clients } from "./serve/clients";
import type { Pool } from "./upstream/pool";
import type { UpstreamParts } from "./upstream/upstream";

/** What a running gateway is made of. */
export interface Parts extends UpstreamParts {
  approvals: Approvals;
  builtIns: readonly BuiltInTool[];
  pool: Pool;
  clients: Clients;
  limiter: RateLimiter;
  taskRelay: TaskRelay;
}

/** Who asks, and at which endpoint. */
export interface Viewpoint {
  agent: Agent;
  state: LiveState;
  /** Set at `/mcp/<app>`. At `/mcp` all Apps are merged. */
  app?: string;
}

/** One request of an MCP client. */
export interface ClientRequest extends Viewpoint {
  method: string;
  params: JsonObject;
  stateless: boolean;
  caller: Caller;
  header(name: string): string | null;
}
