import { apiEndpoints } from "@/lib/api/endpoints";
import type { Services } from "@/lib/api/operation";
import { startApprovals } from "@/lib/approvals/service";
import { takeCheckpoint } from "@/lib/audit/checkpoints";
import type { Endpoint } from "@/lib/base/http";
import { modelProxy } from "@/lib/budgets/proxy";
import { openCore } from "@/lib/core/core";
import { watchAbandoned } from "@/lib/drafts/abandoned";
import { publishStarter } from "@/lib/drafts/starter";
import { draftTools } from "@/lib/drafts/tools";
import { FlowRunner } from "@/lib/flows/runner";
import { startGateway } from "@/lib/gateway/gateway";
import { type BrowserSignIn, browserSignIn } from "@/lib/identity/browser-sign-in";
import { startSignInSweep } from "@/lib/identity/logins";
import { machineEndpoint } from "@/lib/machine-api/endpoints";
import { startDelivery } from "@/lib/notify/delivery";
import { finishRestore } from "@/lib/ops/after-restore";
import { startAuditJobs } from "@/lib/ops/audit-jobs";
import { readiness } from "@/lib/ops/health";
import { metricsEndpoint } from "@/lib/ops/metrics";
import { startTallies } from "@/lib/reports/tallies";
import type { Settings } from "@/lib/settings/schema";
import { lockDataDirectory } from "@/lib/store/data-directory-lock";

export interface Runtime extends Services {
  endpoints: Record<"mcp" | "llm" | "machine" | "rest" | "rpc" | "ready" | "metrics", Endpoint>;
  signIn: BrowserSignIn;
  close(): Promise<void>;
}

/** Wires the features together. Nothing else knows them all. */
export async function startRuntime(settings: Settings): Promise<Runtime> {
  // On PostgreSQL the directory holds no data, and replicas on one host may share it.
  const unlock = settings.databaseUrl ? undefined : lockDataDirectory(settings.dataDir);
  const core = await openCore(settings);
  await finishRestore(core);
  await publishStarter(core);
  const approvals = startApprovals(core);
  watchAbandoned(core);
  const gateway = startGateway(core, approvals, [...approvals.tools, ...draftTools(core)]);
  const flows = new FlowRunner(core, gateway);
  startTallies(core);
  startSignInSweep(core);
  startDelivery(core);
  startAuditJobs(core);

  const services = { core, approvals, gateway };
  return {
    ...services,
    endpoints: {
      mcp: gateway.endpoint,
      llm: modelProxy(core),
      machine: machineEndpoint(core, approvals),
      ...apiEndpoints(services),
      ready: () => readiness(core),
      metrics: metricsEndpoint(core),
    },
    signIn: browserSignIn(core),
    async close() {
      core.jobs.beginStop();
      await flows.finish();
      await gateway.close();
      await core.jobs.run("audit checkpoint", () => takeCheckpoint(core));
      await core.close();
      unlock?.();
    },
  };
}
