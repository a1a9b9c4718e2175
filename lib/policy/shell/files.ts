import { baseName, below, cleanPath, joinPath, readingsOf } from "../paths";
import { type Arguments, findFlag, type Operand } from "./arguments";
import { findFiles } from "./find";
import { sedFiles } from "./sed";
import type { Shell } from "./shell";
import type { FileUse, Word } from "./types";
import { expandWildcards } from "./wildcards";

type Access = FileUse["access"];

/** A word as a program takes it, before it is resolved. */
export type Named = readonly [text: string, access: Access];

/** What judging one file costs, next to reading one word. */
const FILE_STEPS = 12;
const URL_SCHEME = /^(?!file:)[a-z][a-z\d+]+:\/\//i;
/** A mode that leaves a directory's owner unable to enter it, which puts all that it holds out of reach. */
const LOCKS_OWNER_OUT =
  /^(?:[0-7]{1,2}|[0-7]*[0246][0-7]{2})$|(?:^|,)(?:[go]*[ua][ugoa]*)?(?:-[rwst]*[xX]|=[rwst]*(?:,|$))/;

/** The files that a word stands for: itself, what its wildcards match, and where the line's own links lead. */
export function resolveFile([text, access]: Named, cwd: string | undefined, shell: Shell): FileUse[] {
  const readings = readingsOf(cwd, text);
  const [path = ""] = readings;
  const paths = readings.concat(expandWildcards(path, shell.place));
  shell.place.effort.spend(FILE_STEPS + (1 + shell.links.size) * (1 + (path.length >> 4)));
  for (const [link, target] of shell.links) {
    const rest = below(link, cleanPath(path));
    if (rest !== undefined) paths.push(target + rest);
  }
  return paths.map((it) => ({ path: it, access }));
}

/** A path may hide in a word: `if=x`, `@x`, `HEAD:x`, `x:/mount` or `file:///x`. */
function pathsWithin(text: string): string[] {
  if (!/[=@:,<!]/.test(text)) return [text];
  // A pattern that starts with ! leaves files out.
  if (URL_SCHEME.test(text) || /^:?!.*\*/.test(text)) return [];
  if (!/[=@:,<]/.test(text) || /\s/.test(text)) return [text];
  return [text, ...text.replace(/^file:\/\/(?:localhost)?/i, "").split(/[=@:,<;]/)];
}

/** `cp a dir` writes `dir`, or else `dir/a`. */
function copied(program: string, args: Arguments, cwd: string | undefined, shell: Shell): Named[] {
  const files = args.operands.filter(({ role }) => role !== "subcommand").map(({ text }) => text);
  const linksHere = program === "ln" && files.length === 1;
  const target =
    findFlag(args, "-t")?.value ?? (linksHere ? "." : files.length > 1 ? files.pop() : undefined);
  if (target === undefined) return [];
  const { place } = shell;
  const targetPath = cleanPath(joinPath(cwd, target));
  const takesTrees = ["mv", "ln", "git"].includes(program) || findFlag(args, "-r", "-a") !== undefined;
  const access = takesTrees ? "replace" : "write";
  const becomesSource =
    findFlag(args, "-T") || (!target.endsWith("/") && place.disk && place.list(targetPath).length === 0);
  const sources = files.flatMap((file) => resolveFile([file, "read"], cwd, shell)).map(({ path }) => path);
  // Copying what a directory holds into the working directory is how projects are scaffolded.
  const inside = sources.map((source): Named => {
    const name = baseName(program === "rsync" ? source : source.replace(/\/+$/, ""));
    shell.place.effort.scan(target);
    return [`${target}/${name}`, /^\.?$/.test(name) && targetPath === cwd ? "write" : access];
  });
  return [[target, becomesSource && targetPath !== cwd ? access : "write"], ...inside];
}

function accessOf({ role }: Pick<Operand, "role">): Access | undefined {
  if (role === "directory") return "read";
  return role === "read" || role === "write" || role === "replace" ? role : undefined;
}

