import { tooManyWaiting } from "@/lib/answers/approvals";
import { Refusal } from "@/lib/base/errors";
import { LIMITS } from "@/lib/base/limits";
import type { Core } from "@/lib/core/core";
import type { ApprovalRequest, Dated } from "./record";

/** Makes good a missed notice, for all waiters at once. */
const CHECK_MS = 2000;
/** A timer can fire a little early, and whoever waits for a window's end must then find it over. */
const TIMER_SLACK_MS = 5;

type Wake = (decided?: ApprovalRequest) => void;

/** The calls that wait on this replica. A decision wakes them; none of them polls. */
export class Waiters {
  readonly #byRef = new Map<string, Set<Wake>>();
  /** Each session has as many places as it may have calls waiting. These are taken, or being asked for. */
  readonly #places = new Set<string>();

  constructor(private readonly core: Core) {
    const checkAll = (): Promise<void> => this.#check([...this.#byRef.keys()]);
    core.jobs.every("approval-waiters", CHECK_MS, checkAll);
    core.bus.subscribe("approval", (ref) => {
      if (ref === undefined) void core.jobs.run("approval-waiters", checkAll);
      else if (this.#byRef.has(ref)) this.#checkSoon(ref);
    });
    core.jobs.stopping.addEventListener("abort", () => {
      for (const wakes of this.#byRef.values()) for (const wake of wakes) wake();
    });
  }

  /** Runs work that waits, as one of the calls that a session may have waiting on all replicas together. */
  async admit<T>(session: string, work: () => Promise<T>): Promise<T> {
    const { notices } = this.core.store;
    const limit = LIMITS.waitingCallsPerSession;
    for (let index = 0; index < limit; index++) {
      const place = `waiting ${session} ${index}`;
      if (this.#places.has(place)) continue;
      this.#places.add(place);
      const release = notices ? await notices.claim(place) : () => {};
      try {
        if (release) return await work();
      } finally {
        release?.();
        this.#places.delete(place);
      }
    }
    throw new Refusal("TOO_MANY_REQUESTS", tooManyWaiting(limit));
  }

  /** The request once it is no longer pending, or as it stands when the wait ends for another reason. */
  async wait(found: Dated, seconds: number, signal: AbortSignal): Promise<Dated> {
    const { request, now } = found;
    const { id, expiresAt } = request;
    const milliseconds = Math.min(seconds * 1000, expiresAt.getTime() - now.getTime());
    const over = signal.aborted || this.core.jobs.stopping.aborted;
    if (request.state !== "pending" || milliseconds <= 0 || over) return found;

    const wakes = this.#byRef.get(id) ?? new Set();
    const decided = await new Promise<ApprovalRequest | undefined>((resolve) => {
      const giveUp = (): void => wake();
      const timer = setTimeout(giveUp, milliseconds + TIMER_SLACK_MS);
      const wake: Wake = (found) => {
        clearTimeout(timer);
        signal.removeEventListener("abort", giveUp);
        wakes.delete(wake);
        if (wakes.size === 0) this.#byRef.delete(id);
        resolve(found);
      };
      signal.addEventListener("abort", giveUp);
      this.#byRef.set(id, wakes.add(wake));
      // The decision may have come between the caller's read and now.
      this.#checkSoon(id);
    });
    if (decided) return { request: decided, now: decided.decidedAt ?? now };
    if (signal.aborted) return found;
    const { db, store } = this.core;
    return { request: await db.approval.findUniqueOrThrow({ where: { id } }), now: await store.now() };
  }

  /** Hands a request, as it was just read or committed, to the calls that wait for it. */
  wake(request: ApprovalRequest): void {
    if (request.state === "pending") return;
    for (const wake of this.#byRef.get(request.id) ?? []) wake(request);
  }

  #checkSoon(ref: string): void {
    void this.core.jobs.run("approval-waiters", () => this.#check([ref]));
  }

  async #check(refs: string[]): Promise<void> {
    if (refs.length === 0) return;
    const decided = await this.core.db.approval.findMany({
      where: { id: { in: refs }, state: { in: ["approved", "denied", "expired"] } },
    });
    for (const request of decided) this.wake(request);
  }
}
