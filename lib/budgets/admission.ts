import { modelAnswers } from "@/lib/answers/models";
import { newId } from "@/lib/base/id";
import type { Core } from "@/lib/core/core";
import type { AuditEntry } from "@/lib/protocol/audit-entry";
import { type Balance, readBalance } from "./balance";
import { callerIn, type ModelCaller } from "./callers";
import type { Reservation } from "./charges";
import { describeUsedUp, nameOfLimit, renewalOf } from "./describe";
import { worstCase } from "./estimate";
import type { Ledger } from "./ledger";
import { accountOf, type Limit, limitsOn } from "./limits";
import type { ModelRequest } from "./model-request";
import { type Failure, OVER_BUDGET } from "./provider-errors";
import { openUpstream, type Upstream } from "./providers";
import { type Asked, askForRaise, type RaiseOutcome, settleRaise } from "./raises";
import { sharing } from "./sharing";
import { Wait } from "./wait";

export interface Applicant {
  caller: ModelCaller;
  upstream: Upstream;
  call: ModelRequest;
  /** Aborts when the caller has gone away. */
  signal: AbortSignal;
  holdMs: number;
}

export interface Admitted {
  reservation: Reservation;
  /** As published when the call was let through, which after a hold may not be as it arrived. */
  upstream: Upstream;
}

interface Refused extends Failure {
  limit?: Limit;
  ref?: string;
}

interface Shortfall extends Balance {
  limit: Limit;
}

/** Each waiting call keeps its request in memory. */
const WAITING_CALLS_PER_USER = 256;

function whyUnpriced(call: ModelRequest, { name, prices }: Upstream): string | undefined {
  const model = [call.pricedAs, ...call.helpers].find((it) => !prices(it));
  if (model) return modelAnswers.unpriced(model, name);
  return call.unmeteredTool && modelAnswers.unmeteredTool(call.unmeteredTool);
}

/**
 * Lets a call through while each of its limits has anything left after what is spent and reserved. Where
 * reservations take the rest, it waits for those calls, as they mostly cost less. Where the limit is spent,
 * it is refused or held for a raise.
 */
export class Admission {
  readonly #waiting = new Map<string, number>();
  // Calls that wait together wake together, and would all ask the database the same.
  readonly #shareBalance = sharing<Balance>();
  readonly #shareAsking = sharing<Asked>();
  readonly #shareOutcome = sharing<RaiseOutcome>();

  constructor(
    private readonly core: Core,
    private readonly ledger: Ledger,
  ) {}

