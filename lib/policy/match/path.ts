import type { Paths } from "../action";
import { END } from "../key-index";
import { type Anchor, below, cleanPath, fold, isAbsolute, type Place } from "../paths";
import type { Field, Pattern } from "./field";
import { compileGlob, hasWildcard, literalPrefix, type Matcher } from "./glob";
import { compileRegex, regexOf } from "./pattern";

const ANCHORS = ["workspace", "home", "state"] as const;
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
  const matches = compileGlob(rest, "path");
  return rest.endsWith("/**") ? (path) => matches(path) || matches(`${path}/`) : matches;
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

/** The paths that lie below a start, as patterns with that start see them. */
function seenFrom(
  start: Start,
  paths: readonly string[],
  place: Place,
  spell: (path: string) => string,
): string[] {
  if (start === "root") return paths.map(spell);
  const directories = place.formsOf(start).map(spell);
  return paths.flatMap((path) => directories.flatMap((directory) => below(directory, spell(path)) ?? []));
}

/** An action's paths in the form that restricting patterns compare, worked out once for all of them. */
interface View {
  named: string[];
  trees: string[];
  /** One of the trees holds the start itself. */
  enclosed: boolean;
}

const views = new WeakMap<Paths, Partial<Record<Start, View>>>();

function viewOf(paths: Paths, start: Start, place: Place): View {
  const known = views.get(paths) ?? {};
  views.set(paths, known);
  const holds = (tree: string): boolean =>
    start !== "root" && place.formsOf(start).some((form) => below(fold(tree), fold(form)) !== undefined);
  known[start] ??= {
    named: seenFrom(start, paths.named, place, fold),
    trees: seenFrom(start, paths.trees, place, fold),
    enclosed: paths.trees.some(holds),
  };
  return known[start];
}

function compileRestriction({ start, rest, regex }: Anchored): Pattern["restricts"] {
  const matches = regex ? compileRegex(rest, true) : compileRest(fold(rest));
  let matchesParent: Matcher | undefined;
  let anywhere: Pattern["restricts"] | undefined;
  return (action, scene) => {
    const { place } = scene;
    if (action.paths.named.length === 0) return false;
    if (start === "workspace" && place.workspace === undefined) {
      // The project could be any directory.
      anywhere ??= compileRestriction({ start: "root", rest: regex ? `.*(?:${rest})` : `**${rest}`, regex });
      return anywhere(action, scene);
    }
    const { named, trees, enclosed } = viewOf(action.paths, start, place);
    for (const path of named) place.effort.scan(path);
    if (enclosed || named.some(matches)) return true;
    if (regex || trees.length === 0) return false;
    matchesParent ??= compileParents(fold(rest));
    return trees.some(matchesParent);
  };
}

export const pathField: Field = {
  compile(pattern) {
    const anchored = anchor(pattern);
    const { start, rest, regex } = anchored;
    let matches: Matcher | undefined;
    return {
      restricts: compileRestriction(anchored),
      grants({ paths, command }, { place }, item) {
        const path = command ? undefined : paths.real[item];
        if (path === undefined || (start === "workspace" && !place.hasProject)) return false;
        matches ??= regex ? compileRegex(rest) : compileRest(rest);
        return seenFrom(start, [path], place, String).some(matches);
      },
    };
  },

  itemCount: ({ paths }) => paths.real.length,

  keys(pattern) {
    const { start, rest, regex } = anchor(pattern);
    // A pattern that floats is keyed by the name that it looks for.
    const name = start === "root" && !regex ? /^\*\*\/([^*?/]+)(?:\/|$)/.exec(rest)?.[1] : undefined;
    if (name !== undefined) return [`pn${fold(name)}${END}`];
    return [`p${start[0]}${regex ? "" : literalPrefix(fold(rest))}`];
  },

  probe({ paths }, { place }, probe) {
    if (paths.named.length === 0) return;
    for (const start of ["root", ...ANCHORS] as const) {
      const space = `p${start[0]}`;
      const { named, trees, enclosed } = viewOf(paths, start, place);
      if (enclosed || (start === "workspace" && place.workspace === undefined)) probe.extensionsOf(space);
      for (const path of named) probe.prefixesOf(`${space}${path}/`);
      for (const tree of trees) probe.extensionsOf(space + tree.replace(/\/?$/, "/"));
    }
    for (const path of viewOf(paths, "root", place).named) {
      for (const name of path.split("/")) probe.prefixesOf(`pn${name}${END}`);
    }
  },
};
