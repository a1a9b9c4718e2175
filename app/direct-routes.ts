import type { DirectRoutes } from "@/lib/server/router";
import * as machine from "./api/agent/[operation]/route";
import * as rpc from "./api/rpc/[...path]/route";
import * as rest from "./api/v1/[...path]/route";
import * as healthz from "./healthz/route";
import * as llm from "./llm/[...path]/route";
import * as mcp from "./mcp/[[...app]]/route";
import * as metrics from "./metrics/route";
import * as readyz from "./readyz/route";

/** The routes that `straza serve` calls itself, as going through Next costs many times their own work. */
export const directRoutes: DirectRoutes = {
  "/mcp": mcp,
  "/llm": llm,
  "/api/agent": machine,
  "/api/rpc": rpc,
  "/api/v1": rest,
  "/healthz": healthz,
  "/readyz": readyz,
  "/metrics": metrics,
};
