import { z } from "zod";
import * as answers from "@/lib/answers/approval-tools";
import { noAccessToMcpTool } from "@/lib/answers/denials";
import { Refusal } from "@/lib/base/errors";
import { ExactNumber, isObject, type JsonObject } from "@/lib/base/json";
import type { Core } from "@/lib/core/core";
import { decide } from "@/lib/policy/decide";
import type { PolicyEvent } from "@/lib/policy/types";
import type { BuiltInCall, BuiltInTool } from "@/lib/sessions/built-in-tool";
import { type Asking, requestFor } from "./call-request";
import type { Desk } from "./desk";
import { fingerprintOf, freesArguments, isGated } from "./fingerprint";
import { refusalForAgent, whyDenied } from "./outcomes";
import { type ApprovalRequest, contextOf, type Dated, isRef } from "./record";
import { AGENT_REASON_LENGTH } from "./shown";
import { statusOf } from "./status";

const { APPROVAL_FIELD_DESCRIPTIONS: FIELDS, APPROVAL_TOOL_DESCRIPTIONS: TOOLS } = answers;

const actionSchema = z.object({
  tool: z.enum(["mcp.call", "shell.exec"]).describe(FIELDS.tool),
  app: z.string().optional().describe(FIELDS.app),
  tool_name: z.string().optional().describe(FIELDS.toolName),
  args: z.record(z.string(), z.unknown()).optional().describe(FIELDS.args),
  command: z.string().optional().describe(FIELDS.command),
  argv: z.array(z.string()).optional().describe(FIELDS.argv),
  cwd: z.string().optional().describe(FIELDS.cwd),
});
const requestInput = z.object({
  action: actionSchema,
  reason: z.string().max(AGENT_REASON_LENGTH).optional().describe(FIELDS.reason),
});
const statusInput = z.object({ ref: z.string().max(200).describe(FIELDS.ref) });
const awaitInput = statusInput.extend({
  max_wait_seconds: z.number().min(1).max(60).default(30).describe(FIELDS.maxWait),
});

const refuse = (sentence: string): Refusal => new Refusal("BAD_REQUEST", sentence);

function parse<Schema extends z.ZodType>(schema: Schema, args: JsonObject): z.output<Schema> {
  const entries = Object.entries(args).map(([name, value]) => [
    name,
    value instanceof ExactNumber ? Number(value) : (value ?? undefined),
  ]);
  const { data, error } = schema.safeParse(Object.fromEntries(entries));
  const [issue] = error?.issues ?? [];
  if (issue) throw refuse(answers.badToolArgument(issue.path.join("."), issue.message));
  return data as z.output<Schema>;
}

/** The event that the real call will be. */
function describedCall({ args, describe }: BuiltInCall): { event: PolicyEvent; appTarget?: string } {
  const {
    tool,
    app,
    tool_name: toolName,
    command,
    argv,
    cwd,
  } = actionSchema.safeParse(args.action).data ?? {};
  if (tool === "shell.exec" && (argv?.length || command?.trim())) {
    const line = argv?.length ? { argv } : { command };
    return { event: { kind: "tool.pre", tool, ...line, cwd: cwd || undefined } };
  }
  if (tool !== "mcp.call" || !app || !toolName || !isObject(args.action)) {
    throw refuse(answers.CONCRETE_CALL_REQUIRED);
  }
  const { granted, appTarget } = describe(app, toolName);
  if (appTarget !== undefined && !granted)
    throw refuse(answers.wouldBeDenied(noAccessToMcpTool(app, toolName)));
  // The arguments as they were sent: a parsed copy would lose a key such as `__proto__`.
  return { event: { kind: "tool.pre", tool, app, toolName, granted, args: args.action.args }, appTarget };
}

/** A command described without its directory joins the ticket that the real command has opened. */
async function pendingInSomeDirectory(
  { db, store }: Core,
  { agent, event, key }: Asking,
): Promise<Dated | undefined> {
  if (event.tool !== "shell.exec" || event.cwd !== undefined) return undefined;
  const now = await store.now();
  const pending = await db.approval.findMany({
    where: { user: agent.account.name, state: "pending", class: "ticket", expiresAt: { gt: now } },
  });
  const request = pending.find((ticket) => contextOf(ticket).anyDirectoryKey === key);
  return request && { request, now };
}

async function requestTicket(desk: Desk, call: BuiltInCall): Promise<JsonObject> {
  const { agent, args } = call;
  if (typeof args.ref === "string") await ownRequest(desk.core, call, args.ref);
  const { event, appTarget } = describedCall(call);
  const { reason } = parse(requestInput, call.args);
  const { config } = await desk.core.live.current();
  const decision = decide(config.policy, agent.subject, event);
  if (decision.effect === "deny") throw refuse(answers.wouldBeDenied(decision.reason));
  const { gates } = decision;
  if (!isGated(gates)) throw refuse(answers.NO_APPROVAL_NEEDED);
  if (gates[0].class !== "ticket") throw refuse(answers.GATED_BY_HOLD);
  if (event.tool === "mcp.call" && event.args === undefined && !freesArguments({ event, gates })) {
    throw refuse(answers.ARGUMENTS_REQUIRED);
  }

  const gated = { agent, event, input: event.args, gates, appTarget };
  const asking = { ...gated, ...fingerprintOf(desk.core.vault, gated), via: "gateway", reason } as const;
  const { request, now } =
    (await pendingInSomeDirectory(desk.core, asking)) ?? (await requestFor(desk, asking));
  if (request.state === "denied") throw refuse(whyDenied(request));
  const { expires_at, ref, state } = statusOf(request, now);
  return { expires_at, ref, state };
}

/** References belong to the user, and another's looks like one that does not exist. */
async function ownRequest({ db }: Core, { agent }: BuiltInCall, ref: string): Promise<ApprovalRequest> {
  const request =
    isRef(ref) && (await db.approval.findUnique({ where: { id: ref, user: agent.account.name } }));
  if (!request) throw new Refusal("NOT_FOUND", answers.noSuchApproval(ref));
  return request;
}

async function readStatus({ core }: Desk, call: BuiltInCall): Promise<JsonObject> {
  const request = await ownRequest(core, call, parse(statusInput, call.args).ref);
  return statusOf(request, await core.store.now());
}

async function awaitDecision({ core, waiters }: Desk, call: BuiltInCall): Promise<JsonObject> {
  const { ref, max_wait_seconds: seconds } = parse(awaitInput, call.args);
  const found = { request: await ownRequest(core, call, ref), now: await core.store.now() };
  const { request, now } =
    found.request.state === "pending"
      ? await waiters.admit(call.agent.session, () => waiters.wait(found, seconds, call.signal))
      : found;
  const status = statusOf(request, now);
  return { ...status, timed_out: status.state === "pending" };
}

/** None of these decides anything: that stays with people. */
export function approvalTools(desk: Desk): BuiltInTool[] {
  const tool = (name: keyof typeof TOOLS, input: z.ZodType, run: typeof readStatus): BuiltInTool => ({
    name: `approval_${name}`,
    description: TOOLS[name],
    input,
    call: (call) =>
      run(desk, call).catch((error) => {
        throw refusalForAgent(desk.core, error);
      }),
  });
  return [
    tool("request", requestInput, requestTicket),
    tool("status", statusInput, readStatus),
    tool("await", awaitInput, awaitDecision),
  ];
}
