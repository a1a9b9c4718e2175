import { type Command, Option } from "commander";
import { CONSOLE_ROLES, type ConsoleRole } from "@/lib/identity/console-roles";
import { USER_TYPES, type UserType } from "@/lib/policy/types";
import { readSecretFromStdin } from "../input";
import { type JsonOption, print, printList } from "../output";
import { collect } from "../run";
import { connect } from "./connect";

interface CreateOptions {
  role?: string[];
  console?: ConsoleRole;
  email?: string;
  passwordStdin?: boolean;
  type?: UserType;
  sponsor?: string;
  autonomous?: boolean;
  swarm?: string;
}

interface RoleOptions {
  role?: string[];
  console?: ConsoleRole | true;
}

async function create(name: string, options: CreateOptions, command: Command): Promise<void> {
  const account = await (await connect(command)).users.create({
    name,
    type: options.type,
    roles: options.role,
    consoleRole: options.console,
    email: options.email,
    sponsor: options.sponsor,
    swarmId: options.swarm,
    agencyMode: options.autonomous ? "autonomous" : undefined,
    password: options.passwordStdin ? await readSecretFromStdin() : undefined,
  });
  print(`Created ${account.name}.`);
}

function addRoleCommand(users: Command, verb: "grant" | "revoke", consoleOption: Option): void {
  users
    .command(`${verb} <name> [roles...]`)
    .description(`${verb} roles, or a console role`)
    .option("--role <role>", "a role; may be repeated", collect)
    .addOption(consoleOption)
    .action(async (name: string, listed: string[], options: RoleOptions, command: Command) => {
      const roles = [...listed, ...(options.role ?? [])];
      if (roles.length === 0 && !options.console) command.error(`Name a role to ${verb}, or use --console.`);
      const consoleRole =
        options.console && (verb === "revoke" || options.console === true ? null : options.console);
      const account = await (await connect(command)).users.change({ name, [verb]: roles, consoleRole });
      print(
        `${account.name} has the roles [${account.roles.join(", ")}] and the console role ${account.consoleRole ?? "none"}.`,
      );
    });
}

export function addUserCommands(program: Command): void {
  const users = program.command("users").description("people, agents and their roles");
  const consoleRole = (): Option => new Option("--console <role>", "a console role").choices(CONSOLE_ROLES);

  users
    .command("list")
    .description("list users")
    .option("--json", "print JSON")
    .action(async (options: JsonOption, command: Command) => {
      printList(options, await (await connect(command)).users.list(), {
        NAME: (user) => user.name,
        TYPE: (user) => user.type,
        ROLES: (user) => user.roles,
        CONSOLE: (user) => user.consoleRole,
        SPONSOR: (user) => user.sponsor,
        STATE: (user) => (user.disabled ? "disabled" : "active"),
      });
    });

  users
    .command("create <name>")
    .description("create a person, an agent or a service")
    .option("--role <role>", "a role; may be repeated", collect)
    .addOption(consoleRole())
    .option("--email <address>", "where approval requests are sent")
    .option("--password-stdin", "read the new user's password from standard input")
    .addOption(new Option("--type <type>", "human by default").choices(USER_TYPES))
    .option("--sponsor <name>", "the person who answers for this user")
    .option("--autonomous", "no person watches its sessions")
    .option("--swarm <id>", "the fleet that it belongs to")
    .action(create);

  for (const verb of ["disable", "enable"]) {
    users
      .command(`${verb} <name>`)
      .description(`${verb} a user, with their sessions and tokens`)
      .action(async (name: string, _options, command: Command) => {
        const account = await (await connect(command)).users.change({ name, disabled: verb === "disable" });
        print(`${account.name} is ${verb}d.`);
      });
  }
  addRoleCommand(users, "grant", consoleRole());
  addRoleCommand(users, "revoke", new Option("--console [role]", "take the console role away"));
}
