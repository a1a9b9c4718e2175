import { cleanPath, isAbsolute, readingsOf } from "../paths";
import { findFlag } from "./arguments";
import { formatted } from "./output";
import { CWD, POSITIONAL, UNKNOWN_VALUE, type Value } from "./scope";
import type { Context, Shell } from "./shell";
import type { Command } from "./types";
import { derivedFrom, hasUnknown, UNKNOWN } from "./unknown";
import { ASSIGNMENT, expandAgain, noteAssignment, runSubscripts, runValue } from "./variables";
import { expandWildcards, isWild } from "./wildcards";

/** What a builtin does to the shell's state. */
type Builtin = (command: Command, context: Context, shell: Shell) => void;

/** The directories that `popd` returns to. */
const STACK = "..";

const operandsOf = ({ args }: Command): string[] => args.operands.map(({ text }) => text);

function moveTo(directories: readonly string[], from: string, { scope }: Shell): void {
  scope.set("OLDPWD", [[from]]);
  scope.set("PWD", [UNKNOWN_VALUE]);
  scope.set(
    CWD,
    directories.map((directory) => [directory]),
  );
}

/** What lies above a wholly unknown directory is just as unknown, so each `cd ..` need not lengthen it. */
function cleanDirectory(path: string): string {
  const clean = cleanPath(path);
  return clean[0] === UNKNOWN ? clean.replace(/^.(?:\/\.\.(?=\/|$))+/, UNKNOWN) : clean;
}

const cd: Builtin = (command, _, shell) => {
  const { scope, place } = shell;
  const { cwd = "", program } = command;
  const [operand] = operandsOf(command);
  const named = (name: string): string[] => scope.get(name).map((value) => value.join(""));
  // pushd without a directory turns the stack, which may hold directories from earlier calls.
  const turnsStack = program === "pushd" && /^(?:\+\d+)?$/.test(operand ?? "");
  const given = operand === "-" ? named("OLDPWD") : operand === undefined ? [] : [operand];
  const targets = turnsStack ? [UNKNOWN] : given.length > 0 ? given : named("HOME");
  const starts = [cwd];
  for (const path of named("CDPATH"))
    if (!hasUnknown(path)) for (const start of path.split(":")) starts.push(start);
  const paths: string[] = [];
  for (const target of targets) for (const start of starts) paths.push(...readingsOf(start, target));
  const physical = findFlag(command.args, "-P") ? paths.flatMap((path) => place.realPaths(path)) : [];
  const matched = paths.some(isWild) ? paths.flatMap((path) => expandWildcards(path, place)) : [];
  if (program === "pushd")
    scope.set(
      STACK,
      scope.get(STACK).map((stack) => [cwd, ...stack]),
    );
  moveTo([...(matched.length > 0 ? matched : paths), ...physical].map(cleanDirectory), cwd, shell);
};

/** Whether the line may still be where it was after a `cd` to this directory. */
export function mayBeMissing(directory: string, { place }: Shell): boolean {
  if (!place.disk || !isAbsolute(directory) || hasUnknown(directory)) return false;
  return place.list(directory).length === 0;
}

const popd: Builtin = ({ cwd = "" }, _, shell) => {
  const stacks = shell.scope.get(STACK);
  shell.scope.set(
    STACK,
    stacks.map((stack) => (stack.length > 1 ? stack.slice(1) : stack)),
  );
  moveTo(
    stacks.flatMap((stack) => (stack.length > 1 ? stack.slice(0, 1) : [cwd, UNKNOWN])),
    cwd,
    shell,
  );
};

const declare: Builtin = (command, context, shell) => {
  const { scope } = shell;
  // In a function these make a local, and the value that it hides comes back afterwards.
  if (command.program !== "export" && command.program !== "readonly") scope.leave();
  for (const operand of operandsOf(command)) {
    const [, name, text = ""] = ASSIGNMENT.exec(operand) ?? [];
    if (name === undefined) {
      runSubscripts(operand, context, shell);
      if (hasUnknown(operand)) scope.doubt();
    } else if (findFlag(command.args, "-n") && command.program !== "export") scope.references.set(name, text);
    else if (text.startsWith("(")) expandAgain(text, context, shell);
    else {
      scope.set(name, [[text], ...(findFlag(command.args, "-l", "-u", "-i") ? [UNKNOWN_VALUE] : [])]);
      runValue(name, [text], context, shell);
    }
  }
};

