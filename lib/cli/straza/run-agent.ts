import { messageOf, Refusal } from "@/lib/base/errors";
import { formatAmount, formatDollars } from "@/lib/budgets/amounts";
import type { Run } from "@/lib/budgets/history";
import { runChild } from "./child";
import { launchFor, programName } from "./run-launch";
import { say, withSession } from "./session-api";

export interface RunOptions {
  budget?: number;
  onExceed?: "block" | "approval";
  provider?: string[];
}

const RENEW_MS = 240_000;
const HARNESSES = new Map([
  ["claude", "claude-code"],
  ["codex", "codex"],
]);

function summaryOf({ calls, usd, allowed, tokens, unpriced }: Run): string {
  if (calls === 0) return "no model call of this run came through the server, so nothing was metered.";
  const limit = allowed === null ? "" : ` of ${formatDollars(allowed)}`;
  const count = `${calls} model ${calls === 1 ? "call" : "calls"}${unpriced ? `, ${unpriced} without a price` : ""}`;
  return `this run spent ${formatDollars(usd)}${limit} (${formatAmount(tokens, "tokens")} in ${count}).`;
}

function refuseUnmetered(program: string, { budget, onExceed }: RunOptions): void {
  if (process.env.STRAZA_RUN) {
    throw new Refusal(
      "CONFLICT",
      "This is already inside a run, whose budget stands. Run the program without straza run.",
    );
  }
  if (onExceed && budget === undefined)
    throw new Refusal("BAD_REQUEST", "--on-exceed needs a limit. Add --budget.");
  if (programName(program) === "gemini") {
    throw new Refusal(
      "BAD_REQUEST",
      "Gemini's API is not proxied, so its calls cannot be metered. Run it without straza run.",
    );
  }
}

/** Runs an agent with a key of its own for model calls, and returns its exit code. */
export async function runAgent(program: string, args: string[], options: RunOptions): Promise<number> {
  refuseUnmetered(program, options);
  const { budget: usd, onExceed, provider: providers } = options;
  const name = programName(program);
  return withSession(HARNESSES.get(name) ?? "run", async (call, server) => {
    const access = await call((api) => api.budgets.startRun({ program: name, usd, onExceed, providers }));
    // A key lasts a day, so a renewal that fails is made good by a later one.
    const renewal = setInterval(() => call((api) => api.budgets.renewRun()).catch(() => {}), RENEW_MS);
    const launch = launchFor(program, args, server, access, process.env);
    const code = await runChild([program, ...launch.args], launch.env);
    clearInterval(renewal);
    try {
      say(summaryOf(await call((api) => api.budgets.endRun())));
    } catch (error) {
      say(`the run could not be ended, so its key works for up to a day. ${messageOf(error)}`);
    }
    return code;
  });
}
