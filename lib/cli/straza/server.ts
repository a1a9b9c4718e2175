import { type Command, Option } from "commander";
import type * as ServerCommands from "@/lib/server/commands";
import type { DirectRoutes } from "@/lib/server/router";
import type { Flags } from "@/lib/settings/load";
import { askSecret, readSecretFromStdin } from "../input";
import { print } from "../output";

/** The server is a large bundle of its own, which only these commands load. */
export type LoadServer = () => Promise<typeof ServerCommands & { directRoutes: DirectRoutes }>;

interface ResetOptions {
  passwordStdin?: boolean;
  admin?: boolean;
  keepAccess?: boolean;
}

function withDataOptions(command: Command): Command {
  return command
    .option("--data-dir <dir>", "where the key file and SQLite live (default: $STRAZA_HOME/server)")
    .option("--database-url <url>", "use this PostgreSQL database instead of SQLite")
    .option("--key-file <file>", "the master key (default: master.key in the data directory)")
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

  withDataOptions(program.command("backup <file>"))
    .description("write the database to a file, while the server runs")
    .action(async (file: string, flags: Flags) => {
      await (await load()).backUpTo(flags, file);
      print(
        `Wrote ${file}. Restoring it needs the master key, which is not in it: keep a copy of that elsewhere.`,
      );
    });

  withDataOptions(program.command("restore <file>"))
    .description("fill an empty database, SQLite or PostgreSQL, from a backup")
    .action(async (file: string, flags: Flags) => {
      await (await load()).restoreFrom(flags, file);
      print("Restored. The next start ends the sessions and open approvals that the backup held.");
    });

  withDataOptions(program.command("reset-password <name>"))
    .description("give a person a new password and enable them, from the server's own machine")
    .option("--password-stdin", "read the password from standard input")
    .option("--admin", "also make them an admin")
    .option(
      "--keep-access",
      "keep the machines, devices and tokens that they added, as nobody else had the old password",
    )
    .action(async (name: string, { passwordStdin, admin, keepAccess, ...flags }: Flags & ResetOptions) => {
      const password = await (passwordStdin ? readSecretFromStdin() : askSecret(`New password for ${name}`));
      const account = await (await load()).resetPasswordOf(flags, name, password, { admin, keepAccess });
      print(`${account.name} has a new password, and is signed out everywhere.`);
      if (!keepAccess)
        print("Any machine, device or token that they added with their old sign-in is revoked.");
    });

  withDataOptions(program.command("rotate-master-key"))
    .description("put the stored keys and secrets under a new master key")
    .action(async (flags: Flags) => print(await (await load()).rotateKey(flags)));
}
