import type { Paths, PathView } from "../action";
import { END } from "../key-index";
import type { Anchor, Place } from "../paths";
import { below, cleanPath, fold, isAbsolute } from "../paths";
import type { Field, Pattern } from "./field";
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
        return start === "root" ? matches(path) : within(place.anchor(start).forms, [path]).some(matches);
      },
    };
  },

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
  },
};
