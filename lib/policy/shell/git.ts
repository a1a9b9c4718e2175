import { appended, type Launch, named } from "./launch";
import type { Command } from "./types";
import { hasUnknown } from "./unknown";

const RUNS_SETTING =
  /^(?:core\.(?:pager|editor|sshcommand|fsmonitor|askpass)|pager\..+|sequence\.editor|diff\.external|gpg\.program|.+\.(?:cmd|command|textconv|clean|smudge|driver))$/i;

/** The script that a setting stands for, if git would run it. `options` and `rest` surround an alias. */
function scriptOf(key: string, value: string, options = "", rest = ""): string | undefined {
  if (value.startsWith("!")) return value.slice(1) + rest;
  if (/^alias\./i.test(key)) return `git${options} ${value}${rest}`;
  return RUNS_SETTING.test(key) ? value : undefined;
}

/** What git runs because of a setting, given with `-c` or stored for later, and git under its other names. */
export function* gitLaunches({ program, args, argv, words }: Command): Generator<Launch> {
  if (program !== "git") {
    const subcommand = program === "hub" ? [] : [named(program.slice("git-".length))];
    yield { kind: "command", words: [named("git"), ...subcommand, ...words.slice(1)], standing: "implied" };
    return;
  }
  const [subcommand, ...operands] = args.operands;
  if (!subcommand) return;
  for (const { spellings, at, value: setting = "" } of args.flags) {
    if (spellings[0] !== "-c" || at > subcommand.at) continue;
    const [, key = "", value = ""] = /^([^=]*)=(.*)$/s.exec(setting) ?? [];
    const alias = /^alias\.(.*)/i.exec(key)?.[1]?.toLowerCase();
    if (alias !== undefined && alias !== subcommand.text.toLowerCase() && !hasUnknown(subcommand.text))
      continue;
    const around =
      alias === undefined ? [] : [argv.slice(1, subcommand.at), argv.slice(subcommand.at + 1)].map(appended);
    const text = scriptOf(key, value, ...around);
    if (text !== undefined) yield { kind: "script", text, stdin: "" };
  }
  const [key, value] = operands.map(({ text }) => text).filter((text, at) => at > 0 || text !== "set");
  const stored = subcommand.text === "config" && key && value ? scriptOf(key, value) : undefined;
  if (stored !== undefined) yield { kind: "script", text: stored, standing: "implied", stdin: "" };
}