function namedBy(program: string, args: Arguments, words: readonly Word[]): Named[] {
  const named: Named[] = [];
  const receives = args.program?.copies && !findFlag(args, "-t") ? args.operands.at(-1) : undefined;
  // The command that a wrapper runs answers for its own words.
  const wrapped = args.program?.runs?.as === "arguments" ? undefined : args.rest;
  for (const operand of args.operands) {
    const access = accessOf(operand);
    if (!access || (access === "read" && operand.at >= (wrapped ?? words.length))) continue;
    const [, key, value = ""] = program === "dd" ? (/^(\w+)=(.*)/s.exec(operand.text) ?? []) : [];
    if (key === "of") named.push([value, "write"]);
    else named.push([operand.text, operand === receives && access === "replace" ? "read" : access]);
  }
  for (const [index, { value, role = "read", at }] of args.flags.entries()) {
    const access = accessOf({ role });
    // The letters of `-I/usr/include` are no flags, though nothing says so of an unknown program.
    const word = args.flags[index + 1]?.at === at ? "" : (words[at]?.value ?? "");
    const mayHoldPath = word.includes("/") || word.includes(".") || word.includes("~");
    const text = value ?? (mayHoldPath ? /^-[A-Za-z]+([./~].*)/s.exec(word)?.[1] : undefined);
    if (access && text !== undefined) named.push([text, access]);
  }
  for (const text of writtenUnnamed(program, args)) named.push([text, "write"]);
  if (program === "sed") return named.concat(sedFiles(args));
  const locks = program === "chmod" && words.some(({ value }) => LOCKS_OWNER_OUT.test(value));
  return locks ? named.map(([text]) => [text, "replace"]) : named;
}

/** What a command writes although no word of it says so by its place alone. */
function writtenUnnamed(program: string, args: Arguments): string[] {
  if (program === "tar" && findFlag(args, "-x")) return [findFlag(args, "-C")?.value ?? "."];
  if (program === "tar" && findFlag(args, "-c")) return [findFlag(args, "-f")?.value ?? ""];
  const keepsName =
    program === "wget" ? !findFlag(args, "-O", "-P") : program === "curl" && findFlag(args, "-O");
  return keepsName ? args.operands.map(({ text }) => baseName(text)) : [];
}

/** Where a command works: `git -C dir` and `env -C dir` move it. */
export function directoryOf({ flags }: Arguments, cwd: string | undefined): string | undefined {
  let moved = cwd;
  for (const { role, value } of flags) if (role === "directory" && value) moved = joinPath(moved, value);
  return moved === cwd ? cwd : moved && cleanPath(moved);
}

/** The files that a command's words would have it touch. */
export function filesOf(
  program: string,
  args: Arguments,
  words: readonly Word[],
  cwd: string | undefined,
  shell: Shell,
): FileUse[] {
  const named = program === "find" ? findFiles(words) : namedBy(program, args, words);
  const moved = directoryOf(args, cwd);
  const directories = moved === cwd ? [cwd] : [cwd, moved];
  const files: FileUse[] = [];
  for (const [text, access] of args.program?.copies
    ? named.concat(copied(program, args, cwd, shell))
    : named) {
    for (const path of access === "read" ? pathsWithin(text) : [text]) {
      for (const directory of path === "" || path === "-" ? [] : directories) {
        for (const file of resolveFile([shell.place.expandHome(path), access], directory, shell))
          files.push(file);
      }
    }
  }
  const [source, link = baseName(source ?? "")] =
    program === "ln" ? args.operands.map(({ text }) => text) : [];
  if (source) {
    const linkPath = cleanPath(joinPath(cwd, link));
    shell.links.set(linkPath, cleanPath(joinPath(findFlag(args, "-s") ? `${linkPath}/..` : cwd, source)));
  }
  return files;
}
