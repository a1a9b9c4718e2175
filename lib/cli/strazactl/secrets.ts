import type { Command } from "commander";
import { askSecret, readSecretFromStdin } from "../input";
import { type JsonOption, print, printList } from "../output";
import { connect } from "./connect";
import { warn } from "./publishing";

interface OwnerOptions {
  app?: string;
  user?: string;
}

/** A bare name is an App's. */
const asHolder = (name: string): string => (name.includes("/") ? name : `App/${name}`);

function withOwnerOptions(command: Command): Command {
  return command
    .option("--app <name>", "your own secret for this App, instead of a shared one")
    .option("--user <name>", "with --app: that of an agent which you sponsor")
    .hook("preAction", () => {
      const { app, user } = command.opts<OwnerOptions>();
      if (user && !app) command.error("--user needs --app, as a user's secret belongs to one App.");
    });
}

function printPlaced(
  name: string,
  { holder, warnings }: { holder: string | null; warnings: string[] },
): void {
  for (const warning of warnings) warn(warning);
  print(`The secret ${name} belongs to ${holder ?? "the first App or ModelProvider that asks for it"}.`);
}

export function addSecretCommands(program: Command): void {
  const secrets = program.command("secrets").description("credentials for MCP servers and model providers");

  secrets
    .command("list")
    .description("list shared secrets, and those that a document waits for")
    .option("--json", "print JSON")
    .action(async (options: JsonOption, command: Command) => {
      printList(options, await (await connect(command)).secrets.list(), {
        NAME: (secret) => secret.name,
        STATE: (secret) => secret.state,
        "WANTED BY": (secret) => secret.wantedBy,
        "BELONGS TO": (secret) => secret.belongsTo,
        CHANGED: (secret) => secret.updatedAt,
      });
    });

  secrets
    .command("mine")
    .description("list your own secrets and your agents', and those that an App waits for")
    .option("--json", "print JSON")
    .action(async (options: JsonOption, command: Command) => {
      printList(options, await (await connect(command)).secrets.mine(), {
        NAME: (secret) => secret.name,
        APP: (secret) => secret.app,
        USER: (secret) => secret.user,
        STATE: (secret) => secret.state,
        "SENT TO": (secret) => secret.target,
      });
    });

  withOwnerOptions(secrets.command("set <name>"))
    .description("set a secret, from a prompt or from standard input")
    .option("--to <holder>", "App/NAME or ModelProvider/NAME, if several ask for it", asHolder)
    .action(async (name: string, { app, user, to }: OwnerOptions & { to?: string }, command: Command) => {
      const api = await connect(command);
      const value = await (process.stdin.isTTY ? askSecret(`Value of ${name}`) : readSecretFromStdin());
      if (!app) return printPlaced(name, await api.secrets.set({ name, value, holder: to }));
      await api.secrets.setMine({ app, name, user, value });
      print(`Set ${user ? `${user}'s` : "your"} secret ${name} for ${app}.`);
    });

  secrets
    .command("bind <name>")
    .description("release a withheld secret to its holder's new command or URL, or move it to another")
    .option("--to <holder>", "App/NAME or ModelProvider/NAME", asHolder)
    .action(async (name: string, { to }: { to?: string }, command: Command) => {
      printPlaced(name, await (await connect(command)).secrets.release({ name, holder: to }));
    });

  withOwnerOptions(secrets.command("remove <name>"))
    .description("remove a secret, and end the servers that were started with it")
    .action(async (name: string, { app, user }: OwnerOptions, command: Command) => {
      const { secrets } = await connect(command);
      await (app ? secrets.removeMine({ app, name, user }) : secrets.remove({ name }));
      print(`Removed ${name}.`);
    });
}
