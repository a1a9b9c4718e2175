import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { approvalSpent, CALLER_GONE, standingLost } from "@/lib/answers/approvals";
import { isRefusal, Refusal } from "@/lib/base/errors";
import { mayCall } from "@/lib/policy/decide";
import type { Outcome } from "@/lib/protocol/audit-entry";
import { readStanding } from "@/lib/sessions/standing";
import { type Asking, requestFor, witness } from "./call-request";
import type { Desk } from "./desk";
import type { GatedCall } from "./gate";
import { type Need, type NeedsApproval, needOf } from "./need";
import { outcomeOf, refusalForAgent } from "./outcomes";
import { type ApprovalRequest, type Dated, isDue, secondsAfter } from "./record";
import { consume } from "./requests";

/** A hook that lost an answer asks again at once. Later than this, the same id is another call. */
const RESEND_SECONDS = 10;
const ANNOUNCE_USE_MS = 20;
const AWAIT_TOOL = { app: "straza", toolName: "approval_await", granted: false };

/** Of the requests that cover a call, a denial comes first and a pending one last. */
function answeringRequest(found: readonly ApprovalRequest[], now: Date): Dated | undefined {
  const live = found.filter((request) => request.liveKey && !isDue(request, now));
  const inState = (wanted: string): ApprovalRequest | undefined => live.find(({ state }) => state === wanted);
  const request = inState("denied") ?? inState("approved") ?? live[0];
  return request && { request, now };
}

function refuseUnlessStanding(error: unknown): never {
  throw isRefusal(error) ? new Refusal(error.code, standingLost(error.message)) : error;
}

/** One call's way through the gate: find or open its request, wait if the rule says so, and use it. */
export class Hold {
  /** The request that the call last joined. */
  #ref?: string;
  #hasWaited = false;
  readonly #startedAt = performance.now();

  constructor(
    private readonly desk: Desk,
    private readonly call: GatedCall,
  ) {}

  async run(): Promise<Outcome> {
    const { core } = this.desk;
    const { call } = this;
    try {
      let need = needOf(core.vault, call, (await core.live.current()).config, call.agent);
      if (need.type === "allowed") {
        // The caller found a gate, so it may know a newer policy or role than this replica does.
        const agent = await readStanding(core.db, call.agent.session).catch(refuseUnlessStanding);
        need = needOf(core.vault, call, (await core.live.refresh()).config, agent);
      }
      return await this.#meet(need);
    } catch (error) {
      return { effect: "deny", reason: refusalForAgent(core, error).message, ref: this.#ref };
    }
  }

  async #meet(need: Need): Promise<Outcome> {
    if (need.type === "allowed") return { effect: "allow" };
    if (need.type === "denied") return { effect: "deny", reason: need.reason, ref: this.#ref };
    this.#refuseIfGone();
    const { core, waiters } = this.desk;
    const { config, asking, keys, attempt } = need;
    const found = await core.db.approval.findMany({
      where: { OR: [{ liveKey: { in: keys } }, ...(attempt ? [{ consumedIn: attempt }] : [])] },
    });
    const foundAt = await core.store.now();
    const resent = found.find(
      ({ consumedAt }) => consumedAt && foundAt < secondsAfter(consumedAt, RESEND_SECONDS),
    );
    if (resent) return { effect: "allow", ref: resent.id };

    const live = answeringRequest(found, foundAt);
    const seconds = this.#secondsToWait(asking);
    const held = seconds !== undefined;
    const willWait = held && seconds > 0 && (live?.request.state ?? "pending") === "pending";
    // A call past the limit of waiting calls is refused before it has troubled anyone.
    const { request, now } = await (willWait
      ? waiters.admit(asking.agent.session, async () => this.#wait(await this.#join(asking, live), seconds))
      : this.#join(asking, live));
    if (request.state === "approved") return this.#use(request.id, need, held);

    const canAwait = this.call.listsAwaitTool && mayCall(config.policy, asking.agent.subject, AWAIT_TOOL);
    return outcomeOf(core, request, now, { held, canAwait });
  }

  /** How much longer the call may be held. Undefined for a call of a kind that is answered at once. */
  #secondsToWait({ gates: [gate], via }: Asking): number | undefined {
    const { gatewayHoldSeconds } = this.desk.core.settings.approval;
    const seconds =
      via === "gateway" ? (gate.waitSeconds ?? gatewayHoldSeconds) : gate.waitSeconds || undefined;
    if (gate.class === "ticket" || seconds === undefined) return undefined;
    const spent = (performance.now() - this.#startedAt) / 1000;
    return Math.min(seconds, this.call.maxWaitSeconds ?? seconds) - spent;
  }

  async #join(asking: Asking, live: Dated | undefined): Promise<Dated> {
    if (live?.request.state === "pending") witness(this.desk, live.request, asking);
    const joined = live ?? (await requestFor(this.desk, asking));
    this.#ref = joined.request.id;
    return joined;
  }

  #wait(joined: Dated, seconds: number): Promise<Dated> {
    if (!this.#hasWaited) this.call.onWait?.(joined.request.id);
    this.#hasWaited = true;
    return this.desk.waiters.wait(joined, seconds, this.call.signal);
  }

  /** Judges the call again by what the database holds now, and uses the approval in the same transaction. */
  async #use(ref: string, judged: NeedsApproval, held: boolean): Promise<Outcome> {
    const { core } = this.desk;
    const { asking, attempt } = judged;
    const { session } = asking.agent;
    const { config } = await core.live.refresh();
    const { need, result } = await core.audit.transaction(async (tx, note) => {
      const agent = await readStanding(tx, session).catch(refuseUnlessStanding);
      const unchanged = config === judged.config && isDeepStrictEqual(agent, asking.agent);
      const need = unchanged ? judged : needOf(core.vault, this.call, config, agent);
      if (need.type !== "approval" || need.asking.key !== asking.key) return { need, result: "outdated" };
      const used = await consume(core, tx, note, ref, { session, attempt });
      // As late as it can be asked. The refusal takes the use back.
      this.#refuseIfGone();
      return { need, result: used ? "used" : "spent" };
    });
    if (result === "used") {
      // Only pages care, so they hear of it once the call is on its way.
      void core.jobs.run("approval-used", () =>
        sleep(ANNOUNCE_USE_MS).then(() => core.bus.publish("approval", ref)),
      );
      return { effect: "allow", ref };
    }
    if (result === "outdated" || !held) return this.#meet(need);
    // A hook whose daemon died asks again while its first try still waits, and that try may have won.
    if (attempt && (await core.db.approval.count({ where: { id: ref, consumedIn: attempt } })))
      return { effect: "allow", ref };
    return { effect: "deny", ref, reason: approvalSpent(ref) };
  }

  #refuseIfGone(): void {
    if (this.call.signal.aborted) throw new Refusal("CONFLICT", CALLER_GONE);
  }
}
