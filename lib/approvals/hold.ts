import { isDeepStrictEqual } from "node:util";
import { approvalSpent, CALLER_GONE, DATABASE_OUT_OF_REACH, standingLost } from "@/lib/answers/approvals";
import { noAccessToMcpTool } from "@/lib/answers/denials";
import { isRefusal, Refusal } from "@/lib/base/errors";
import type { Config } from "@/lib/live/config";
import { decide, mayCall } from "@/lib/policy/decide";
import type { Outcome } from "@/lib/protocol/audit-entry";
import { type Agent, readStanding } from "@/lib/sessions/standing";
import type { Tx } from "@/lib/store/types";
import { type Asking, requestFor, witness } from "./call-request";
import type { Desk } from "./desk";
import { anyDirectoryKeyOf, fingerprintOf, isGated } from "./fingerprint";
import type { GatedCall } from "./gate";
import { outcomeOf } from "./outcomes";
import { type ApprovalRequest, isDue, secondsAfter } from "./record";
import { consume } from "./requests";

/** A hook that lost an answer asks again at once. Later than this, the same id is another call. */
const RESEND_SECONDS = 10;
const AWAIT_TOOL = { app: "straza", toolName: "approval_await", granted: false };

/** What a call needs by some config and standing: a request under one of these keys, or none. */
type Need = { type: "approval"; asking: Asking; keys: string[] } | { type: "none"; outcome: Outcome };

/** One call's way through the gate. */
export class Hold {
  /** For the answer, if something fails on the way. */
  #ref?: string;
  readonly #startedAt = performance.now();

  constructor(
    private readonly desk: Desk,
    private readonly call: GatedCall,
  ) {}

  async run(): Promise<Outcome> {
    try {
      const { config } = await this.desk.core.live.current();
      return await this.#pass(config, this.#needOf(config, this.call.agent));
    } catch (error) {
      const expected = isRefusal(error) && error.code !== "SERVICE_UNAVAILABLE";
      if (!expected) this.desk.core.log.error({ err: error }, "An approval could not be looked up");
      return { effect: "deny", reason: expected ? error.message : DATABASE_OUT_OF_REACH, ref: this.#ref };
    }
  }

  #needOf(config: Config, agent: Agent): Need {
    const { input, via, disk, reach } = this.call;
    const { granted = this.call.event.granted, appTarget = this.call.appTarget } =
      reach?.(config, agent) ?? {};
    const event = { ...this.call.event, granted };
    // At the gateway an access row is the only grant, whatever a rule allows.
    const decision =
      this.call.event.granted && !granted
        ? ({ effect: "deny", reason: noAccessToMcpTool(String(event.app), String(event.toolName)) } as const)
        : decide(config.policy, agent.subject, event, disk);
    if (decision.effect === "deny") {
      return { type: "none", outcome: { effect: "deny", reason: decision.reason, ref: this.#ref } };
    }
    const { gates } = decision;
    if (!isGated(gates)) return { type: "none", outcome: { effect: "allow" } };
    const { vault } = this.desk.core;
    const gated = { agent, event, input, gates, appTarget };
    const fingerprint = fingerprintOf(vault, gated);
    const keys = [fingerprint.key, anyDirectoryKeyOf(vault, gated)].filter((key) => key !== undefined);
    return { type: "approval", asking: { ...gated, ...fingerprint, via }, keys };
  }

  /** How long the call may still be held. Undefined for a call that is answered at once by design. */
  #waitSeconds({ gates: [gate], via }: Asking): number | undefined {
    if (gate.class === "ticket") return undefined;
    const atGateway = via === "gateway" ? this.desk.core.settings.approval.gatewayHoldSeconds : undefined;
    const seconds = via === "hook" && gate.waitSeconds === 0 ? undefined : (gate.waitSeconds ?? atGateway);
    if (seconds === undefined) return undefined;
    const spent = (performance.now() - this.#startedAt) / 1000;
    return Math.min(seconds, this.call.maxWaitSeconds ?? seconds) - spent;
  }

  /** A hook sends its call again when an answer is lost. Only that same attempt may hear "allow" twice. */
  #attempt({ key, agent, via }: Asking): string | undefined {
    return via === "hook"
      ? this.desk.core.vault.digest(`${agent.session} ${key} ${this.call.id}`)
      : undefined;
  }

  async #pass(config: Config, need: Need): Promise<Outcome> {
    if (need.type === "none") return need.outcome;
    if (this.call.signal.aborted) throw new Refusal("CONFLICT", CALLER_GONE);
    const { core, waiters } = this.desk;
    const { asking, keys } = need;
    const attempt = this.#attempt(asking);
    const found = await core.db.approval.findMany({
      where: { OR: [{ liveKey: { in: keys } }, ...(attempt ? [{ consumedIn: attempt }] : [])] },
    });
    let now = await core.store.now();
    const used = found.find(({ consumedAt }) => consumedAt && now < secondsAfter(consumedAt, RESEND_SECONDS));
    if (used) return { effect: "allow", ref: used.id };
    const live = answeringRequest(found, now);
    if (live?.state === "pending") witness(this.desk, live, asking);

    const seconds = this.#waitSeconds(asking);
    const waited = seconds !== undefined;
    const join = async (): Promise<ApprovalRequest> => {
      const joined = live ? { request: live, now } : await requestFor(this.desk, asking);
      const { request } = joined;
      now = joined.now;
      this.#ref = request.id;
      if (!waited || seconds <= 0 || request.state !== "pending") return request;
      this.#onWait(request.id);
      const settled = await waiters.wait(request, now, seconds, this.call.signal);
      if (settled.state === "pending") now = await core.store.now();
      return settled;
    };
    const mayWait = waited && (!live || live.state === "pending");
    const request = await (mayWait ? waiters.admit(asking.agent.session, join) : join());
    if (request.state === "approved") return this.#use(request, config, need, waited);

    const canAwait = this.call.listsAwaitTool && mayCall(config.policy, asking.agent.subject, AWAIT_TOOL);
    return outcomeOf(core, request, now, { waited, canAwait });
  }

