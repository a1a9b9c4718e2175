import { badPayload, hookFailed, NO_SESSION } from "@/lib/answers/session";
import { isRefusal, messageOf, Refusal } from "@/lib/base/errors";
import { newId } from "@/lib/base/id";
import { LIMITS } from "@/lib/base/limits";
import type { Harness, Output } from "@/lib/harness/harness";
import { isRefusable, type Payload, readPayload } from "@/lib/harness/payload";
import { maskSecrets } from "@/lib/masking/mask";
import { captureOf } from "@/lib/policy/decide";
import type { EventKind } from "@/lib/policy/types";
import type { Outcome } from "@/lib/protocol/audit-entry";
import { GATEWAY_SERVER } from "@/lib/protocol/mcp/names";
import type { Machine } from "../machine";
import { endSession } from "../session/lifecycle";
import { liveSession, type Standing, withPolicy } from "../session/standing";
import { sessionKey } from "../session/state";
import { append } from "../spool/append";
import type { Attempt } from "./attempt";
import { asDirectCall, refuseAtGateway } from "./gateway-call";
import { eventFor, judgeSpellings, settle, spoolDecision, strictest } from "./judge";

export interface HookRun {
  harness: Harness;
  attempt: Attempt;
  readInput(): Promise<string> | string;
  findMachine(): Machine | undefined;
  /** Answers a session's start. */
  start(run: HookRun, payload: Payload): Promise<Output>;
  /** Called once the session is known, and awaited before it is read. */
  beforeSession?(key: string): Promise<void> | undefined;
}

function recordTurn({ machine, claims, policy }: Standing, { moment, said }: Payload): void {
  const capture = captureOf(policy, claims.subject);
  if (!capture || !said) return;
  const whole = capture === "redact" ? maskSecrets(said) : said;
  const text = whole.length > LIMITS.commandBytes ? `${whole.slice(0, LIMITS.commandBytes)}…` : whole;
  const turn = { speaker: moment === "stop" ? "agent" : "person", text } as const;
  append(machine, { id: newId(), at: Date.now(), session: claims.session, turn });
}

async function outcomeOf(
  standing: Standing,
  payload: Payload,
  kind: EventKind,
  { harness, attempt }: HookRun,
): Promise<Outcome> {
  const [{ app, toolName = "" } = {}] = payload.actions;
  if (app !== GATEWAY_SERVER || !standing.state.gatewayIsOurs || payload.foreignServer) {
    const parts = payload.actions.flatMap((action) =>
      judgeSpellings(standing, kind, asDirectCall(action), harness),
    );
    return settle(standing, strictest(parts), attempt);
  }
  const refused = kind === "tool.pre" && refuseAtGateway(standing, toolName);
  if (!refused) return { effect: "allow" };
  const { decision, action } = refused;
  spoolDecision(standing, { event: eventFor(standing, kind, action), decision }, decision, attempt, "hook");
  return decision;
}

async function respond(run: HookRun, payload: Payload): Promise<Output> {
  const { harness } = run;
  const { moment } = payload;
  if (moment === "session.start") return run.start(run, payload);

  const machine = run.findMachine();
  if (!machine) throw new Refusal("UNAUTHORIZED", NO_SESSION);
  const place = { machine, key: sessionKey(harness.name, payload.session) };
  await run.beforeSession?.(place.key);
  try {
    const standing = await withPolicy(await liveSession(place));
    recordTurn(standing, payload);
    if (moment === "stop") return harness.pass;
    const { effect, reason = "" } = await outcomeOf(standing, payload, moment, run);
    return effect === "allow" || !isRefusable(moment) ? harness.pass : harness.deny(reason, moment);
  } finally {
    if (moment === "session.end") await endSession(place);
  }
}

/** The agent's sentence for any failure. */
export function reasonFor(error: unknown): string {
  return isRefusal(error) && error.message.startsWith("Straza:")
    ? error.message
    : hookFailed(messageOf(error));
}

/** Answers one hook call. It never throws: whatever goes wrong, a tool does not run. */
export async function answerHook(run: HookRun): Promise<Output> {
  const { harness } = run;
  let payload: Payload;
  try {
    payload = readPayload(harness, await run.readInput());
  } catch (error) {
    return harness.deny(badPayload(messageOf(error)), "tool.pre");
  }
  try {
    return await respond(run, payload);
  } catch (error) {
    // Refusing a prompt or the end of a turn would trap the person, and stop no tool.
    return isRefusable(payload.moment) ? harness.deny(reasonFor(error), payload.moment) : harness.pass;
  }
}
