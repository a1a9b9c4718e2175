import { type Command, Option } from "commander";
import { allPages } from "@/lib/base/each-page";
import type { SessionFilter } from "@/lib/reports/sessions";
import { cellText, type JsonOption, print, printFields, printJson, printList } from "../output";
import { connect } from "./connect";

async function list({ json, ...filter }: JsonOption & SessionFilter, command: Command): Promise<void> {
  const { items } = await (await connect(command)).sessions.list(filter);
  printList({ json }, items, {
    ID: (session) => session.id,
    USER: (session) => session.user,
    STATE: (session) => session.state,
    HARNESS: (session) => session.harness,
    MACHINE: (session) => session.machineName,
    "LAST SEEN": (session) => session.lastSeenAt,
  });
}

async function show(id: string, options: JsonOption, command: Command): Promise<void> {
  const session = await (await connect(command)).sessions.get({ id });
  printFields(options, session, {
    User: session.user,
    State: session.revokedReason ? `revoked (${session.revokedReason})` : session.state,
    Harness: session.harness,
    Attestation: session.attestation,
    Machine: session.machineName,
    Workspace: session.workspace,
    Started: session.startedAt,
    "Last seen": session.lastSeenAt,
    "Recorded turns": session.turns,
  });
}

async function transcript(id: string, options: JsonOption, command: Command): Promise<void> {
  const api = await connect(command);
  await api.sessions.get({ id });
  const turns = await allPages((cursor) => api.sessions.transcript({ id, cursor, limit: 200 }));
  if (options.json) return printJson(turns);
  // Indented, so that no text can pass for the start of another turn.
  const blocks = turns.map(
    ({ at, speaker, text }) => `${cellText(at)} ${speaker}\n${text.replace(/^/gm, "  ")}`,
  );
  print(blocks.join("\n\n") || "Nothing was recorded.");
}

function addMachineCommands(program: Command): void {
  const machines = program.command("machines").description("enrolled hosts");
  machines
    .command("list")
    .description("list machines")
    .option("--user <name>", "only this user's")
    .option("--json", "print JSON")
    .action(async (options: JsonOption & { user?: string }, command: Command) => {
      const api = await connect(command);
      printList(
        options,
        await allPages((cursor) => api.machines.list({ user: options.user, cursor, limit: 500 })),
        {
          ID: (machine) => machine.id,
          NAME: (machine) => machine.name,
          USER: (machine) => machine.user,
          PLATFORM: (machine) => machine.platform,
          STATE: (machine) => (machine.disabled ? "disabled" : "enabled"),
          "LAST SEEN": (machine) => machine.lastSeenAt,
          "RECORDS MISSING": (machine) => machine.recordsMissing,
        },
      );
    });
  for (const verb of ["disable", "enable"]) {
    machines
      .command(`${verb} <id>`)
      .description(`${verb} a machine, with its sessions`)
      .action(async (id: string, _options, command: Command) => {
        await (await connect(command)).machines.change({ id, disabled: verb === "disable" });
        print(`${id} is ${verb}d.`);
      });
  }
}

export function addSessionCommands(program: Command): void {
  const sessions = program.command("sessions").description("agents' sessions");
  sessions
    .command("list")
    .description("list the newest sessions")
    .option("--user <name>", "only this user's")
    .option("--machine <id>", "only this machine's")
    .addOption(
      new Option("--state <state>", "only those in this state").choices(["open", "ended", "revoked"]),
    )
    .option("--limit <count>", "how many (50, and 1000 at most)", Number)
    .option("--json", "print JSON")
    .action(list);
  sessions.command("show <id>").description("show one session").option("--json", "print JSON").action(show);
  sessions
    .command("transcript <id>")
    .description("print what was recorded; for admins, and audited")
    .option("--json", "print JSON")
    .action(transcript);
  sessions
    .command("revoke <id>")
    .description("deny every further call of a session")
    .option("--reason <text>", "what the agent is told")
    .action(async (id: string, { reason }: { reason?: string }, command: Command) => {
      await (await connect(command)).sessions.revoke({ id, reason });
      print(`Revoked ${id}.`);
    });
  addMachineCommands(program);
}