  #announcedWait = false;

  #onWait(ref: string): void {
    if (!this.#announcedWait) this.call.onWait?.(ref);
    this.#announcedWait = true;
  }

  async #standing(tx: Tx): Promise<Agent> {
    return readStanding(tx, this.call.agent.session).catch((error) => {
      throw isRefusal(error) ? new Refusal(error.code, standingLost(error.message)) : error;
    });
  }

  /** Judges the call again by what the database holds now, and uses the approval in the same transaction. */
  async #use(
    request: ApprovalRequest,
    judgedBy: Config,
    judged: Need & { type: "approval" },
    waited: boolean,
  ): Promise<Outcome> {
    const { core } = this.desk;
    const { id: ref } = request;
    const { config } = await core.live.refresh();
    const { need, used } = await core.audit.transaction(async (tx, note) => {
      const agent = await this.#standing(tx);
      const unchanged = config === judgedBy && isDeepStrictEqual(agent, judged.asking.agent);
      const need = unchanged ? judged : this.#needOf(config, agent);
      if (need.type === "none" || need.asking.key !== judged.asking.key) return { need, used: false };
      const attempt = this.#attempt(need.asking);
      const used = await consume(core, tx, note, ref, { session: agent.session, attempt });
      // As late as it can be asked. Throwing takes the use back.
      if (this.call.signal.aborted) throw new Refusal("CONFLICT", CALLER_GONE);
      return { need, used };
    });
    if (used) {
      core.bus.publish("approval", ref);
      return { effect: "allow", ref };
    }
    const lostRace = need.type === "approval" && need.asking.key === judged.asking.key;
    if (lostRace && waited) return { effect: "deny", ref, reason: approvalSpent(ref) };
    return this.#pass(config, need);
  }
}

/** Of the requests that cover a call, a denial comes first and a pending one last. */
function answeringRequest(found: readonly ApprovalRequest[], now: Date): ApprovalRequest | undefined {
  const live = found.filter((request) => request.liveKey && !isDue(request, now));
  return (
    live.find(({ state }) => state === "denied") ?? live.find(({ state }) => state === "approved") ?? live[0]
  );
}
