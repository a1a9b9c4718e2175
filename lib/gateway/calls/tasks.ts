import { couldNotAudit, unknownTask } from "@/lib/answers/gateway";
import { isRefusal } from "@/lib/base/errors";
import { newId } from "@/lib/base/id";
import { isObject, type JsonObject, parseJson, stringifyJson } from "@/lib/base/json";
import { LIMITS } from "@/lib/base/limits";
import { mayCall } from "@/lib/policy/decide";
import { type Answer, failure, RPC_ERROR } from "@/lib/protocol/mcp/jsonrpc";
import { readStanding } from "@/lib/sessions/standing";
import { grantsTool } from "../catalog/access";
import { accessAt } from "../catalog/visible";
import { orAfter } from "../or-after";
import type { ClientRequest, Parts, Viewpoint } from "../parts";
import type { Connection } from "../upstream/connection";
import { runsTasks } from "../upstream/handshake";
import { describedBy, isGone, isUnfinished, type Task, taskIn, underOwnId } from "../upstream/tasks";
import type { Upstream } from "../upstream/upstream";
import { failureOf, recordUse, type Use } from "./relay";
import type { TaskHolder } from "./task-relay";

/** A task's call was decided when it began. What follows needs the same user, who must still reach its tool. */

interface Located {
  task: Task;
  upstream: Upstream;
  connection: Connection;
}

/** How long a list waits for news of any one task. */
const LIST_WAIT_MS = 3000;

/** A shorter id is probably counted, so that a process on another replica gives it out too. */
const RANDOM_ID_LENGTH = 16;

/** Polling is not recorded, as no list is. */
const RECORDED_AS = new Map<string, Use["kind"]>([
  ["tasks/result", "task.read"],
  ["tasks/cancel", "task.cancelled"],
]);

/** Whether any server at this endpoint runs calls as tasks. */
export function offersTasks({ catalogs }: Parts, at: Viewpoint): boolean {
  return [...accessAt(at)].some(([app, { tools }]) => tools && runsTasks(catalogs.of(app).greeting));
}

function tasksOf({ pool }: Parts, user: string): Located[] {
  return pool.all().flatMap((upstream) => {
    const connection = (upstream.user ?? user) === user ? upstream.link?.connection : undefined;
    return connection?.tasks.of(user).map((task) => ({ task, upstream, connection })) ?? [];
  });
}

function reaches(
  { agent: { subject }, state: { config }, app: endpoint }: Viewpoint,
  found: Located,
): boolean {
  const [app, toolName] = [found.upstream.name, found.task.tool];
  return (
    (endpoint ?? app) === app &&
    grantsTool(config, subject.roles, app, toolName) &&
    mayCall(config.policy, subject, { app, toolName, granted: true })
  );
}

export const hasTooManyTasks = (parts: Parts, at: Viewpoint): boolean =>
  tasksOf(parts, at.agent.subject.user).filter(({ task }) => isUnfinished(task)).length >=
  LIMITS.unfinishedTasksPerUser;

/** The answer to a call that asked for a task. Two servers may give out the same id, and a user's must differ. */
export function withDistinctId(parts: Parts, connection: Connection, answer: Answer): Answer {
  const begun = connection.tasks.get(taskIn(answer)?.taskId);
  if (!begun) return answer;
  const isTaken = tasksOf(parts, begun.user).some(({ task }) => task !== begun && task.id === begun.id);
  const mayBeTakenElsewhere = parts.core.store.notices && begun.id.length < RANDOM_ID_LENGTH;
  if (isTaken || mayBeTakenElsewhere) begun.id = newId();
  return { kind: "result", json: underOwnId(answer.json, begun) };
}

