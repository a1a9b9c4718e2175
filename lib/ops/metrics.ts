import { Counter, collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { Refusal } from "@/lib/base/errors";
import type { Endpoint } from "@/lib/base/http";
import type { Core } from "@/lib/core/core";
import { identifyCaller } from "@/lib/identity/callers";
import { hasConsoleRole } from "@/lib/identity/console-roles";

/** Prometheus metrics, for an api token whose user has a console role. No label holds a name or an argument. */
export function metricsEndpoint(core: Core): Endpoint {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });

  const decisions = new Counter({
    name: "countersign_decisions_total",
    help: "Decisions that this replica recorded.",
    labelNames: ["source", "effect"],
    registers,
  });
  const records = new Counter({
    name: "countersign_audit_records_total",
    help: "Audit records that this replica wrote.",
    labelNames: ["kind"],
    registers,
  });
  const commits = new Counter({
    name: "countersign_audit_commits_total",
    help: "Commits that held them.",
    registers,
  });
  const version = new Gauge({
    name: "countersign_config_version",
    help: "The published version in use.",
    registers,
  });
  core.audit.onAppended = (entries) => {
    commits.inc();
    for (const { kind, source = "", effect = "" } of entries) {
      records.inc({ kind });
      if (kind === "decision") decisions.inc({ source, effect });
    }
  };

  return async (request) => {
    const { account } = await identifyCaller(core, request);
    if (!hasConsoleRole(account.consoleRole, "viewer")) {
      throw new Refusal("FORBIDDEN", "Metrics need the console role viewer. Ask an admin for it.");
    }
    version.set((await core.live.current()).config.version);
    return new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } });
  };
}
