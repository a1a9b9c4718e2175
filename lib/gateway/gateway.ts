import type { Approvals } from "@/lib/approvals/service";
import { Refusal } from "@/lib/base/errors";
import type { Endpoint } from "@/lib/base/http";
import type { Core } from "@/lib/core/core";
import type { BuiltInTool } from "@/lib/sessions/built-in-tool";

export interface Gateway {
  /** `/mcp` and `/mcp/<app>`. */
  endpoint: Endpoint;
  /** Accepts the tools that these just-published Apps offer now. Returns a warning for each it could not reach. */
  acceptPublished(apps: readonly string[]): Promise<string[]>;
  close(): Promise<void>;
}

export function startGateway(_core: Core, _approvals: Approvals, _builtIns: readonly BuiltInTool[]): Gateway {
  return {
    endpoint: () => {
      throw new Refusal("NOT_FOUND", "There is no such server.");
    },
    acceptPublished: async () => [],
    close: async () => {},
  };
}
