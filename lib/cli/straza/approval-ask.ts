import { setTimeout as sleep } from "node:timers/promises";
import type { ApiClient } from "@/lib/api/router";
import { hasCode, isRefusal, messageOf, Refusal } from "@/lib/base/errors";
import { type JsonOption, print, printJson } from "../output";
import { type SessionCall, say, withSession } from "./session-api";

type Answer = Awaited<ReturnType<ApiClient["flows"]["ask"]>>;

export interface AskOptions extends JsonOption {
  title: string;
  approvers?: string;
  wait?: number;
  fact?: [string, string][];
}

const RETRY_MS = 1000;
/** How long past the request's end the server may stay out of reach before the step fails. */
const GRACE_MS = 30_000;
const FINAL = ["UNAUTHORIZED", "FORBIDDEN", "NOT_FOUND", "BAD_REQUEST"];

/** The request is a row on the server, so the wait goes on through a restart or a broken connection. */
async function awaitDecision(call: SessionCall, asked: Answer, signal: AbortSignal): Promise<Answer> {
  const { ref, expiresAt } = asked;
  let outage = false;
  while (!signal.aborted) {
    try {
      const answer = await call((api) => api.flows.awaitAnswer({ ref }, { signal }));
      if (answer.state !== "pending") return answer;
      outage = false;
    } catch (error) {
      if (signal.aborted) break;
      // In a long outage this machine refuses its own expired token, which is not the server's word.
      const final = FINAL.some((code) => hasCode(error, code)) && !(outage && isRefusal(error));
      if (final || Date.now() > expiresAt.getTime() + GRACE_MS) throw error;
      if (!outage) say(`still waiting. ${messageOf(error)}`);
      outage = true;
    }
    await sleep(RETRY_MS);
  }
  await call((api) => api.flows.withdraw({ ref }));
  throw new Refusal("CONFLICT", `Interrupted, so the request was withdrawn (ref ${ref}).`);
}

function verdictOf({ state, ref, decidedBy, reason }: Answer): string {
  if (state === "expired") return `The request expired or was withdrawn (ref ${ref})`;
  return `${state === "approved" ? "Approved" : "Denied"} by ${decidedBy} (ref ${ref})${reason ? `. Reason: ${reason}` : ""}`;
}

/** Asks, prints the answer, and returns whether it was an approval. */
export async function askPerson({
  title,
  approvers,
  wait: waitSeconds,
  fact = [],
  json,
}: AskOptions): Promise<boolean> {
  // An unset variable in a pipeline must not widen the approvers to every editor.
  if (approvers !== undefined && !/[^\s,]/.test(approvers)) {
    throw new Refusal(
      "BAD_REQUEST",
      "--approvers is empty. Name who decides, or leave it out to ask the editors.",
    );
  }
  const answer = await withSession("pipeline", async (call) => {
    const facts = fact.map(([label, value]) => ({ label, value }));
    const asked = await call((api) => api.flows.ask({ title, approvers, waitSeconds, facts }));
    const interrupted = new AbortController();
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => interrupted.abort());
    say(`waiting for a decision at ${asked.url}`);
    return awaitDecision(call, asked, interrupted.signal);
  });
  if (json) printJson(answer);
  else print(verdictOf(answer));
  return answer.state === "approved";
}