  async admit(applicant: Applicant): Promise<Admitted | Failure> {
    const first = await this.#attempt(applicant);
    const verdict = Array.isArray(first) ? await this.#hold(applicant, first) : first;
    if ("status" in verdict) {
      const { limit, ref, message: reason } = verdict;
      await this.#record(
        applicant,
        { kind: "model.refused", effect: "deny", ref },
        { budget: limit?.budget, reason },
      );
    }
    return verdict;
  }

  /** Returns the call's limits when one of them has no room. */
  async #attempt({
    caller: { agent, limit },
    upstream,
    call,
  }: Applicant): Promise<Admitted | Refused | Limit[]> {
    const at = new Date();
    const spender = { user: agent.account.name, session: agent.session };
    const { config } = await this.core.live.current();
    const limits = limitsOn(config, { ...spender, roles: agent.subject.roles, limit }, at);
    const price = upstream.prices(call.pricedAs);
    const inMoney = limits.find(({ unit }) => unit === "usd");
    const unpriced = inMoney && whyUnpriced(call, upstream);
    if (unpriced) return { status: 403, message: unpriced, limit: inMoney };
    const most = worstCase(call, upstream.prices);
    const reservation = {
      ...{ id: newId(), at, ...spender, provider: upstream.name, model: call.model },
      ...{ inputTokens: most.input, outputTokens: most.output, nanos: price?.costOf(most, at) ?? null },
    };
    return (await this.ledger.reserve(reservation, limits)) ? { reservation, upstream } : limits;
  }

  async #hold(applicant: Applicant, limits: Limit[]): Promise<Admitted | Refused> {
    const { agent } = applicant.caller;
    const user = agent.account.name;
    const waiting = this.#waiting.get(user) ?? 0;
    if (waiting >= WAITING_CALLS_PER_USER)
      return { status: 429, message: modelAnswers.tooManyWaiting(waiting) };

    this.#waiting.set(user, waiting + 1);
    const wait = new Wait(this.core, "budget", applicant.holdMs, applicant.signal);
    try {
      let verdict: Admitted | Refused | Limit[] = limits;
      while (Array.isArray(verdict)) {
        const refused = await this.#waitForRoom(applicant, verdict, wait);
        if (refused)
          return this.core.jobs.stopping.aborted ? { status: 503, message: modelAnswers.stopping } : refused;
        // Time has passed, so the caller's standing, the provider and the budgets are all read again.
        const caller = await callerIn(this.core, await this.core.live.refresh(), agent.session);
        const upstream = await openUpstream(this.core, applicant.upstream.name, caller.agent);
        applicant.signal.throwIfAborted();
        verdict = await this.#attempt({ ...applicant, caller, upstream });
      }
      return verdict;
    } finally {
      wait.close();
      const left = (this.#waiting.get(user) ?? 1) - 1;
      if (left > 0) this.#waiting.set(user, left);
      else this.#waiting.delete(user);
    }
  }

  /** Returns nothing when the call is worth another attempt. */
  async #waitForRoom(applicant: Applicant, limits: Limit[], wait: Wait): Promise<Refused | undefined> {
    await this.ledger.flush();
    const balances = await Promise.all(
      limits.map(async (limit) => ({
        limit,
        ...(await this.#shareBalance(accountOf(limit), () => readBalance(this.core, limit))),
      })),
    );
    const usedUp = balances.filter(({ limit, spent, raised }) => spent >= limit.amount + raised);
    // Nobody is asked to raise one limit while another would block the call anyway.
    const worst = usedUp.find(({ limit }) => limit.onExceed === "block") ?? usedUp[0];
    if (worst) return this.#atLimit(applicant, worst, wait);

    const full = balances.find(
      ({ limit, spent, reserved, raised }) => spent + reserved >= limit.amount + raised,
    );
    if (!full || (await wait.next())) return undefined;
    return { status: 429, message: modelAnswers.reserved(nameOfLimit(full.limit)), limit: full.limit };
  }

  async #atLimit(
    applicant: Applicant,
    { limit, ...balance }: Shortfall,
    wait: Wait,
  ): Promise<Refused | undefined> {
    const usedUp = describeUsedUp(limit, balance);
    const refuse = (message: string, ref?: string): Refused => ({ status: OVER_BUDGET, message, limit, ref });
    if (limit.onExceed === "block") return refuse(modelAnswers.blocked(usedUp, renewalOf(limit)));

    const { agent } = applicant.caller;
    const { config } = await this.core.live.current();
    const asked = await this.#shareAsking(`${accountOf(limit)} ${agent.account.name}`, () =>
      askForRaise(this.core, limit, balance, agent, applicant.call.model),
    );
    if (asked.state === "unroutable") return refuse(modelAnswers.unroutable(usedUp, asked.cause));
    if (asked.state === "overtaken") return undefined;
    const { ref } = asked;
    await this.#record(applicant, { kind: "model.held", effect: "hold", ref }, { budget: limit.budget });

    for (;;) {
      const outcome = await this.#shareOutcome(ref, () => settleRaise(this.core, ref));
      // A publish may have changed the limit, and withdrawn its request.
      if (outcome.state === "granted" || (await this.core.live.current()).config !== config) return undefined;
      if (outcome.state === "denied")
        return refuse(modelAnswers.denied(usedUp, outcome.by, ref, outcome.reason), ref);
      if (outcome.state === "expired") return refuse(modelAnswers.expired(usedUp, ref), ref);
      if (!(await wait.next(ref))) {
        return refuse(
          modelAnswers.pending(
            usedUp,
            ref,
            `${this.core.settings.server.publicUrl}/console/approvals/${ref}`,
          ),
          ref,
        );
      }
    }
  }

  #record(
    { caller: { agent }, upstream, call }: Applicant,
    entry: AuditEntry,
    details: object,
  ): Promise<void> {
    const who = { user: agent.account.name, session: agent.session, source: "proxy" };
    return this.core.audit.record({
      ...entry,
      ...who,
      target: upstream.name,
      details: { model: call.model, ...details },
    });
  }
}