async function ask(found: Located, method: string, request?: ClientRequest): Promise<Answer> {
  const { task, upstream, connection } = found;
  const caller = request?.caller;
  const waits = method === "tasks/result";
  // A result comes when the task ends, so it is waited for as long as the client stays.
  const timeoutSeconds = waits ? undefined : upstream.app.spec.limits.timeoutSeconds;
  const params = { taskId: task.serverId, _meta: request?.params._meta };
  upstream.usedAt = Date.now();
  const answering = connection.request(method, params, { caller, timeoutSeconds, task });
  if (waits) caller?.whenOver(() => caller.onCancel?.());
  const answer = await answering;
  if (waits) task.collected = true;
  else if (answer.kind === "result") connection.tasks.update(task, describedBy(answer.json));
  else if (method === "tasks/get" && isGone(answer)) connection.tasks.forget(task);
  return { kind: answer.kind, json: underOwnId(answer.json, task) };
}

const find = (parts: Parts, user: string, id: unknown): Located | undefined =>
  tasksOf(parts, user).find(({ task }) => task.id === id);

/** A result may be hours in coming, and its reader may have been revoked meanwhile. */
async function stillReaches({ core }: Parts, { agent, app }: Viewpoint, found: Located): Promise<boolean> {
  const now = await readStanding(core.db, agent.session).catch((error) => {
    if (!isRefusal(error)) throw error;
  });
  return !!now && reaches({ agent: now, app, state: await core.live.current() }, found);
}

/** Another user's task answers as a missing one does. */
async function followHere(parts: Parts, request: ClientRequest): Promise<Answer> {
  const { agent, method, params } = request;
  const name = String(params.taskId);
  const kind = RECORDED_AS.get(method);
  const found = find(parts, agent.subject.user, params.taskId);
  const use = { kind: kind ?? "task.read", app: found?.upstream.name, tool: found?.task.tool, name };
  if (found && reaches(request, found)) {
    if (kind && !(await recordUse(parts, request, use))) return failure(RPC_ERROR.internal, couldNotAudit());
    const answer = await ask(found, method, request).catch((error) => failureOf(found.upstream.name, error));
    if (method !== "tasks/result" || (await stillReaches(parts, request, found))) return answer;
  }
  await recordUse(parts, request, use, unknownTask(name));
  return failure(RPC_ERROR.invalidParams, unknownTask(name));
}

/** The server's own list is never asked for, as it may hold anyone's tasks. */
async function listHere(parts: Parts, request: ClientRequest): Promise<JsonObject[]> {
  const { user } = request.agent.subject;
  const visible = (): Located[] => tasksOf(parts, user).filter((found) => reaches(request, found));
  const changing = visible().filter(({ task }) => isUnfinished({ ...task, collected: false }));
  await orAfter(LIST_WAIT_MS, Promise.allSettled(changing.map((found) => ask(found, "tasks/get"))));
  return visible().map(({ task }) => ({ ...task.state, taskId: task.id }));
}

const asList = (tasks: unknown[]): Answer => ({ kind: "result", json: stringifyJson({ tasks }) });

/** `tasks/get`, `tasks/result` and `tasks/cancel`. */
export async function followTask(parts: Parts, request: ClientRequest): Promise<Answer> {
  const isHere = find(parts, request.agent.subject.user, request.params.taskId);
  const [elsewhere] = isHere ? [] : await parts.taskRelay.seek(request, "first");
  return elsewhere ?? followHere(parts, request);
}

export async function listTasks(parts: Parts, request: ClientRequest): Promise<Answer> {
  const [here, elsewhere] = await Promise.all([
    listHere(parts, request),
    parts.taskRelay.seek(request, "all"),
  ]);
  const failed = elsewhere.find(({ kind }) => kind === "error");
  return (
    failed ?? asList([...here, ...elsewhere.flatMap(({ json }) => (parseJson(json) as JsonObject).tasks)])
  );
}

export const taskHolder = (parts: () => Parts): TaskHolder => ({
  has: (user, method, { taskId }) =>
    method === "tasks/list" ? tasksOf(parts(), user).length > 0 : !!find(parts(), user, taskId),
  answer: (request) =>
    request.method === "tasks/list" ? listHere(parts(), request).then(asList) : followHere(parts(), request),
});

/** Whether a call is to run as a task. Where none are offered, the specification has it run as a plain one. */
export const asksForTask = (parts: Parts, request: ClientRequest): boolean =>
  isObject(request.params.task) && !request.stateless && offersTasks(parts, request);
