import * as tools from "@/lib/answers/approval-tools";
import * as approvals from "@/lib/answers/approvals";
import * as denials from "@/lib/answers/denials";
import * as gateway from "@/lib/answers/gateway";
import * as session from "@/lib/answers/session";
import { LIMITS } from "@/lib/base/limits";
import { HARNESSES } from "@/lib/harness/payload";
import { code, page, table } from "./markdown";

const [REF, CAUSE, SERVER] = ["<ref>", "<cause>", "<server>"];
const subject = { user: "alice", roles: ["dev"], attestation: "advisory" } as const;
const governance = { subject, server: "<url>", snapshot: "<id>" };
const toApprover = { publicUrl: "<url>", signedByRequester: false, canAwait: true };
const told = { roles: ["<role>"], approvers: [] };
const refused = { ref: REF, by: "<name>", reason: "<words>" };

/** For each heading: when an answer is given, and the answer. */
const ANSWERS: Record<string, Record<string, string>> = {
  "A session starts": {
    "The banner": session.banner(governance, undefined),
    "The banner of a recorded session": session.banner(governance, "redact"),
    "The line for the person, in Claude Code and Codex": session.lineForPerson(governance, undefined),
    "The check-in fails": session.checkInFailed(CAUSE),
  },
  "Policy denies": {
    "A rule with a `reason`": "<the reason, word for word>",
    "A rule without one": denials.blockedByRule("<set>", "<rule>"),
    "A hook sees an MCP tool that nothing grants": denials.noAccessToMcpTool(SERVER, "<tool>"),
    "No rule allows a local tool, where the default is deny": denials.notPermittedByDefault("<tool>"),
    "A rule's `require` fails": denials.requirementNotMet("<set>", "<rule>", "<requirement>"),
    "The classifier refuses": denials.classifierRefused("<signal>"),
    "An autonomous session meets a confirmation": denials.nobodyToConfirm("<set>", "<rule>"),
    "A shell line cannot be parsed": denials.unreadableCommand(CAUSE),
    "One call falls under different approval rules": session.GATED_IN_PARTS,
  },
  "A hook cannot decide": {
    "No session": session.NO_SESSION,
    "The daemon dropped the session": session.sessionRevoked("<reason>"),
    "The offline grace is over": session.graceExhausted(1000, 900),
    "The server refuses to renew": session.renewalRefused(CAUSE),
    "Newer policy cannot be fetched": session.policyOutOfDate(CAUSE),
    "The snapshot was tampered with": session.snapshotRefused(CAUSE),
    "The snapshot's format is unknown": session.UPGRADE_NEEDED,
    "The clock went backwards": session.CLOCK_WENT_BACK,
    "A gated call, with the server out of reach": session.UNREACHABLE_FOR_APPROVAL,
    "A `serverCheck`, with the server out of reach": session.UNREACHABLE_FOR_CHECK,
    "The disk or the spool is full": session.cannotAudit(CAUSE),
    "The payload is malformed": session.badPayload(CAUSE),
    "Anything else": session.hookFailed(CAUSE),
  },
  "A call needs a person": {
    "A hook does not wait": approvals.approvalRequested(REF, told, toApprover),
    "The same, where the await tool is not allowed": approvals.approvalRequested(REF, told, {
      ...toApprover,
      canAwait: false,
    }),
    "The requester confirms": approvals.confirmationNeeded(REF, { ...toApprover, signedByRequester: true }),
    "The wait ends before the window": approvals.approvalPending(REF, 297, toApprover),
    "A person denies a waiting call": approvals.approvalDenied(refused),
    "The window ends": approvals.approvalExpired(REF, 90),
    "Another call used the approval": approvals.approvalSpent(REF),
    "A ticket is pending": approvals.ticketPending(REF, 86_400, toApprover),
    "A ticket was denied": approvals.ticketDenied(refused, new Date("2030-01-01")),
    "Nobody can be asked": approvals.unroutable(CAUSE),
    "The database is out of reach": approvals.DATABASE_OUT_OF_REACH,
    "Too many calls wait": approvals.tooManyWaiting(LIMITS.waitingCallsPerSession),
    "Too many requests are pending": approvals.tooManyPending("<user>", LIMITS.pendingRequestsPerUser),
  },
  "The approval tools refuse": {
    "The call is allowed already": tools.NO_APPROVAL_NEEDED,
    "A hold gates it": tools.GATED_BY_HOLD,
    "Policy denies it": tools.wouldBeDenied("<reason>"),
    "It is not a concrete call": tools.CONCRETE_CALL_REQUIRED,
    "Its arguments are missing": tools.ARGUMENTS_REQUIRED,
    "The reference is someone else's": tools.noSuchApproval(REF),
  },
  "The gateway": {
    "A tool is hidden or missing (a JSON-RPC error)": gateway.unknownTool("<name>"),
    "The rate limit is used up": gateway.rateLimited(SERVER, 20),
    "Too many tasks are unfinished (a JSON-RPC error)": gateway.tooManyTasks(LIMITS.unfinishedTasksPerUser),
    "The MCP server is down": gateway.serverUnavailable(SERVER, CAUSE),
    "It broke off during the call": gateway.outcomeUnknown(SERVER, CAUSE),
    "It changed while the call was held": gateway.changedWhileHeld(SERVER),
    "The call cannot be audited": gateway.couldNotAudit(),
  },
};

export function answersPage(): string {
  const formats = Object.values(HARNESSES).map((harness) => {
    const { code: exit, stdout, stderr } = harness.deny("<reason>", "tool.pre");
    return [harness.name, stdout ? code(JSON.stringify(stdout)) : "", stderr ? code(stderr) : "", `${exit}`];
  });
  return page("What the agent reads", [
    "An allowed call reads nothing. Any other gets one of these sentences: from the gateway as a tool result with `isError`, and from a hook in its harness's format. Angle brackets and numbers vary.",
    table(["Harness", "stdout", "stderr", "Exit code"], formats),
    ...Object.entries(ANSWERS).flatMap(([heading, answers]) => [
      `## ${heading}`,
      table(
        ["When", "Answer"],
        Object.entries(answers).map(([when, answer]) => [when, code(answer)]),
      ),
    ]),
  ]);
}
