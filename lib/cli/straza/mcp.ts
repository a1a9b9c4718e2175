import type { Command } from "commander";

export function addMcpCommand(program: Command): void {
  program
    .command("mcp [server]")
    .description("serve the gateway over stdio: all servers, or one under its own tool names")
    .option("--harness <name>", "the harness that starts it, for policy and the audit")
    .action(async (server: string | undefined, { harness }: { harness?: string }) =>
      (await import("@/lib/machine/bridge/stdio")).serveStdio(harness, server),
    );
}
