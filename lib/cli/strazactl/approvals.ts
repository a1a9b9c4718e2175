import { type Command, Option } from "commander";
import { STAGES, type Stage, VERDICTS } from "@/lib/approvals/model";
import type { CallView, InboxItem, RequestDetail } from "@/lib/approvals/shapes";
import type { Part } from "@/lib/approvals/shown";
import { ARGUMENTS_ABSENT, CAVEAT_TEXT, whoDecides } from "@/lib/approvals/wording";
import { allPages } from "@/lib/base/each-page";
import { cellText, type JsonOption, print, printFields, printJson, printList } from "../output";
import { connect } from "./connect";

interface ListOptions extends JsonOption {
  state?: Stage;
  user?: string;
  waiting?: boolean;
}

/** The status tool's fields, with enough beside them to tell requests apart. */
function asJson({ status, kind, user, target, rule, summary }: InboxItem): object {
  return { ...status, kind, user, target, rule, summary };
}

/** The margin keeps an agent's lines from passing for the command's own. */
function printBlock(label: string, text: string): void {
  print(`\n${cellText(label)}\n${text.replace(/^|(?<=\n)/g, "  | ")}`);
}

function printPart(part: Part): void {
  if (part.type === "edit") {
    printBlock("Replaces", part.before);
    printBlock("With", part.after);
  } else if (part.type === "argument") printBlock(`Argument ${part.name}`, part.text);
  else printBlock(part.type === "command" ? "Command" : "Patch", part.text);
}

function printRequest(request: RequestDetail, view: CallView): void {
  const call = "call" in view ? view.call : undefined;
  const fields = {
    Ref: request.ref,
    State: request.stage,
    Title: request.title,
    Target: request.target,
    Paths: call?.paths.join(", "),
    "Real paths": call?.realPaths.join(", "),
    Directory: call?.directory,
    User: request.user,
    Sponsor: request.sponsor,
    Agent: request.harness,
    Session: request.session,
    Rule: request.pools.flatMap((pool) => pool.rule ?? []).join(", "),
    "Who decides": request.pools.map((pool) => whoDecides(pool, request)).join("; and "),
    Expires: request.expiresAt,
    Decisions: request.votes.map(({ user, verdict }) => `${user}: ${verdict}`).join(", "),
    Reason: request.status.reason,
  };
  printFields({}, request, Object.fromEntries(Object.entries(fields).filter(([, value]) => value)));
  for (const { label, value } of request.facts) printBlock(label, value);
  call?.parts.forEach(printPart);
  if (call?.agentReason) printBlock("The agent's own reason (unchecked)", call.agentReason);
  for (const caveat of request.caveats) print(`\n${CAVEAT_TEXT[caveat]}`);
  if (view.state in ARGUMENTS_ABSENT) print(`\n${ARGUMENTS_ABSENT[view.state]}`);
}

export function addApprovalCommands(program: Command): void {
  const approvals = program.command("approvals").description("requests that wait for a person");

  approvals
    .command("list")
    .description("list requests, newest first")
    .addOption(new Option("--state <state>", "only those in this state").choices(STAGES))
    .option("--user <name>", "only this user's")
    .option("--waiting", "only those that you may decide now")
    .option("--json", "print JSON")
    .action(async (options: ListOptions, command: Command) => {
      const api = await connect(command);
      const filter = {
        stage: options.state,
        user: options.user,
        scope: options.waiting ? "waiting" : "all",
      } as const;
      const requests = await allPages((cursor) => api.approvals.list({ ...filter, cursor, limit: 500 }));
      if (options.json) return printJson(requests.map(asJson));
      printList(options, requests, {
        REF: (request) => request.ref,
        STATE: (request) => request.stage,
        USER: (request) => request.user,
        TARGET: (request) => request.target,
        EXPIRES: (request) => request.expiresAt,
        SUMMARY: (request) => request.summary,
      });
    });

  approvals
    .command("show <ref>")
    .description("show a request and the whole of its call")
    .option("--json", "print JSON")
    .action(async (ref: string, options: JsonOption, command: Command) => {
      const api = await connect(command);
      const request = await api.approvals.get({ ref });
      const view = await api.approvals.call({ ref });
      if (options.json) printJson({ ...asJson(request), facts: request.facts, arguments: view });
      else printRequest(request, view);
    });

  for (const verdict of VERDICTS) {
    approvals
      .command(`${verdict} <ref>`)
      .description(`${verdict} a request`)
      .option("--reason <text>", "words for the agent, 500 characters at most")
      .option("--json", "print JSON")
      .action(async (ref: string, options: JsonOption & { reason?: string }, command: Command) => {
        const decided = await (await connect(command)).approvals.decide({
          ref,
          verdict,
          reason: options.reason,
        });
        if (options.json) printJson(decided);
        else if (decided.state === "pending")
          print(`Recorded. ${ref} needs ${decided.approvals_needed} more.`);
        else print(`${verdict === "approve" ? "Approved" : "Denied"} ${ref}.`);
      });
  }

  approvals
    .command("withdraw <ref>")
    .description("withdraw a request, or an approval that has not been used")
    .action(async (ref: string, _options, command: Command) => {
      await (await connect(command)).approvals.withdraw({ ref });
      print(`Withdrew ${ref}.`);
    });
}
