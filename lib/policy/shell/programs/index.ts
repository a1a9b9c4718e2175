import { baseName } from "@/lib/policy/paths";
import { DATA_PROGRAMS } from "./data";
import { FILE_PROGRAMS } from "./files";
import { INTERPRETERS, type Interpreter } from "./interpreters";
import { lookUp, type Program, type Programs } from "./program";
import { TOOLS } from "./tools";
import { WRAPPERS } from "./wrappers";

/** Without a prototype it is a dictionary from the start, and V8 makes no hidden class for each name. */
const PROGRAMS: Programs = Object.assign(Object.create(null), WRAPPERS, DATA_PROGRAMS, FILE_PROGRAMS, TOOLS);

/** Homebrew puts a g before GNU tools. */
const HOMEBREW_NAMES = "grm gcp gmv gln gsed gfind gxargs gtar genv gtimeout gchmod gchown gdd".split(" ");

/** The name that a program goes by, on file systems that ignore case too. */
export function programName(word: string): string {
  const base = baseName(word).toLowerCase();
  // npx and its like take a version after the name.
  const name = base.includes("@") ? base.replace(/(?<=.)@(?:latest|next|[\d^~][\w.-]*)$/, "") : base;
  // zsh finds a program by `=name`.
  const isPrefixed = name[0] === "=" ? name.length > 1 : HOMEBREW_NAMES.includes(name);
  return name.slice(isPrefixed ? 1 : 0, name.endsWith(".exe") ? -".exe".length : undefined);
}

/** `python3.12` also goes by `python3` and `python`. */
export function namesOf(name: string): string[] {
  const last = name.charCodeAt(name.length - 1);
  if (!(last >= 0x30 && last <= 0x39)) return [name];
  const [, bare, major] = /^([a-z-]+)(\d+)[\d.]*$/.exec(name) ?? [];
  const isKnown = bare !== undefined && (lookUp(INTERPRETERS, bare) || lookUp(PROGRAMS, bare));
  return !isKnown ? [name] : [...new Set([name, bare + major, bare])];
}

export function interpreterNamed(name: string): Interpreter | undefined {
  return lookUp(INTERPRETERS, namesOf(name).at(-1) ?? name)?.program;
}

export function programNamed(name: string): Program | undefined {
  return lookUp(PROGRAMS, name)?.program ?? interpreterNamed(name);
}
