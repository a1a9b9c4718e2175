import { isAbsolute, join } from "node:path";
import { standingLost } from "@/lib/answers/approvals";
import { UNREACHABLE_FOR_APPROVAL, UNREACHABLE_FOR_CHECK } from "@/lib/answers/session";
import { hasCode, isRefusal } from "@/lib/base/errors";
import { decide } from "@/lib/policy/decide";
import { localDisk } from "@/lib/policy/local-disk";
import type { Disk, Permit, PolicyEvent } from "@/lib/policy/types";
import type { Outcome } from "@/lib/protocol/audit-entry";
import { type DiskAnswers, HEARTBEAT_MS, type RequestOf } from "@/lib/protocol/machine-api";
import { keepCall } from "../kept-calls";
import { listen, wasRefused } from "../server";
import { liveSession, type Standing } from "../session/standing";
import type { Attempt } from "./attempt";

/** How long after the end of a wait its answer may take. */
const ANSWER_MS = 10_000;

/** Decides once more, noting what the disk said, since only this machine can follow its links and globs. */
function diskAnswers({ policy, claims }: Standing, event: PolicyEvent): DiskAnswers {
  const answers: DiskAnswers = { realPaths: [], lists: [] };
  const noted = <Answer>(notes: [string, Answer][], question: string, answer: Answer): Answer => {
    notes.push([question, answer]);
    return answer;
  };
  const disk: Disk = {
    realPath: (path) => noted(answers.realPaths, path, localDisk.realPath(path)),
    list: (directory) => noted(answers.lists, directory, localDisk.list(directory)),
  };
  decide(policy, claims.subject, event, disk);
  return answers;
}

/** An approval binds the files that the paths lead to now. */
function withRealPaths(event: PolicyEvent): PolicyEvent {
  const { paths, home = "", cwd = "" } = event;
  const absolute = (path: string): string =>
    /^~(\/|$)/.test(path) ? join(home, path.slice(1)) : isAbsolute(path) ? path : `${cwd}/${path}`;
  return { ...event, realPaths: paths?.map((path) => localDisk.realPath(absolute(path))) };
}

async function gate(
  standing: Standing,
  token: string,
  request: RequestOf<"gate">,
  signal: AbortSignal,
): Promise<Outcome> {
  const { machine, claims } = standing;
  let outcome: Outcome | undefined;
  let keeping: Promise<void> | undefined;
  const keep = (ref?: string): void => {
    if (ref && claims.privacy === "onMachine")
      keeping ??= keepCall(machine, ref, request.event).catch(() => {});
  };
  await listen(
    { server: machine.server, credential: token },
    "gate",
    request,
    (line) => {
      if ("waiting" in line) return keep(line.waiting);
      outcome = line.outcome;
      if (outcome.effect === "hold") keep(outcome.ref);
    },
    { silenceMs: 5 * HEARTBEAT_MS.gate, signal },
  );
  await keeping;
  if (outcome) return outcome;
  throw new Error("The answer ended early");
}

/** Has the server rule on a call that needs a person or a server check. Anything but its yes is a no. */
export async function askServer(
  standing: Standing,
  seen: PolicyEvent,
  permit: Permit,
  attempt: Attempt,
): Promise<Outcome> {
  const event = withRealPaths(seen);
  const disk = diskAnswers(standing, seen);
  // Past its time the harness would run the tool, so neither a second try nor a slow server may add to it.
  const deadline = Date.now() + attempt.maxWaitSeconds * 1000;
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), deadline + ANSWER_MS - Date.now());
  const signal = AbortSignal.any([attempt.whenGone(), late.signal]);
  async function send(renewNow: boolean): Promise<Outcome> {
    const { token } = (renewNow ? await liveSession(standing, true) : standing).state;
    const maxWaitSeconds = Math.max(0, deadline - Date.now()) / 1000;
    return gate(standing, token, { id: attempt.id, event, disk, maxWaitSeconds }, signal);
  }
  try {
    return await send(false).catch((error) => {
      // The same id gets the same answer, so one that was lost on the way is safe to ask for again.
      if (isRefusal(error) && hasCode(error.cause, "ECONNRESET")) return send(false);
      if (isRefusal(error) && error.code === "UNAUTHORIZED") return send(true);
      throw error;
    });
  } catch (error) {
    const unreachable = permit.gates.length > 0 ? UNREACHABLE_FOR_APPROVAL : UNREACHABLE_FOR_CHECK;
    if (!wasRefused(error)) return { effect: "deny", reason: unreachable };
    return {
      effect: "deny",
      reason: error.message.startsWith("Straza:") ? error.message : standingLost(error.message),
    };
  } finally {
    clearTimeout(timer);
  }
}
