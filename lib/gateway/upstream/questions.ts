import { LRUCache } from "lru-cache";
import { type JsonObject, stringifyJson } from "@/lib/base/json";
import { type Answer, failure, RPC_ERROR, result } from "@/lib/protocol/mcp/jsonrpc";
import type { Caller, Client, Question } from "../caller";
import { canBeAsked } from "../profile";
import { type Task, taskIn, underOwnId } from "./tasks";

export interface QuestionEvents {
  /** Asks a client that may have no call running. */
  ask(client: Client, method: string, params?: string): Question;
  /** Missing where the server may not have a client's roots. */
  roots?(): Promise<Answer>;
}

/** A running call, whose time limit stands still while its client is being asked. */
export interface Asker {
  caller?: Caller;
  timer?: NodeJS.Timeout;
  /** How many of the server's requests its caller has yet to answer. */
  questions: number;
}

const ABOUT_CLIENTS_TASK = ["tasks/get", "tasks/result", "tasks/cancel"];

const notTaken = (method: string): Answer =>
  failure(RPC_ERROR.methodNotFound, `The client does not take ${method}.`);

/** The requests that one server makes of clients. */
export class Questions {
  readonly #open = new Map<string, Question>();
  /** The tasks that clients began for this server. It can ask about no others. */
  readonly #clientsTasks = new LRUCache<string, Client>({ max: 256 });

  constructor(private readonly events: QuestionEvents) {}

  clientOfTask(taskId: unknown): Client | undefined {
    return this.#clientsTasks.get(String(taskId));
  }

  withdraw(id: string): void {
    this.#open.get(id)?.withdraw();
  }

  withdrawAll(): void {
    for (const question of this.#open.values()) question.withdraw();
  }

  /** `calls` are those that the request may belong to, all of one client, and `task` is the one it names. */
  async answer(id: string, method: string, params: JsonObject, calls: Asker[], task?: Task): Promise<Answer> {
    if (method === "ping") return result({});
    if (method === "roots/list") return this.events.roots?.() ?? notTaken(method);
    const json = stringifyJson(params);
    if (ABOUT_CLIENTS_TASK.includes(method)) {
      const owner = this.clientOfTask(params.taskId);
      if (!owner) return failure(RPC_ERROR.invalidParams, "No client began such a task for this server.");
      const own = calls.filter(({ caller }) => caller?.client.key === owner.key);
      const about = stringifyJson({ taskId: params.taskId, _meta: params._meta });
      return this.#put(id, owner, own, method, about);
    }
    const client = calls[0]?.caller?.client ?? task?.client;
    if (!client) {
      const why = "The gateway cannot tell which client this request is for, so it asked none.";
      return failure(RPC_ERROR.internal, why);
    }
    if (!canBeAsked(client.profile, method)) return notTaken(method);
    const answer = await this.#put(id, client, calls, method, task ? underOwnId(json, task) : json);
    const begun = params.task === undefined ? undefined : taskIn(answer);
    if (begun) this.#clientsTasks.set(begun.taskId, client);
    return answer;
  }

  /** The question stays open for as long as any call that it may belong to. */
  async #put(id: string, client: Client, calls: Asker[], method: string, params: string): Promise<Answer> {
    const question = calls.at(-1)?.caller?.ask(method, params) ?? this.events.ask(client, method, params);
    this.#open.set(id, question);
    let running = calls.length;
    for (const call of calls) {
      call.questions++;
      call.caller?.whenOver(() => --running === 0 && question.withdraw());
    }
    const answer = await question.answer;
    this.#open.delete(id);
    for (const call of calls) {
      call.questions--;
      call.timer?.refresh();
    }
    return answer;
  }
}
