import { type Command, Option } from "commander";
import { allPages } from "@/lib/base/each-page";
import { CONSOLE_ROLES, type ConsoleRole } from "@/lib/identity/console-roles";
import { USER_TYPES, type UserType } from "@/lib/policy/types";
import { readSecretFromStdin } from "../input";
import { type JsonOption, print, printFields, printList } from "../output";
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

interface ChangeOptions {
  email?: string;
  sponsor?: string;
  passwordStdin?: true;
  removePassword?: true;
  keepAccess?: true;
  unlink?: true;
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

async function show(name: string, options: JsonOption, command: Command): Promise<void> {
  const user = await (await connect(command)).users.get({ name });
  printFields(options, user, {
    Name: user.name,
    Type: `${user.type}, ${user.agencyMode}`,
    State: user.disabled ? "disabled" : "active",
    Roles: user.roles,
    Console: user.consoleRole,
    Sponsor: user.sponsor,
    Email: user.email,
    Machines: user.machines,
    Harness: user.lastSession?.harness,
    Attestation: user.lastSession?.attestation,
    "Last seen": user.lastSession?.lastSeenAt,
    "Last sign-in": user.lastSignInAt,
    "Sign-in due": user.signInDueAt,
  });
}

async function change(name: string, options: ChangeOptions, command: Command): Promise<void> {
  if (Object.keys(options).length === 0)
    command.error("Name what to change. See: strazactl users change --help");
  const { passwordStdin, removePassword, ...fields } = options;
  const password = passwordStdin ? await readSecretFromStdin() : removePassword && null;
  print(`Changed ${(await (await connect(command)).users.change({ name, password, ...fields })).name}.`);
  if ((password !== undefined || fields.unlink) && !fields.keepAccess)
    print("Any machine, device or token that they added with their old sign-in is revoked.");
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
    .option("--role <role>", "only this role's holders")
    .action(async (options: JsonOption & { role?: string }, command: Command) => {
      const api = await connect(command);
      const all = await allPages((cursor) => api.users.list({ role: options.role, cursor, limit: 500 }));
      printList(options, all, {
        NAME: (user) => user.name,
        TYPE: (user) => user.type,
        ROLES: (user) => user.roles,
        CONSOLE: (user) => user.consoleRole,
        SPONSOR: (user) => user.sponsor,
        STATE: (user) => (user.disabled ? "disabled" : "active"),
        MACHINES: (user) => user.machines,
        "LAST SEEN": (user) => user.lastSession?.lastSeenAt,
      });
    });

  users.command("show <name>").description("show one user").option("--json", "print JSON").action(show);

  users
    .command("change <name>")
    .description("change a user's details or how they sign in")
    .option("--email <address>", "where approval requests are sent")
    .option("--sponsor <name>", "the person who answers for this user")
    .option("--password-stdin", "read a new password from standard input")
    .option("--remove-password", "take the password away, so that the identity provider can link the user")
    .option(
      "--keep-access",
      "keep the machines, devices and tokens that they added, as only they had the old sign-in and will have the new",
    )
    .option("--unlink", "forget the user's account at the identity provider")
    .action(change);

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
