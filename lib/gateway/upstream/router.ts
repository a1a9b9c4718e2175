import type { InFlight } from "@/lib/base/in-flight";
import { isObject, type JsonObject, stringifyJson } from "@/lib/base/json";
import {
  type Answer,
  failure,
  notificationText,
  RPC_ERROR,
  responseText,
  result,
} from "@/lib/protocol/mcp/jsonrpc";
import { type Caller, type Client, type Question, wantsLog } from "../caller";
import { canBeAsked } from "../profile";
import { NO_CLIENT } from "../unattended";
import type { UpstreamFailure } from "./transport";

/** A request that a server has yet to answer. */
export interface Pending {
  caller?: Caller;
  /** The caller's own. The server knows the request's id in its place. */
  progressToken?: unknown;
  timer?: NodeJS.Timeout;
  /** How many of the server's requests its caller has yet to answer. */
  questions: number;
  resolve(answer: Answer): void;
  reject(failure: UpstreamFailure): void;
}

interface RouterEvents {
  notified(method: string, params: JsonObject, client: Client | undefined): void;
  log(line: string): void;
}

/** How long a server may go on with a call that was cancelled or timed out. */
const LINGER_MS = 60_000;

const ABOUT_NO_CALL = /^notifications\/(?:\w+\/list_changed|resources\/updated|subscriptions\/)/;

/**
 * Gives a server's own requests and notifications to the caller that they are for. Over HTTP that is
 * known. On stdio it is known only while all running calls are one client's; otherwise nobody gets them.
 */
export class Router {
  #lastClient?: Client;
  /** Until when each client may have a call running that is no longer waited for. */
  readonly #lingering = new Map<string, number>();
  readonly #questions = new Map<string, Question>();

  constructor(
    private readonly pending: InFlight<number, Pending>,
    private readonly shared: boolean,
    private readonly events: RouterEvents,
    private readonly send: (text: string) => void,
  ) {}

  began({ caller }: Pending): void {
    if (caller && caller.client.key !== NO_CLIENT && !this.shared) this.#lastClient = caller.client;
  }

  abandoned({ caller }: Pending): void {
    if (!caller || caller.client.key === NO_CLIENT || !this.shared) return;
    this.#forgetLingering();
    this.#lingering.set(caller.client.key, Date.now() + LINGER_MS);
  }

  withdrawAll(): void {
    for (const question of this.#questions.values()) question.withdraw();
  }

  route(message: JsonObject, during?: number): void {
    const method = String(message.method);
    const params = isObject(message.params) ? message.params : {};
    if (message.id !== undefined) void this.#ask(stringifyJson(message.id), method, params, during);
    else if (method === "notifications/progress") this.#progress(params, during);
    else if (method === "notifications/cancelled") {
      this.#questions.get(stringifyJson(params.requestId))?.withdraw();
    } else if (ABOUT_NO_CALL.test(method)) this.events.notified(method, params, undefined);
    else this.#tell(method, params, during);
  }

  #forgetLingering(): void {
    for (const [key, until] of this.#lingering) if (until < Date.now()) this.#lingering.delete(key);
  }

  #running(): Pending[] {
    return this.pending.values().filter(({ caller }) => caller && caller.client.key !== NO_CLIENT);
  }

  #callOf(during?: number): Pending | undefined {
    if (during !== undefined) return this.pending.get(during);
    this.#forgetLingering();
    const running = this.#running();
    const clients = new Set([...running.map(({ caller }) => caller?.client.key), ...this.#lingering.keys()]);
    return clients.size === 1 ? running.at(-1) : undefined;
  }

  #progress(params: JsonObject, during?: number): void {
    const id = Number(params.progressToken);
    const { caller, progressToken } = this.pending.get(id) ?? {};
    if (progressToken === undefined || (during ?? id) !== id) return;
    caller?.notify(notificationText("notifications/progress", stringifyJson({ ...params, progressToken })));
  }

  #tell(method: string, params: JsonObject, during?: number): void {
    const isLog = method === "notifications/message";
    // What a shared process says may be about anyone's earlier call.
    const call = this.shared && during === undefined ? undefined : this.#callOf(during);
    if (call?.caller) {
      if (isLog && !wantsLog(call.caller.client, params.level)) return;
      call.caller.notify(notificationText(method, stringifyJson(params)));
    } else if (this.#lastClient && this.#running().length === 0) {
      this.events.notified(method, params, this.#lastClient);
    } else if (isLog) this.events.log(`${params.level}: ${stringifyJson(params.data)}`);
  }

  async #ask(id: string, method: string, params: JsonObject, during?: number): Promise<void> {
    const answer = (given: Answer): void => this.send(responseText(id, given));
    if (method === "ping") return answer(result({}));
    const call = this.#callOf(during);
    if (!call?.caller) {
      const why = "The gateway cannot tell which client this request is for, so it asked none.";
      return answer(failure(RPC_ERROR.internal, why));
    }
    if (!canBeAsked(call.caller.client.profile, method)) {
      return answer(failure(RPC_ERROR.methodNotFound, `The client does not take ${method}.`));
    }
    const question = call.caller.ask(method, stringifyJson(params));
    this.#questions.set(id, question);
    call.questions++;
    answer(await question.answer);
    this.#questions.delete(id);
    call.questions--;
    call.timer?.refresh();
  }
}
