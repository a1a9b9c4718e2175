import { banner, checkInFailed, lineForPerson, packHeading, packsLeftOut } from "@/lib/answers/session";
import { messageOf } from "@/lib/base/errors";
import type { Harness, Output } from "@/lib/harness/harness";
import type { Payload } from "@/lib/harness/payload";
import { captureOf } from "@/lib/policy/decide";
import type { Pack } from "@/lib/protocol/machine-api";
import { startDaemon, wantsDaemon } from "../background";
import { harnessProcess, withVersion } from "../harness-process";
import { inspectInstall } from "../install/inspect";
import { type Machine, requireMachine } from "../machine";
import { startSession, takeStandIn } from "../session/lifecycle";
import { liveSession, type Session, withPolicy } from "../session/standing";
import { readSession, sessionKey } from "../session/state";
import type { HookRun } from "./answer";
import { judge, settle } from "./judge";

/** Room for the sentence that names the packs that were left out. */
const RESERVED = 500;

/** Each pack whole or not at all, since a harness would cut wherever its limit falls. */
function withPacks(opening: string, packs: readonly Pack[], limit: number): string {
  let context = opening;
  const leftOut: string[] = [];
  for (const { name, content } of packs) {
    const longer = `${context}\n\n${packHeading(name)}\n${content.trim()}`;
    if (Buffer.byteLength(longer) <= limit - RESERVED) context = longer;
    else leftOut.push(name);
  }
  return leftOut.length > 0 ? `${context}\n\n${packsLeftOut(leftOut).slice(0, RESERVED)}` : context;
}

async function open(machine: Machine, harness: Harness, payload: Payload): Promise<Session> {
  const place = { machine, key: sessionKey(harness.name, payload.session) };
  // A compaction is no way out of a revocation.
  if (payload.continues && readSession(place)) return liveSession(place);

  const owner = harnessProcess();
  const { attestation, gatewayIsOurs } = await inspectInstall(harness.name, payload.cwd);
  const request = {
    harness: withVersion(harness.name, owner),
    attestation,
    workspace: payload.cwd,
    continues: owner && takeStandIn(machine, owner.id),
  };
  return startSession(place, request, { harness: harness.name, owner: owner?.id, gatewayIsOurs });
}

export async function start({ harness, attempt }: HookRun, payload: Payload): Promise<Output> {
  try {
    const machine = requireMachine();
    const session = await open(machine, harness, payload);
    const standing = await withPolicy(session);
    if (wantsDaemon(machine)) await startDaemon(machine);
    await settle(standing, judge(standing, "session.start", {}), attempt);

    const { subject } = standing.claims;
    const governance = { subject, server: machine.server, snapshot: standing.snapshot.id };
    const capture = captureOf(standing.policy, subject);
    return harness.greet({
      context: withPacks(banner(governance, capture), session.state.packs ?? [], harness.contextLimit),
      forPerson: lineForPerson(governance, capture),
    });
  } catch (error) {
    const message = messageOf(error);
    return {
      code: 2,
      stderr: message.startsWith(checkInFailed(""))
        ? message
        : checkInFailed(message.replace(/^Straza: /, "")),
    };
  }
}
