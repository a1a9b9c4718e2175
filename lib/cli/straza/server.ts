import { type Command, Option } from "commander";
import type * as ServerCommands from "@/lib/server/commands";
import type { DirectRoutes } from "@/lib/server/router";
import type { Flags } from "@/lib/settings/load";

/** The server is a large bundle of its own, which only these commands load. */
export type LoadServer = () => Promise<typeof ServerCommands & { directRoutes: DirectRoutes }>;

function withDataOptions(command: Command): Command {
  return command
    .option("--data-dir <dir>", "where the key file and SQLite live (default: $STRAZA_HOME/server)")
    .option("--database-url <url>", "use this PostgreSQL database instead of SQLite")
    .option("--config <file>", "the settings file (default: straza.yaml here or in the data directory)");
}

export function addServerCommands(program: Command, load: LoadServer): void {
  withDataOptions(program.command("serve"))
    .description("migrate the database, then serve the console, the gateway and the API")
    .option("--listen <host:port>", "the address to serve on (default: 127.0.0.1:8420)")
    .addOption(new Option("--profile <profile>", "a set of defaults").choices(["standalone", "enterprise"]))
    .addOption(new Option("--dev").hideHelp())
    .action(async ({ dev, ...flags }: Flags & { dev?: boolean }) => {
      const server = await load();
      await server.serveUntilStopped(flags, server.directRoutes, dev);
    });
}
