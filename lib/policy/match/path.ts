import type { Action, Paths, PathView } from "../action";
import { END, Probe } from "../key-index";
import { type Anchor, below, cleanPath, fold, isAbsolute, type Place } from "../paths";
import type { Field, Pattern, Scene } from "./field";
import { compileGlob, hasWildcard, literalPrefix, type Matcher } from "./glob";
import { compileRegex, regexOf } from "./pattern";

const ANCHORS = ["workspace", "home", "state"] as const;
const STARTS = ["root", ...ANCHORS] as const;
type Start = Anchor | "root";

/** A pattern, cut into where it starts and what must follow. */
interface Anchored {
  start: Start;
  rest: string;
  regex: boolean;
}

function anchor(pattern: string): Anchored {
  const expression = regexOf(pattern);
  const regex = expression !== undefined;
  const text =
    expression?.replace(/^\^/, "") ?? pattern.replace(/^(?:~|\$HOME|\$\{HOME\})(?=[/\\]|$)/, "${home}");
  const named = ANCHORS.find((name) => text.startsWith(`\${${name}}`));
  const rest = named ? text.slice(named.length + 3) : text;
  if (rest.includes("${") || (named && !regex && /^[^/\\]/.test(rest))) {
    throw new Error("only ${workspace}, ${home} or ${state} may be used, as the first directory");
  }
  if (regex) return { start: named ?? "root", rest, regex };
  if (/(?:^|[/\\])\.\.(?:[/\\]|$)/.test(rest))
    throw new Error("paths are matched without .., so leave it out");
  // A directory written with a closing slash means what is in it.
  const clean = cleanPath(rest.replace(/(?<=.)\/$/, "/**"));
  if (named) return { start: named, rest: clean === "/" ? "/**" : clean, regex };
  if (isAbsolute(clean) || clean.startsWith("**")) return { start: "root", rest: clean, regex };
  return { start: "workspace", rest: `/${clean}`, regex };
}

/** `dir/**` takes in the directory itself. */
function compileRest(rest: string): Matcher {
  if (!rest.endsWith("/**")) return compileGlob(rest, "path");
  const directory = rest.slice(0, -"/**".length);
  if (directory !== "" && !hasWildcard(directory)) return (path) => below(directory, path) !== undefined;
  const matches = compileGlob(rest, "path");
  return (path) => matches(path) || matches(`${path}/`);
}

/** Matches the directories that the pattern itself names on the way to a protected path. */
function compileParents(rest: string): Matcher {
  const segments = rest.split("/");
  const floating = segments.findIndex((segment) => segment.includes("**"));
  const parents = segments
    .map((_, index) => segments.slice(0, index + 1).join("/"))
    .filter((_, index) => floating === -1 || index < floating || !hasWildcard(segments[index] ?? ""))
    .map((parent) => compileGlob(parent, "path"));
  return (path) => parents.some((matches) => matches(path.replace(/\/$/, "")));
}

/** What is left of the paths that lie below any of the directories. */
function within(directories: readonly string[], paths: readonly string[]): string[] {
  const rests: string[] = [];
  for (const directory of directories) {
    for (const path of paths) {
      const rest = below(directory, path);
      if (rest !== undefined) rests.push(rest);
    }
  }
  return rests;
}

/** An action's paths as the restricting patterns with one start see them, worked out once for all of them. */
function viewOf(paths: Paths, start: Start, place: Place): PathView {
  const { views } = paths;
  views.root ??= { named: paths.named.map(fold), trees: paths.trees.map(fold), enclosed: false };
  if (start === "root") return views.root;
  const { named, trees } = views.root;
  const directories = place.anchor(start).folded;
  views[start] ??= {
    named: within(directories, named),
    trees: within(directories, trees),
    enclosed: within(trees, directories).length > 0,
  };
  return views[start];
}

/** Each way of matching is built when it is first needed. */
class PathPattern implements Pattern {
  readonly #start: Start;
  readonly #rest: string;
  readonly #regex: boolean;
  readonly #broadly: Matcher;
  #narrowly: Matcher | undefined;
  #parents: Matcher | undefined;
  #anywhere: PathPattern | undefined;

  constructor({ start, rest, regex }: Anchored) {
    this.#start = start;
    this.#rest = rest;
    this.#regex = regex;
    this.#broadly = regex ? compileRegex(rest, true) : compileRest(fold(rest));
  }

  restricts(action: Action, scene: Scene): boolean {
    const { place } = scene;
    const regex = this.#regex;
    if (action.paths.named.length === 0) return false;
    if (this.#start === "workspace" && place.workspace === undefined) {
      // The project could be any directory.
      const rest = regex ? `.*(?:${this.#rest})` : `**${this.#rest}`;
      this.#anywhere ??= new PathPattern({ start: "root", rest, regex });
      return this.#anywhere.restricts(action, scene);
    }
    const { named, trees, enclosed } = viewOf(action.paths, this.#start, place);
    for (const path of named) place.effort.scan(path);
    if (enclosed || named.some(this.#broadly)) return true;
    if (regex || trees.length === 0) return false;
    this.#parents ??= compileParents(fold(this.#rest));
    return trees.some(this.#parents);
  }

  grants({ paths, command }: Action, { place }: Scene, item: number): boolean {
    const start = this.#start;
    const path = command ? undefined : paths.real[item];
    if (path === undefined || (start === "workspace" && !place.hasProject)) return false;
    this.#narrowly ??= this.#regex ? compileRegex(this.#rest) : compileRest(this.#rest);
    return (start === "root" ? [path] : within(place.anchor(start).forms, [path])).some(this.#narrowly);
  }
}

function candidatesFor(paths: Paths, place: Place, probe: Probe): readonly number[] {
  for (const start of STARTS) {
    if (!probe.index[start]) continue;
    const { named, trees, enclosed } = viewOf(paths, start, place);
    if (enclosed || (start === "workspace" && place.workspace === undefined)) probe.extensionsOf(start, "");
    for (const path of named) probe.prefixesOf(start, `${path}/`);
    for (const tree of trees) probe.extensionsOf(start, tree.endsWith("/") ? tree : `${tree}/`);
  }
  for (const path of probe.index.fileName ? viewOf(paths, "root", place).named : []) {
    for (const name of path.split("/")) probe.prefixesOf("fileName", name + END);
  }
  return probe.positions();
}

export const pathField: Field = {
  compile: (pattern) => new PathPattern(anchor(pattern)),

  itemCount: ({ paths }) => paths.real.length,

  keys(pattern) {
    const { start, rest, regex } = anchor(pattern);
    // A pattern that floats is keyed by the name that it looks for.
    const name = start === "root" && !regex ? /^\*\*\/([^*?/]+)(?:\/|$)/.exec(rest)?.[1] : undefined;
    if (name !== undefined) return [["fileName", fold(name) + END]];
    return [[start, regex ? "" : literalPrefix(fold(rest))]];
  },

  probe({ paths }, { place }, probe) {
    if (paths.named.length === 0) return;
    paths.candidates ??= candidatesFor(paths, place, new Probe(probe.index));
    probe.add(paths.candidates);
  },
};
