import { setTimeout as sleep } from "node:timers/promises";
import { isRefusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import type { Gateway } from "@/lib/gateway/gateway";
import { DAY_SECONDS } from "@/lib/policy/duration";
import { askToGoOn, followRequest } from "./approval-step";
import { makeCall } from "./call-step";
import { type Execution, openPlan } from "./plan";
import { move } from "./transitions";

const SWEEP_MS = 5000;
const FINISH_MS = 10_000;
const TIDY_MS = 3_600_000;
/** A call that no replica has vouched for in this long was lost with its server. */
const LOST_AFTER_MS = 30_000;

const TAKEN = { in: ["claimed", "calling"] };
const LOST = "The server stopped after this call went out, and before its result was stored.";

/**
 * Takes each execution as far as it can go. All that it knows of one is the row, so any replica can
 * take any step, and none holds anything while a person decides.
 */
export class FlowRunner {
  readonly #driving = new Map<string, Promise<void>>();
  readonly #calling = new Set<string>();
  /** Those that changed while they were being driven. */
  readonly #dirty = new Set<string>();

  constructor(
    private readonly core: Core,
    private readonly gateway: Gateway,
  ) {
    const { bus, jobs, db } = core;
    bus.subscribe("flow", (id) => id && this.#drive(id));
    bus.subscribe("approval", (ref) => {
      if (!ref || jobs.stopping.aborted) return;
      void jobs.run("flows", async () => {
        for (const { id } of await db.flowExecution.findMany({ where: { ref }, select: { id: true } }))
          this.#drive(id);
      });
    });
    jobs.every("flows", SWEEP_MS, () => this.sweep());
    jobs.every("flow retention", TIDY_MS, () => {
      const before = new Date(Date.now() - core.settings.models.retentionDays * DAY_SECONDS * 1000);
      return db.flowExecution.deleteMany({ where: { endedAt: { lt: before } } });
    });
  }

  /** Resolves when the steps that are under way have ended, or have had their time. */
  async finish(): Promise<void> {
    await Promise.race([Promise.all(this.#driving.values()), sleep(FINISH_MS, undefined, { ref: false })]);
  }

  /** Vouches for this replica's calls, reports lost ones, and takes up whatever a notice did not. */
  async sweep(): Promise<void> {
    const { db, store } = this.core;
    const now = await store.now();
    if (this.#calling.size > 0) {
      const mine = { id: { in: [...this.#calling] } };
      await db.flowExecution.updateMany({ where: { ...mine, state: TAKEN }, data: { seenAt: now } });
    }
    // SQLite has one server, so there whatever it is not calling is lost.
    const lostBefore = new Date(now.getTime() - (store.dialect === "sqlite" ? 0 : LOST_AFTER_MS));
    for (const lost of await db.flowExecution.findMany({
      where: { state: TAKEN, seenAt: { lt: lostBefore } },
    })) {
      if (this.#calling.has(lost.id)) continue;
      await move(
        this.core,
        lost,
        lost.state === "claimed" ? { step: "ready" } : { step: "unknown", message: LOST },
      );
    }
    const due = await db.$queryRaw<{ id: string }[]>`
      SELECT e."id" FROM "FlowExecution" e LEFT JOIN "Approval" a ON a."id" = e."ref"
      WHERE e."state" IN ('ready', 'waiting') AND (a."id" IS NULL OR a."state" <> 'pending')`;
    for (const { id } of due) this.#drive(id);
  }

  #drive(id: string): void {
    const { jobs, db } = this.core;
    this.#dirty.add(id);
    if (this.#driving.has(id)) return;
    const driving = jobs.run("flows", async () => {
      while (this.#dirty.delete(id) && !jobs.stopping.aborted) {
        const execution = await db.flowExecution.findUnique({ where: { id }, include: { steps: true } });
        if (execution?.state === "ready" || execution?.state === "waiting") await this.#step(execution);
      }
    });
    this.#driving.set(
      id,
      driving.then(() => {
        this.#driving.delete(id);
        if (this.#dirty.has(id)) this.#drive(id);
      }),
    );
  }

  async #step(execution: Execution): Promise<void> {
    const { core, gateway } = this;
    const plan = openPlan(core.vault, execution);
    const step = plan.steps[execution.position] ?? {};
    try {
      if (execution.ref) await followRequest(core, execution, step, execution.ref);
      else if (step.approval) await askToGoOn(core, execution, plan, { ...step, approval: step.approval });
      else {
        this.#calling.add(execution.id);
        await makeCall(core, gateway, execution, plan, step);
      }
    } catch (error) {
      // Anything else, such as a database that is out of reach, is left for the next sweep.
      if (!isRefusal(error)) throw error;
      await move(core, execution, { step: "failed", message: error.message });
    } finally {
      this.#calling.delete(execution.id);
    }
  }
}
