import type { InFlight } from "@/lib/base/in-flight";

import { isObject, type JsonObject, parseJson, stringifyJson } from "@/lib/base/json";
import { type Answer, notificationText, responseText } from "@/lib/protocol/mcp/jsonrpc";
import { type Client, wantsLog } from "../caller";

import { NO_CLIENT } from "../unattended";
import { type Asker, type QuestionEvents, Questions } from "./questions";
import { isUnfinished, relatedTaskId, type Task, type Tasks, underOwnId } from "./tasks";
import type { UpstreamFailure } from "./transport";

/** A request that a server has yet to answer. */
export interface Pending extends Asker {
  /** The caller's own. The server knows the request's id in its place. */
  progressToken?: unknown;
  /** The task that it asks about. */
  task?: Task;
  resolve(answer: Answer): void;
  reject(failure: UpstreamFailure): void;
}

export interface RouterEvents extends QuestionEvents {
  /** A notification outside any call. `client` is the one that it may concern, if that is known. */
  notified(method: string, params: JsonObject, client: Client | undefined): void;
  log(line: string): void;
}

/** How long a server may go on with a call that was cancelled or timed out. */
const LINGER_MS = 60_000;

const listOf = (call: Pending | undefined): Pending[] => (call ? [call] : []);

const ABOUT_NO_CALL = /^notifications\/(?:\w+\/list_changed|resources\/updated|subscriptions\/)/;

/**
 * Gives a server's own requests and notifications to the caller that they are for. Over HTTP that is
 * known, as it is for a message that names a task. Otherwise it is known only while all running calls are
 * one client's, and if they are not, nobody gets them.
 */
export class Router {
  #lastClient?: Client;
  /** Until when each client may have a call running that is no longer waited for. */
  readonly #lingering = new Map<string, number>();
  readonly questions: Questions;

  constructor(
    private readonly pending: InFlight<number, Pending>,
    private readonly tasks: Tasks,
    private readonly shared: boolean,
    private readonly events: RouterEvents,
    private readonly send: (text: string) => void,
  ) {
    this.questions = new Questions(events);
  }

  began({ caller }: Pending): void {
    if (caller && caller.client.key !== NO_CLIENT && !this.shared) this.#lastClient = caller.client;
  }

  abandoned({ caller }: Pending): void {
    if (!caller || caller.client.key === NO_CLIENT || !this.shared) return;
    this.#forgetLingering();
    this.#lingering.set(caller.client.key, Date.now() + LINGER_MS);
  }

  route(message: JsonObject, during?: number): void {
    const method = String(message.method);
    const params = isObject(message.params) ? message.params : {};
    if (message.id !== undefined) void this.#ask(stringifyJson(message.id), method, params, during);
    else if (method === "notifications/progress") this.#progress(params, during);
    else if (method === "notifications/cancelled") {
      this.questions.withdraw(stringifyJson(params.requestId));
    } else if (ABOUT_NO_CALL.test(method)) this.events.notified(method, params, undefined);
    else this.#tell(method, params, during);
  }

  #forgetLingering(): void {
    for (const [key, until] of this.#lingering) if (until < Date.now()) this.#lingering.delete(key);
  }

  #running(): Pending[] {
    return this.pending.values().filter(({ caller }) => caller && caller.client.key !== NO_CLIENT);
  }

  /** The calls that a message may belong to, provided that they are all one client's. */
  #callsOf(during?: number): Pending[] {
    if (during !== undefined) return listOf(this.pending.get(during));
    this.#forgetLingering();
    const running = this.#running();
    const working = this.shared ? this.tasks.all().filter(isUnfinished) : [];
    const clients = new Set([
      ...running.map(({ caller }) => caller?.client.key),
      ...working.map(({ client }) => client.key),
      ...this.#lingering.keys(),
    ]);
    return clients.size === 1 ? running : [];
  }

  /** The running request that a message about a task goes out with, if there is one. */
  #callAbout(task: Task, during?: number): Pending | undefined {
    const own = during === undefined ? undefined : this.pending.get(during);
    if (own?.task === task || own?.caller?.client.key === task.client.key) return own;
    // Only a request for the result has no time limit. Any other may end before the client has answered.
    return this.#running().findLast((call) => call.task === task && !call.timer);
  }

  #progress(params: JsonObject, during?: number): void {
    const method = "notifications/progress";
    const id = Number(params.progressToken);
    const call = this.pending.get(id);
    const task = call ? undefined : this.tasks.all().find(({ request }) => request === id);
    const { progressToken } = call ?? task ?? {};
    if (progressToken === undefined) return;
    if (task) this.#tellOf(task, method, { ...params, progressToken }, during);
    else if ((during ?? id) === id) {
      call?.caller?.notify(notificationText(method, stringifyJson({ ...params, progressToken })));
    }
  }

  #tellOf(task: Task, method: string, params: JsonObject, during?: number): void {
    const json = underOwnId(stringifyJson(params), task);
    const caller = this.#callAbout(task, during)?.caller;
    // A progress token means something only to the client that chose it.
    if (!caller || (method === "notifications/progress" && caller.client.key !== task.client.key)) {
      this.events.notified(method, parseJson(json) as JsonObject, task.client);
    } else if (method !== "notifications/message" || wantsLog(caller.client, params.level)) {
      caller.notify(notificationText(method, json));
    }
  }

  #tell(method: string, params: JsonObject, during?: number): void {
    const isStatus = method === "notifications/tasks/status";
    const task = this.tasks.get(isStatus ? params.taskId : relatedTaskId(params));
    if (task) {
      if (isStatus) this.tasks.update(task, params);
      this.#tellOf(task, method, params, during);
      return;
    }
    const isLog = method === "notifications/message";
    // What a shared process says may be about anyone's earlier call.
    const call = this.shared && during === undefined ? undefined : this.#callsOf(during).at(-1);
    if (call?.caller) {
      if (isLog && !wantsLog(call.caller.client, params.level)) return;
      call.caller.notify(notificationText(method, stringifyJson(params)));
    } else if (this.#lastClient && this.#running().length === 0) {
      this.events.notified(method, params, this.#lastClient);
    } else if (isLog) this.events.log(`${params.level}: ${stringifyJson(params.data)}`);
  }

  async #ask(id: string, method: string, params: JsonObject, during?: number): Promise<void> {
    const named = relatedTaskId(params);
    const task = this.tasks.get(named);
    // On a shared process, a task that is no longer known may have been anyone's.
    const isStray = this.shared && during === undefined && named !== undefined;
    const calls = task ? listOf(this.#callAbout(task, during)) : isStray ? [] : this.#callsOf(during);
    this.send(responseText(id, await this.questions.answer(id, method, params, calls, task)));
  }
}
