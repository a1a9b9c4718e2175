import { type ParsedScript, type ParseError, parse } from "unbash";
import { LIMITS } from "@/lib/base/limits";
import { PastLimit, TOO_DEEP } from "../effort";
import type { Place } from "../paths";
import { walk } from "./compound";
import { CWD, Scope } from "./scope";
import type { Context } from "./shell";
import type { Walker } from "./substitutions";
import type { Reading } from "./types";
import { replaceUnknown, UNKNOWN } from "./unknown";

function describeError({ message, pos }: ParseError, source: string, { wrapper }: Context): string {
  const lines = source.slice(0, pos).split("\n");
  const within = wrapper
    ? ` of the script given to ${replaceUnknown(wrapper.program, "…").slice(0, 40)}`
    : "";
  return `${message.slice(0, 200)} at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}${within}`;
}

/** Finds everything that a shell line could do, without running any of it. */
export function readShell(line: string, place: Place): Reading {
  if (line.length * 3 > LIMITS.commandBytes && Buffer.byteLength(line) > LIMITS.commandBytes) {
    throw new PastLimit("1 MiB for a command");
  }
  const { effort } = place;
  const reading: Reading = { commands: [], pipelines: [], redirections: [], checks: [] };
  const scope = new Scope(effort, {
    [CWD]: place.cwd ?? "",
    HOME: place.home,
    STRAZA_HOME: place.state,
    IFS: " \t\n",
    SHELL: "/bin/sh",
    BASH: "/bin/bash",
  });
  let source = "";

  function walkScript(
    script: ParsedScript | undefined,
    context: Context,
    text = script?.source ?? source,
  ): string {
    // The parser leaves a script out only where it nests too deeply.
    if (!script) throw new PastLimit(TOO_DEEP);
    effort.spend((script.end - script.pos) >> 4);
    const [error] = script.errors ?? [];
    if (error && /nesting|depth/.test(error.message)) throw new PastLimit(TOO_DEEP);
    if (error && context.standing === "certain") reading.error ??= describeError(error, text, context);
    const outer = source;
    source = text;
    const output = walk(script, context, walker) ?? UNKNOWN;
    source = outer;
    return output;
  }

  // A shell drops any NUL that it is fed.
  const runScript = (text: string, context: Context): string => {
    const clean = text.replaceAll("\0", "");
    walker.usesLastWord ||= clean.includes("_") && /[${=]_\b/.test(clean);
    return walkScript(parse(clean), context, clean);
  };

  const walker: Walker = {
    place,
    scope,
    reading,
    functions: new Map(),
    aliases: new Map(),
    contents: new Map(),
    links: new Map(),
    lastNamed: new Map(),
    traps: [],
    usesLastWord: false,
    walkScript: (script, context) => effort.nested(() => walkScript(script, context)),
    runScript: (text, context) => effort.nested(() => runScript(text, context)),
    runFunction: ({ body }, context) => walk(body, context, walker) ?? UNKNOWN,
  };
  const output = runScript(line, { stdin: undefined, wrapper: undefined, standing: "certain" });
  // A line of assignments alone still needs a verdict.
  if (reading.commands.every(({ standing }) => standing !== "certain")) {
    for (const command of reading.commands) if (command.words.length === 0) command.standing = "certain";
  }
  // A trap may set another, which joins the list.
  for (const trap of walker.traps) {
    scope.recallHistory();
    scope.isolated(() => trap(output));
  }
  return reading;
}
