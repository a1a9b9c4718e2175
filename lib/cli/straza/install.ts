import { Argument, type Command } from "commander";
import { HARNESS_NAMES } from "@/lib/harness/harness";

const harnessArgument = (): Argument =>
  new Argument("<harness>", "whose settings to change").choices(HARNESS_NAMES);

const ROOT_HELP = "with --managed: work under this directory instead of /, as for an image";

export function addInstallCommands(program: Command): void {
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
