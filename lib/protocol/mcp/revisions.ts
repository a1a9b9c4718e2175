/** The revision without sessions, in which every request says who sends it. */
export const STATELESS_REVISION = "2026-07-28";

/** The revisions that begin with `initialize`, newest first. */
export const SESSION_REVISIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"] as const;

export const isSessionRevision = (version: unknown): version is string =>
  SESSION_REVISIONS.some((known) => known === version);

/** Keys of `_meta`. All but `task` belong to the stateless revision. */
export const META = {
  version: "io.modelcontextprotocol/protocolVersion",
  capabilities: "io.modelcontextprotocol/clientCapabilities",
  clientInfo: "io.modelcontextprotocol/clientInfo",
  logLevel: "io.modelcontextprotocol/logLevel",
  serverInfo: "io.modelcontextprotocol/serverInfo",
  subscription: "io.modelcontextprotocol/subscriptionId",
  task: "io.modelcontextprotocol/related-task",
} as const;

/** In rising order of severity. */
export const LOG_LEVELS: readonly unknown[] = [
  "debug",
  "info",
  "notice",
  "warning",
  "error",
  "critical",
  "alert",
  "emergency",
];
