import { checkInFailed } from "@/lib/answers/session";
import { messageOf } from "@/lib/base/errors";
import { visible } from "@/lib/base/visible";
import { ensureUploader } from "@/lib/machine/background";
import { reasonFor } from "@/lib/machine/hook/answer";
import { LONGEST_WAIT_SECONDS, ownAttempt } from "@/lib/machine/hook/attempt";
import { judge, settle } from "@/lib/machine/hook/judge";
import { type Machine, requireMachine } from "@/lib/machine/machine";
import { startSession } from "@/lib/machine/session/lifecycle";
import { liveSession, type Session, withPolicy } from "@/lib/machine/session/standing";
import { readSession, sessionKey } from "@/lib/machine/session/state";
import { flush } from "@/lib/machine/spool/upload";
import { runChild } from "./child";

/** Commands in one directory share a session, so that a held one passes when it is run again. */
async function sessionHere(machine: Machine): Promise<Session> {
  const place = { machine, key: sessionKey("exec", process.cwd()) };
  const state = readSession(place);
  const start = (): Promise<Session> =>
    startSession(place, { harness: "exec", attestation: "none", workspace: process.cwd() });
  if (!state || state.revoked || state.refused) return start();
  return liveSession(place, true);
}

/** Undefined if the command may run. */
async function refusalOf(argv: string[]): Promise<string | undefined> {
  let machine: Machine;
  try {
    machine = requireMachine();
  } catch (error) {
    return checkInFailed(messageOf(error));
  }
  try {
    const standing = await withPolicy(await sessionHere(machine));
    const action = { tool: "shell.exec", argv, cwd: process.cwd() } as const;
    const outcome = await settle(
      standing,
      judge(standing, "tool.pre", action),
      ownAttempt(LONGEST_WAIT_SECONDS),
      "exec",
    );
    await flush(machine, {}).catch(() => ensureUploader(machine));
    return outcome.effect === "allow" ? undefined : (outcome.reason ?? "");
  } catch (error) {
    return reasonFor(error);
  }
}

/** Runs one command if policy allows it, and resolves to the exit code. */
export async function execGoverned(argv: string[]): Promise<number> {
  const refusal = await refusalOf(argv);
  if (refusal === undefined) return runChild(argv);
  console.error(visible(refusal));
  return 2;
}
