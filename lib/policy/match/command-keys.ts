import { type Key, Probe } from "../key-index";
import { namesOf, programName, programNamed } from "../shell/programs";
import { narrowTexts, wholeView } from "../shell/text";
import type { Command } from "../shell/types";
import { replaceUnknown } from "../shell/unknown";
import { mayWrap, programGlob } from "./command-broad";
import { computedSubcommand } from "./command-computed";
import { hasWildcard, literalPrefix } from "./glob";

/** Keys and probes are cut here, so that a long command costs the index nothing. */
const KEY_LENGTH = 200;

const keyText = (text: string): string => text.slice(0, KEY_LENGTH).toLowerCase();

export const commandKey = (text: string): Key => ["command", keyText(text)];

export const probeText = (text: string, probe: Probe): void => probe.prefixesOf("command", keyText(text));

/** A pattern's program, and the start of its subcommand where it has one. */
export function commandKeys(glob: string): Key[] {
  const [first = "", second = ""] = glob.split(" ");
  if (/["']/.test(first)) return [commandKey("")];
  const program = programGlob(first);
  // What follows a wrapper is a command, which may be spelled in any way.
  const subcommand = programNamed(program)?.runs ? "" : (/^[a-z\d][\w:.-]*/i.exec(second)?.[0] ?? "");
  return [first, program].map((name) =>
    commandKey(hasWildcard(name) ? literalPrefix(name) : `${name} ${subcommand}`),
  );
}

/** Looks a command up in each way that a pattern could read it, and in the words of what wraps it. */
export function probeCommand(command: Command, probe: Probe): void {
  for (let own: Command | undefined = command.wrapper; own; own = own.wrapper) {
    own.wording.asWritten ??= candidatesAsWritten(own, new Probe(probe.index));
    probe.add(own.wording.asWritten);
  }
  command.wording.candidates ??= candidatesFor(command, new Probe(probe.index));
  probe.add(command.wording.candidates);
}

function candidatesAsWritten(command: Command, probe: Probe): readonly number[] {
  for (const text of narrowTexts(command)) probeText(`${text} `, probe);
  return probe.positions();
}

function candidatesFor(command: Command, probe: Probe): readonly number[] {
  if (command.computed) probe.extensionsOf("command", "");
  const { texts } = wholeView(command);
  for (const text of texts) probeText(`${text} `, probe);
  for (const text of narrowTexts(command)) if (text !== texts[0]) probeText(`${text} `, probe);
  for (const name of namesOf(command.program)) {
    if (name !== command.program) probeText(`${name} `, probe);
    if (computedSubcommand(command.args)) probe.extensionsOf("command", keyText(`${name} `));
    for (const { spellings } of command.args.operands) {
      for (const spelling of spellings) probeText(`${name} ${replaceUnknown(spelling, "")}`, probe);
    }
  }
  for (let at = 1; mayWrap(command) && at < command.argv.length; at++) {
    for (const name of namesOf(programName(command.argv[at] ?? ""))) {
      probeText(`${name} `, probe);
      probe.extensionsOf("command", keyText(`${name} `));
    }
  }
  return probe.positions();
}
