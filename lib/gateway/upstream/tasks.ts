import { isObject, type JsonObject, parseJson } from "@/lib/base/json";
import { LIMITS } from "@/lib/base/limits";
import { type Answer, RPC_ERROR } from "@/lib/protocol/mcp/jsonrpc";
import { joinMembers, rawMembers } from "@/lib/protocol/mcp/raw";
import { META } from "@/lib/protocol/mcp/revisions";
import { type Client, userOf } from "../caller";

/** The call that a server may answer with a task. */
interface Origin {
  readonly tool: string;
  readonly client: Client;
  /** The id of the gateway's request, under which the server goes on reporting progress. */
  readonly request: number;
  readonly progressToken?: unknown;
}

/** A call that a server has taken, and answers later. */
export interface Task extends Origin {
  /** What its user knows it as: the server's own id, unless another of their tasks has that. */
  id: string;
  readonly serverId: string;
  readonly user: string;
  /** The server's last description of it. */
  state: JsonObject;
  expiresAt: number;
  /** When its server is asked about it, unless news comes first. */
  pollAt: number;
  /** Set once its result has been read. */
  collected?: boolean;
}

/** How long a task is kept without news of it, whatever its server promises. */
const LONGEST_MS = 24 * 3600_000;
/** How long a task may go without news before its server is asked. */
const QUIET_MS = 10_000;
const KEPT_FOR_USER = 10 * LIMITS.unfinishedTasksPerUser;

export const isUnfinished = ({ state, collected }: Task): boolean =>
  !collected && !["completed", "failed", "cancelled"].includes(String(state.status));

const nextPoll = ({ pollInterval }: JsonObject): number =>
  Date.now() + Math.max(QUIET_MS, typeof pollInterval === "number" ? pollInterval : 0);

/** Whether an answer to `tasks/get` says that the server no longer has the task. */
export const isGone = ({ kind, json }: Answer): boolean =>
  kind === "error" && describedBy(json)?.code === RPC_ERROR.invalidParams;

/** The task in the answer to a request that asked for one. */
export function taskIn({ kind, json }: Answer): (JsonObject & { taskId: string }) | undefined {
  const task = kind === "result" ? describedBy(rawMembers(json)?.get("task")) : undefined;
  return typeof task?.taskId === "string" ? { ...task, taskId: task.taskId } : undefined;
}

/** A server's description of a task, if it can be read. */
export function describedBy(json = ""): JsonObject | undefined {
  try {
    const state = parseJson(json);
    return isObject(state) ? { ...state, _meta: undefined } : undefined;
  } catch {
    return undefined;
  }
}

/** The id of the task that a message says it belongs to. */
export function relatedTaskId({ _meta: meta }: JsonObject): unknown {
  const related = isObject(meta) ? meta[META.task] : undefined;
  return isObject(related) ? related.taskId : undefined;
}

const ID_HOLDERS = ["task", "_meta", META.task, META.task.replace("/", "\\/")];

/** A result or params with the task named as its user knows it. */
export function underOwnId(json: string, task: Task): string {
  const members = task.id === task.serverId ? undefined : rawMembers(json);
  if (!members) return json;
  if (members.has("taskId")) members.set("taskId", JSON.stringify(task.id));
  for (const key of ID_HOLDERS) {
    const inner = members.get(key);
    if (inner) members.set(key, underOwnId(inner, task));
  }
  return joinMembers(members);
}

/** The tasks of one process or session. A server knows a task by its id alone, so this says whose each is. */
export class Tasks {
  readonly #byServerId = new Map<unknown, Task>();

  all(): Task[] {
    const now = Date.now();
    for (const [id, { expiresAt }] of this.#byServerId) if (expiresAt < now) this.#byServerId.delete(id);
    return [...this.#byServerId.values()];
  }

  of(user: string): Task[] {
    return this.all().filter((task) => task.user === user);
  }

  get(serverId: unknown): Task | undefined {
    return this.#byServerId.get(serverId);
  }

  /** Whether someone may still come for a result, so that the server has to stay. */
  get awaited(): boolean {
    return this.all().some(({ collected, state }) => !collected && state.status !== "cancelled");
  }

  /** Keeps the task in a call's answer, if it has one. False if that task is another user's. */
  note(answer: Answer, origin: Origin): boolean {
    const state = taskIn(answer);
    if (!state) return true;
    const user = userOf(origin.client.key);
    const kept = this.of(user);
    if ((this.get(state.taskId)?.user ?? user) !== user) return false;
    if (kept.length >= KEPT_FOR_USER) this.forget(kept.find((task) => !isUnfinished(task)));
    const { taskId: id, ttl } = state;
    const expiresAt = Date.now() + Math.min(typeof ttl === "number" ? ttl : LONGEST_MS, LONGEST_MS);
    this.#byServerId.set(id, {
      ...origin,
      id,
      serverId: id,
      user,
      state,
      expiresAt,
      pollAt: nextPoll(state),
    });
    return true;
  }

  /** A server may count a task's time to live from its end, so news of one that was running renews it. */
  update(task: Task, state: JsonObject | undefined): void {
    if (!state) return;
    if (isUnfinished(task) && typeof state.ttl === "number") {
      task.expiresAt = Math.max(task.expiresAt, Date.now() + Math.min(state.ttl, LONGEST_MS));
    }
    task.state = { ...state, _meta: undefined };
    task.pollAt = nextPoll(state);
  }

  /** A server need not say that a task has ended, and its client may never ask. */
  async pollQuiet(ask: (task: Task) => Promise<Answer>): Promise<void> {
    const quiet = this.all().filter((task) => task.pollAt <= Date.now() && isUnfinished(task));
    await Promise.all(
      quiet.map(async (task) => {
        task.pollAt = Number.POSITIVE_INFINITY;
        const answer = await ask(task).catch(() => undefined);
        task.pollAt = nextPoll(task.state);
        if (!answer || this.get(task.serverId) !== task || !isUnfinished(task)) return;
        const state = answer.kind === "result" ? describedBy(answer.json) : undefined;
        if (isGone(answer)) this.forget(task);
        // Only a change is news, or the asking alone would keep an abandoned task for ever.
        else if (state?.status !== task.state.status) this.update(task, state);
      }),
    );
  }

  forget(task: Task | undefined): void {
    this.#byServerId.delete(task?.serverId);
  }

  /** A server queues the answer to a request with the task that it names, so that must be the caller's own. */
  withOwnRelation(params: JsonObject, client: Client | undefined): JsonObject {
    const { _meta: meta } = params;
    if (!isObject(meta) || !(META.task in meta)) return params;
    const named = relatedTaskId(params);
    const task = client && this.of(userOf(client.key)).find(({ id }) => id === named);
    return { ...params, _meta: { ...meta, [META.task]: task && { taskId: task.serverId } } };
  }
}