function assign(name: string, values: Value[], context: Context, shell: Shell): void {
  runSubscripts(name, context, shell);
  shell.scope.set(name.replace(/\[.*/s, ""), values);
  noteAssignment(name, values[0] ?? [], `${name}=…`, context, shell);
}

const read: Builtin = (command, context, shell) => {
  const { stdin = UNKNOWN } = context;
  const array = findFlag(command.args, "-a")?.value;
  const names = array === undefined ? operandsOf(command) : [array];
  const [separator = ""] = shell.scope.get("IFS")[0] ?? [];
  const lines = stdin.split("\n").filter((line) => line !== "");
  for (const [index, name] of (names.length > 0 ? names : ["REPLY"]).entries()) {
    shell.place.effort.scan(stdin);
    const values = lines.map((line): Value => {
      const fields = line.trim().split(separator.trim() || /\s+/);
      if (array !== undefined) return fields;
      return [fields.slice(index, index < names.length - 1 ? index + 1 : undefined).join(" ")];
    });
    assign(name, [...values, [derivedFrom(stdin)]], context, shell);
  }
};

const mapfile: Builtin = (command, context, shell) => {
  const { stdin = UNKNOWN } = context;
  assign(
    operandsOf(command).at(-1) ?? "MAPFILE",
    [stdin.trimEnd().split("\n"), [derivedFrom(stdin)]],
    context,
    shell,
  );
};

const printf: Builtin = (command, context, shell) => {
  const name = command.words[1]?.value.startsWith("-v") ? findFlag(command.args, "-v")?.value : undefined;
  if (name !== undefined) assign(name, [[formatted(operandsOf(command), shell)]], context, shell);
};

const set: Builtin = (command, _, { scope }) => {
  const operands = operandsOf(command);
  if (operands.length > 0 || command.words.at(-1)?.value === "--")
    scope.set(POSITIONAL, [[UNKNOWN, ...operands]]);
};

const shift: Builtin = (command, _, { scope }) => {
  const count = Number(operandsOf(command)[0] ?? 1);
  const shifted = (value: Value): Value => (value === UNKNOWN_VALUE ? value : value.toSpliced(1, count));
  scope.set(POSITIONAL, Number.isInteger(count) ? scope.get(POSITIONAL).map(shifted) : [UNKNOWN_VALUE]);
};

const unset: Builtin = (command, context, shell) => {
  for (const operand of operandsOf(command)) {
    runSubscripts(operand, context, shell);
    shell.scope.widen(operand.replace(/\[.*/s, ""), [[""], UNKNOWN_VALUE]);
    shell.scope.set(`${operand}()`, [UNKNOWN_VALUE]);
  }
};

/** An alias outlives the line in a shell that stays open, so its text counts as run where it is defined. */
const alias: Builtin = (command, context, shell) => {
  for (const operand of operandsOf(command)) {
    const [, name, text] = /^([^=]+)=(.*)$/s.exec(operand) ?? [];
    if (name === undefined || text === undefined) continue;
    shell.scope.isolated(() => shell.runScript(text, { ...context, stdin: "" }));
    shell.aliases.set(name, text);
  }
};

const hash: Builtin = (command, _, shell) => {
  const path = findFlag(command.args, "-p")?.value;
  if (path !== undefined) for (const name of operandsOf(command)) shell.aliases.set(name, path);
};

const evaluatesNames: Builtin = (command, context, shell) => {
  for (const operand of operandsOf(command)) runSubscripts(operand, context, shell);
};

const leave: Builtin = (_, __, { scope }) => scope.leave();

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map([
  ...Object.entries({
    cd,
    pushd: cd,
    popd,
    read,
    mapfile,
    readarray: mapfile,
    printf,
    set,
    shift,
    unset,
    alias,
    hash,
  }),
  ...["declare", "typeset", "local", "export", "readonly"].map((name) => [name, declare] as const),
  ...["let", "test", "["].map((name) => [name, evaluatesNames] as const),
  ...["break", "continue", "return"].map((name) => [name, leave] as const),
]);
