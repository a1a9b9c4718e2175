import { setTimeout as sleep } from "node:timers/promises";
import { type Command, Option } from "commander";
import type { ApiClient } from "@/lib/api/router";
import { RESOLUTIONS, type Resolution, SHOWN_STATES } from "@/lib/flows/states";
import { type JsonOption, print, printFields, printJson, printList } from "../output";
import { collectPairs } from "../pairs";
import { connect } from "./connect";

type Execution = Awaited<ReturnType<ApiClient["flows"]["get"]>>;
type Filters = JsonOption & Parameters<ApiClient["flows"]["executions"]>[0];
type StartOptions = JsonOption & { input?: [string, string][]; wait?: boolean };

const POLL_MS = 500;

function printExecution(options: JsonOption, execution: Execution): void {
  const { id, flow, user, state, startedAt, endedAt } = execution;
  printFields(options, execution, {
    ID: id,
    Flow: flow,
    User: user,
    State: state,
    Started: startedAt,
    Ended: endedAt,
  });
  if (options.json) return;
  console.log();
  printList(options, execution.steps, {
    STEP: (step) => step.call ?? "approval",
    STATE: (step) => step.state.replace("_", " "),
    REF: (step) => step.ref,
    NOTE: (step) => (step.message ?? step.result)?.slice(0, 200),
  });
}

/** Follows an execution until it ends or needs a person's word. Anything but success exits 1. */
async function follow(api: ApiClient, id: string, options: JsonOption): Promise<void> {
  let execution = await api.flows.get({ id });
  while (execution.state === "running" || execution.state === "waiting") {
    await sleep(POLL_MS);
    execution = await api.flows.get({ id });
  }
  printExecution(options, execution);
  if (execution.state !== "succeeded") process.exitCode = 1;
}

export function addFlowCommands(program: Command): void {
  const flows = program.command("flows").description("tool calls in order, with approvals between them");

  flows
    .command("list")
    .description("list the flows")
    .option("--json", "print JSON")
    .action(async (options: JsonOption, command: Command) => {
      printList(options, await (await connect(command)).flows.list(), {
        NAME: (flow) => flow.name,
        INPUTS: (flow) => flow.inputs.map(({ name }) => name),
        STEPS: (flow) => flow.steps,
      });
    });

  flows
    .command("start <name>")
    .alias("run")
    .description("start a flow as yourself, and print the execution's id")
    .option("-i, --input <name=value>", "an input; may be given several times", collectPairs)
    .option("--wait", "wait for its end, and exit 1 unless it succeeds")
    .option("--json", "print JSON")
    .action(async (name: string, options: StartOptions, command: Command) => {
      const inputs = Object.fromEntries(options.input ?? []);
      const started = await (await connect(command)).flows.start({ name, inputs });
      // A confirmation lasts a minute, so the wait goes by the stored login.
      if (options.wait) await follow(await connect(command), started.id, options);
      else if (options.json) printJson(started);
      else print(started.id);
    });

  flows
    .command("executions")
    .description("list the latest executions")
    .option("--flow <name>", "only this flow's")
    .addOption(new Option("--state <state>", "only those in this state").choices(SHOWN_STATES))
    .option("--json", "print JSON")
    .action(async (options: Filters, command: Command) => {
      printList(options, (await (await connect(command)).flows.executions(options)).items, {
        ID: (execution) => execution.id,
        FLOW: (execution) => execution.flow,
        USER: (execution) => execution.user,
        STATE: (execution) => execution.state,
        STEP: (execution) => `${execution.position + 1} of ${execution.stepCount}`,
        STARTED: (execution) => execution.startedAt,
      });
    });

  flows
    .command("show <id>")
    .description("show an execution step by step")
    .option("--wait", "wait for its end, and exit 1 unless it succeeds")
    .option("--json", "print JSON")
    .action(async (id: string, options: JsonOption & { wait?: boolean }, command: Command) => {
      const api = await connect(command);
      if (options.wait) await follow(api, id, options);
      else printExecution(options, await api.flows.get({ id }));
    });

  flows
    .command("cancel <id>")
    .description("end an execution, and withdraw its approval request")
    .action(async (id: string, _options, command: Command) => {
      await (await connect(command)).flows.cancel({ id });
      print(`Cancelled ${id}.`);
    });

  flows
    .command("resolve <id>")
    .description("go on after a call whose outcome is unknown")
    .addOption(
      new Option("--with <resolution>", "retry makes the call again; skip goes on without it")
        .choices(RESOLUTIONS)
        .makeOptionMandatory(),
    )
    .action(async (id: string, options: { with: Resolution }, command: Command) => {
      await (await connect(command)).flows.resolve({ id, resolution: options.with });
      print(`${id} goes on.`);
    });
}
