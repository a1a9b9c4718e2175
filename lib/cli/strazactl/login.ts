import { hostname } from "node:os";
import type { Command } from "commander";
import { Refusal } from "@/lib/base/errors";
import { apiClient, serverOrigin } from "../api-client";
import { askSecret, readSecretFromStdin } from "../input";
import { type JsonOption, print, printFields } from "../output";
import { pairInBrowser } from "../pair";
import { forgetLogin, isEnrolled, storeLogin } from "../stored-login";
import { connect } from "./connect";

interface LoginOptions {
  server: string;
  user?: string;
  passwordStdin?: boolean;
}

async function login({ user: name, passwordStdin, ...options }: LoginOptions): Promise<void> {
  if (passwordStdin && !name) throw new Refusal("BAD_REQUEST", "Say whose password it is, with --user NAME.");
  const server = serverOrigin(options.server);
  const request = { label: hostname(), limited: isEnrolled() };
  let token: string;
  if (name) {
    const password = await (passwordStdin ? readSecretFromStdin() : askSecret(`Password for ${name}`));
    ({ token } = await apiClient(server).auth.login({ ...request, name, password }));
  } else {
    token = await pairInBrowser(server, { ...request, purpose: "login" });
  }
  const { name: user } = await apiClient(server, token).auth.me();
  storeLogin({ server, user, token, limited: request.limited });
  print(`Signed in to ${server} as ${user}.`);
  if (request.limited)
    print("This machine is enrolled, so deciding, publishing and changing users will ask you again.");
}

export function addLoginCommands(program: Command): void {
  program
    .command("login")
    .description("sign in, in the browser unless --user is given")
    .option("--server <url>", "the server", process.env.STRAZA_SERVER ?? "http://localhost:8420")
    .option("--user <name>", "sign in with this user's password")
    .option("--password-stdin", "read the password from standard input")
    .action(login);

  program
    .command("logout")
    .description("revoke and forget the stored login")
    .action(async (_options, command: Command) => {
      await (await connect(command)).auth.logout().finally(forgetLogin);
      print("Signed out.");
    });

  program
    .command("whoami")
    .description("show who is signed in")
    .option("--json", "print JSON")
    .action(async (options: JsonOption, command: Command) => {
      const me = await (await connect(command)).auth.me();
      printFields(options, me, { User: me.name, "Console role": me.consoleRole, Roles: me.roles });
    });
}
