import type { Command } from "commander";
import { Refusal } from "@/lib/base/errors";
import type { HeldTool } from "@/lib/gateway/report";
import { askToConfirm } from "../input";
import { cellText, type JsonOption, print, printFields, printJson, printList } from "../output";

import { connect } from "./connect";

async function printHeld(held: readonly HeldTool[]): Promise<void> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import("diff");
  for (const { name, before, after } of held) {
    const [from, to] = [before ? `accepted/${cellText(name)}` : "/dev/null", `offered/${cellText(name)}`];
    print(
      createTwoFilesPatch(from, to, before ?? "", after, undefined, undefined, {
        headerOptions: FILE_HEADERS_ONLY,
      }),
    );
  }
}

async function accept(
  name: string,
  tools: string[],
  { yes }: { yes?: boolean },
  command: Command,
): Promise<void> {
  const { apps } = await connect(command);
  const known = await apps.get({ name });
  // What is held already may have been read, so only an empty list is made afresh.
  const { held } = known.held.length > 0 ? known : await apps.check({ name });
  const missing = tools.find((tool) => !held.some((change) => change.name === tool));
  if (missing)
    throw new Refusal(
      "NOT_FOUND",
      `${missing} is not held back. See what is with: strazactl apps diff ${name}`,
    );
  const chosen = held.filter((change) => tools.length === 0 || tools.includes(change.name));
  if (chosen.length === 0) return print(`No tool of ${name} is held back.`);
  await printHeld(chosen);
  if (!yes && !(await askToConfirm("Accept these definitions?"))) {
    throw new Refusal("CONFLICT", "Nothing was accepted. If the differences above are fine, add --yes.");
  }
  await apps.accept({ name, digests: chosen.map(({ digest }) => digest) });
  print(`Accepted ${cellText(chosen.map((change) => change.name))}.`);
}

export function addAppCommands(program: Command): void {
  const apps = program.command("apps").description("the MCP servers behind the gateway");

  apps
    .command("list")
    .description("list the MCP servers, with their health")
    .option("--json", "print JSON")
    .action(async (options: JsonOption, command: Command) => {
      printList(options, await (await connect(command)).apps.list(), {
        NAME: (app) => app.name,
        HEALTH: (app) => app.health,
        TOOLS: (app) => app.toolCount,
        HELD: (app) => app.heldCount,
        RUNNING: (app) => app.running,
        TARGET: (app) => app.target,
      });
    });

  for (const [verb, operation, description] of [
    ["show", "get", "show an MCP server and its tools"],
    ["check", "check", "contact an MCP server now, and hold back any tool that is new or changed"],
  ] as const) {
    apps
      .command(`${verb} <name>`)
      .description(description)
      .option("--json", "print JSON")
      .action(async (name: string, options: JsonOption, command: Command) => {
        const app = await (await connect(command)).apps[operation]({ name });
        printFields(options, app, {
          Name: app.name,
          Target: app.target,
          Server: app.server,
          Health: app.error ? `${app.health}: ${app.error}` : app.health,
          Running: `${app.running} (${app.shared ? "shared" : "one for each user"})`,
          Roles: app.roles,
          Tools: app.tools.map((tool) => tool.name),
          "Held back": app.held.map((tool) => tool.name),
        });
      });
  }

  apps
    .command("diff <name>")
    .description("show how the tools that are held back differ from the accepted ones")
    .option("--json", "print JSON")
    .action(async (name: string, { json }: JsonOption, command: Command) => {
      const { held } = await (await connect(command)).apps.get({ name });
      if (json) printJson(held);
      else if (held.length > 0) await printHeld(held);
      else print(`No tool of ${name} is held back.`);
    });

  apps
    .command("accept <name> [tools...]")
    .description("show the new and changed tools, and accept all of them or the named ones")
    .option("-y, --yes", "accept without asking")
    .action(accept);

  apps
    .command("logs <name>")
    .description("print an MCP server's latest output")
    .option("--json", "print JSON")
    .action(async (name: string, options: JsonOption, command: Command) => {
      printList(options, await (await connect(command)).apps.logs({ name }), {
        TIME: (line) => line.at,
        USER: (line) => line.user,
        TEXT: (line) => line.text,
      });
    });

  apps
    .command("restart <name>")
    .description("end an MCP server's processes and sessions once their calls are answered")
    .action(async (name: string, _options, command: Command) => {
      await (await connect(command)).apps.restart({ name });
      print(`${name} starts afresh with its next call.`);
    });

  apps
    .command("import <file>")
    .description("publish the servers of an mcpServers file, with their env and headers as secrets")
    .option("--role <name>", "let this role, new or not, reach all that they offer")
    .option("-y, --yes", "accept the draft's risks")
    .option("--dry-run", "only print the documents")
    .action(async (file, options, command) =>
      (await import("./apps-import")).importApps(file, options, command),
    );
}
