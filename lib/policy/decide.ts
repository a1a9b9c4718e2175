import { evaluate } from "./evaluate";
import type { Policy } from "./load";
import { matchesSubject } from "./match/subject";
import type { Capture, Decision, Disk, PolicyEvent, Subject } from "./types";

/** Decides one event. It does no I/O but through `disk`, and never throws. */
export function decide(policy: Policy, subject: Subject, event: PolicyEvent, disk?: Disk): Decision {
  return evaluate(policy, subject, event, { disk }).decision;
}

/** False only when an MCP tool is denied whatever its arguments, so that a list can leave it out. */
export function mayCall(
  policy: Policy,
  subject: Subject,
  { app, toolName, granted }: { app: string; toolName: string; granted: boolean },
): boolean {
  const event: PolicyEvent = { kind: "tool.pre", tool: "mcp.call", app, toolName, granted };
  return evaluate(policy, subject, event, { anyArguments: true }).decision.effect === "allow";
}

/** How the subject's conversations are recorded. Masking wins when sets disagree. */
export function captureOf({ bundle }: Policy, subject: Subject): Capture {
  const modes = bundle.sets
    .filter(({ capture, match }) => capture && matchesSubject(match, subject))
    .map(({ capture }) => capture);
  return modes.includes("redact") ? "redact" : modes[0];
}

/** The longest that any rule holds a call in a hook, which a harness's timeout has to allow for. */
export function longestWaitSeconds({ bundle }: Policy): number {
  return bundle.longestWaitSeconds;
}
