import { Argument, type Command } from "commander";
import { HARNESS_NAMES } from "@/lib/harness/harness";

const harnessArgument = (): Argument =>
  new Argument("<harness>", "whose settings to change").choices(HARNESS_NAMES);

const ROOT_HELP = "with --managed: work under this directory instead of /, as for an image";

export function addInstallCommands(program: Command): void {
  program
    .command("setup")
    .description("govern this laptop's agents: enrol, install, keep their MCP servers working, and check")
    .option("--server <url>", "the server; by default the one enrolled with, or the one on this machine")
    .option("--user <name>", "sign in with this user's password instead of in the browser")
    .option("--password-stdin", "read the password from standard input")
    .option("-y, --yes", "ask no questions")
    .action(async (options) => (await import("./setup")).setUp(options));

  program
    .command("status")
    .description("show the enrolment, policy, daemon, hooks and sessions; works offline")
    .option("--json", "print JSON")
    .action(async (options) => (await import("./status")).printStatus(options));

  program
    .command("doctor")
    .description("test each installed hook end to end, and name the fix for each fault")
    .option("--json", "print JSON")
    .action(async (options) => void (await (await import("./doctor")).runDoctor(options)));

  program
    .command("install")
    .description("add the hooks and the gateway to a harness's settings")
    .addArgument(harnessArgument())
    .option("--managed", "write the system's settings, which users cannot change")
    .option("--server <url>", "with --managed: the server to pin, with its key")
    .option("--root <directory>", ROOT_HELP)
    .action(async (harness, options) => (await import("./installing")).installHarness(harness, options));

  program
    .command("uninstall")
    .description("take the hooks and the gateway out of a harness's settings")
    .addArgument(harnessArgument())
    .option("--managed", "from the system's settings")
    .option("--server <url>", "accepted as for install, and not needed")
    .option("--root <directory>", ROOT_HELP)
    .action(async (harness, options) => (await import("./installing")).uninstallHarness(harness, options));
}
