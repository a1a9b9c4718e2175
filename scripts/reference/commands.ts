import type { Command } from "commander";
import { strazaProgram } from "@/lib/cli/straza/program";
import { strazactlProgram } from "@/lib/cli/strazactl/program";
import { code, page, table } from "./markdown";

const asText = (text: string): string => text.replaceAll("<", "&lt;");

function rowsFor(command: Command, path: string[]): string[][] {
  const help = command.createHelp();
  const words = command.registeredArguments.map((argument) => {
    const name = `${argument.argChoices?.join("|") ?? argument.name()}${argument.variadic ? "…" : ""}`;
    return argument.required ? `<${name}>` : `[${name}]`;
  });
  const options = help
    .visibleOptions(command)
    .filter(({ long }) => long !== "--help" && long !== "--version")
    .map((option) => `${code(option.flags)} ${asText(help.optionDescription(option))}`);
  const isGroup = command.commands.length > 0 && options.length === 0;
  const own = [code([...path, ...words].join(" ")), asText(command.description()), options.join("<br>")];
  return [
    ...(isGroup ? [] : [own]),
    ...command.commands.flatMap((child) => rowsFor(child, [...path, child.name()])),
  ];
}

export function commandsPage(): string {
  const programs = [
    strazaProgram(() => Promise.reject(new Error("The reference runs no command."))),
    strazactlProgram(),
  ];
  return page("Commands", [
    "Errors go to stderr and exit 1. State lives in `$STRAZA_HOME`, by default `~/.straza`. With `STRAZA_SERVER` and `STRAZA_TOKEN` set, `straza` uses that agent token instead of an enrolment, and `strazactl` that api token instead of a login.",
    ...programs.flatMap((program) => [
      `## ${program.name()}`,
      program.description(),
      table(["Command", "What it does", "Options"], rowsFor(program, [program.name()])),
    ]),
  ]);
}
