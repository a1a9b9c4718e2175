import { baseName, below, cleanPath, joinPath } from "../paths";
import { type Arguments, findFlag, type Operand } from "./arguments";
import { findFiles } from "./find";
import type { Shell } from "./shell";
import type { FileUse, Word } from "./types";
import { expandWildcards } from "./wildcards";

type Access = FileUse["access"];

/** A word as a program takes it, before it is resolved. */
export type Named = readonly [text: string, access: Access];

/** What judging one file costs, next to reading one word. */
const FILE_STEPS = 12;
const URL_SCHEME = /^(?!file:)[a-z][a-z\d+]+:\/\//i;

/** The files that a word stands for: itself, what its wildcards match, and where the line's own links lead. */
export function resolveFile([text, access]: Named, cwd: string | undefined, shell: Shell): FileUse[] {
  const path = joinPath(cwd, text);
  const paths = [path, ...expandWildcards(path, shell.place)];
  shell.place.effort.spend(FILE_STEPS + (1 + shell.links.size) * (1 + (path.length >> 4)));
  for (const [link, target] of shell.links) {
    const rest = below(link, cleanPath(path));
    if (rest !== undefined) paths.push(target + rest);
  }
  return paths.map((it) => ({ path: it, access }));
}

/** A path may hide in a word: `if=x`, `@x`, `HEAD:x`, `x:/mount` or `file:///x`. */
function pathsWithin(text: string): string[] {
  if (URL_SCHEME.test(text)) return [];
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
  const { disk } = shell.place;
  const targetPath = cleanPath(joinPath(cwd, target));
  const takesTrees = ["mv", "ln", "git"].includes(program) || findFlag(args, "-r", "-a") !== undefined;
  const access = takesTrees ? "replace" : "write";
  const becomesSource =
    findFlag(args, "-T") || (!target.endsWith("/") && disk?.list(targetPath).length === 0);
  const sources = files.flatMap((file) => resolveFile([file, "read"], cwd, shell)).map(({ path }) => path);
  for (const source of program === "ln" ? files.slice(0, 1) : []) {
    const destination = cleanPath(joinPath(cwd, source));
    shell.links.set(linksHere ? cleanPath(`${targetPath}/${baseName(source)}`) : targetPath, destination);
  }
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
  for (const { value, role = "read", at } of args.flags) {
    const access = accessOf({ role });
    const attached = value ?? /^-[A-Za-z]+([./~].*)/s.exec(words[at]?.value ?? "")?.[1];
    if (access && attached !== undefined && attached !== named.at(-1)?.[0]) named.push([attached, access]);
  }
  const extractsTo = program === "tar" && findFlag(args, "-x") ? findFlag(args, "-C")?.value : undefined;
  const archive = program === "tar" && findFlag(args, "-c") ? findFlag(args, "-f")?.value : undefined;
  for (const written of [extractsTo, archive]) if (written !== undefined) named.push([written, "write"]);
  return named;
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
  return files;
}
