import { type Command, Option } from "commander";
import type { ApiClient } from "@/lib/api/router";
import { allPages } from "@/lib/base/each-page";
import { type JsonOption, print, printList } from "../output";
import { connect } from "./connect";

type CreateOptions = Parameters<ApiClient["tokens"]["create"]>[0] & { days?: number };

export function addTokenCommands(program: Command): void {
  const tokens = program
    .command("tokens")
    .description("credentials for machines, MCP clients, CI jobs and scripts");

  tokens
    .command("create")
    .description("create a token and print it alone")
    .requiredOption("--user <name>", "whom it acts as")
    .addOption(
      new Option("--kind <kind>", "what it opens")
        .choices(["enroll", "gateway", "agent", "api"])
        .makeOptionMandatory(),
    )
    .option("--label <text>", "what it is for")
    .option("--days <days>", "how long it lasts (90, and 1 for enroll)", Number)
    .action(async ({ days, ...token }: CreateOptions, command: Command) => {
      const seconds = days === undefined ? undefined : days * 24 * 3600;
      print((await (await connect(command)).tokens.create({ ...token, seconds })).secret);
    });

  tokens
    .command("list")
    .description("list tokens that have not expired")
    .option("--user <name>", "only this user's")
    .option("--json", "print JSON")
    .action(async (options: JsonOption & { user?: string }, command: Command) => {
      const api = await connect(command);
      const all = await allPages((cursor) => api.tokens.list({ user: options.user, cursor, limit: 500 }));
      printList(options, all, {
        ID: (token) => token.id,
        KIND: (token) => token.kind,
        USER: (token) => token.user,
        LABEL: (token) => token.label,
        EXPIRES: (token) => (token.revokedAt ? "revoked" : token.expiresAt),
      });
    });

  tokens
    .command("revoke <id>")
    .description("revoke a token")
    .action(async (id: string, _options, command: Command) => {
      await (await connect(command)).tokens.revoke({ id });
      print(`Revoked ${id}.`);
    });
}
