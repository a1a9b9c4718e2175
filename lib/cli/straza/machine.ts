import { setTimeout as sleep } from "node:timers/promises";
import { Argument, type Command, Option } from "commander";
import { stateDirectory } from "@/lib/base/state-directory";
import { HARNESS_NAMES } from "@/lib/harness/harness";
import { HELPER_MS } from "@/lib/machine/background";
import { forgetEndedCalls } from "@/lib/machine/kept-calls";
import { requireMachine } from "@/lib/machine/machine";
import { flush } from "@/lib/machine/spool/upload";
import { print } from "../output";

async function flushSpool({ linger }: { linger?: boolean }): Promise<void> {
  const machine = requireMachine();
  const { sent, missing } = await flush(machine);
  await forgetEndedCalls(machine);
  print(`Uploaded ${sent} audit ${sent === 1 ? "record" : "records"}.`);
  if (missing > 0)
    print(`${missing} of this machine's records were lost before they were uploaded. The audit says so.`);
  // A hook that finds an uploader just started leaves its record to that one.
  for (let waited = 0; linger && waited <= HELPER_MS; waited += 500)
    await sleep(500).then(() => flush(machine));
}

async function daemon(action?: "stop"): Promise<void> {
  if (action) {
    const stopped = await (await import("@/lib/machine/daemon/socket")).askDaemon(stateDirectory(), "stop");
    return print(stopped ? "Stopped the daemon." : "No daemon is running.");
  }
  await (await import("@/lib/machine/daemon/daemon")).runDaemon();
  print("A daemon is running already.");
}

export function addMachineCommands(program: Command): void {
  program
    .command("enroll")
    .description("register this machine, and pin the server's key")
    .requiredOption("--server <url>", "the server")
    .option("--token <token>", "a one-use enroll token, instead of confirming a code in the browser")
    .action(async ({ server, token }: { server: string; token?: string }) => {
      const enrolment = await (await import("./enroll")).enrolMachine(server, token);
      print(`Enrolled with ${enrolment.server} as ${enrolment.user}, and pinned its key ${enrolment.key}.`);
      print(`Next, run: straza install ${HARNESS_NAMES.join("|")}`);
    });

  // Listed for its help. bin/straza.ts hands the command to its own bundle before this one loads.
  program
    .command("hook")
    .description("answer one hook call, with the payload on standard input")
    .addOption(new Option("--harness <name>", "who is calling").choices(HARNESS_NAMES).makeOptionMandatory());

  program
    .command("daemon")
    .description("serve hooks from memory; a session starts it, and it exits when idle")
    .addArgument(new Argument("[action]", "stop it instead").choices(["stop"]))
    .action(daemon);

  program
    .command("flush")
    .description("upload the audit records that wait on this machine")
    .addOption(new Option("--linger").hideHelp())
    .action(flushSpool);

  program
    .command("exec <command...>")
    .usage("-- <command...>")
    .description("run one governed command; a deny exits 2")
    .action(async (argv: string[]) => process.exit(await (await import("./exec")).execGoverned(argv)));
}
