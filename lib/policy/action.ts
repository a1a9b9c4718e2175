import { type Anchor, cleanPath, joinPath, type Place, readingsOf } from "./paths";
import type { Chain, Command, FileUse, Reading } from "./shell/types";
import { hasUnknown, replaceUnknown } from "./shell/unknown";
import type { PolicyEvent, Tool } from "./types";

export interface Paths {
  /** Each path both cleaned and real, for restricting patterns. */
  named: readonly string[];
  /** For granting patterns. Empty if any of them is unknown. */
  real: readonly string[];
  /** Those of `named` that take everything below with them. */
  trees: readonly string[];
  /** Kept because every pattern asks for them again. */
  views: Partial<Record<Anchor | "root", PathView>>;
  /** The entries of the index that could match them, kept because several actions share their paths. */
  candidates?: readonly number[];
}

/** Paths in the form that restricting patterns compare, from one directory down. */
export interface PathView {
  named: readonly string[];
  trees: readonly string[];
  /** One of the trees holds that directory itself. */
  enclosed: boolean;
}

/** One thing that an event would do, which rules judge on its own. */
export interface Action {
  tool: Tool | undefined;
  /**
   * A `call` needs a verdict or the default. The others can only be restricted, by the patterns made
   * for them: the `operands` of a command, and `text` that looks like a command or spans several.
   */
  kind: "call" | "operands" | "text";
  command?: Command;
  chain?: Chain;
  paths: Paths;
  urls: readonly string[];
}

const NO_PATHS: Paths = { named: [], real: [], trees: [], views: {} };

/** An unknown part may be a directory that the next `..` leaves again, or nothing at all. */
function guessesAt(path: string): string[] {
  const emptied = path.split("/").map((name) => replaceUnknown(name, "") || name);
  return [cleanPath(replaceUnknown(path, "_")), cleanPath(emptied.join("/"))];
}

function pathsOf(files: readonly FileUse[], place: Place, givenReal?: readonly string[]): Paths {
  if (files.length === 0 && !givenReal) return NO_PATHS;
  const real = givenReal?.map((path) => cleanPath(joinPath(place.cwd, path))) ?? [];
  const named = [...real];
  const trees: string[] = [];
  let isKnown = true;
  for (const { path, access } of files) {
    place.effort.scan(path);
    const forms = [cleanPath(path)];
    for (const followed of givenReal ? [] : place.realPaths(path)) {
      real.push(followed);
      if (!forms.includes(followed)) forms.push(followed);
    }
    if (hasUnknown(path)) {
      isKnown = false;
      forms.push(...guessesAt(path));
    }
    named.push(...forms);
    if (access === "replace") trees.push(...forms);
  }
  return { named, real: isKnown ? real : [], trees, views: {} };
}

function eventFiles({ paths = [] }: PolicyEvent, place: Place): FileUse[] {
  return paths
    .filter((path) => path !== "")
    .flatMap((path) => readingsOf(place.cwd, place.expandHome(path)))
    .map((path) => ({ path, access: "read" }));
}

/** The event as a whole. */
export function eventAction(event: PolicyEvent, place: Place): Action {
  const paths = pathsOf(
    eventFiles(event, place),
    place,
    event.realPaths?.length ? event.realPaths : undefined,
  );
  return { tool: event.tool, kind: "call", paths, urls: event.url ? [event.url] : [] };
}

/** The paths of each list of operands met so far. A line repeats most of them, once for each way it may go. */
type Met = Map<string, Paths>;

function addCommand(command: Command, place: Place, met: Met | undefined, actions: Action[]): void {
  const urls = command.args.operands
    .filter(({ role, text }) => role !== "mention" && text.includes("://") && /^[a-z]{2,10}:\/\//i.test(text))
    .map(({ text }) => text);
  const key = met ? command.files.map(({ path, access }) => `${access} ${path}`).join("\0") : "";
  const known = key === "" ? NO_PATHS : met?.get(key);
  const paths = known ?? pathsOf(command.files, place);
  actions.push({
    tool: "shell.exec",
    kind: command.standing === "certain" ? "call" : "text",
    command,
    paths,
    urls,
  });
  if (known) return;
  met?.set(key, paths);
  actions.push({ tool: "file.read", kind: "operands", paths, urls: [] });
  const written = command.files.filter(({ access }) => access !== "read");
  if (written.length > 0) {
    const writtenPaths = written.length === command.files.length ? paths : pathsOf(written, place);
    actions.push({ tool: "file.write", kind: "operands", paths: writtenPaths, urls: [] });
  }
}

/** What a shell line does. Operands are skipped when no rule looks at paths, as resolving them costs. */
export function shellActions(
  reading: Reading,
  event: PolicyEvent,
  place: Place,
  seesPaths: boolean,
): Action[] {
  const { commands, pipelines, redirections } = reading;
  const actions: Action[] = [];
  const met: Met | undefined = seesPaths ? new Map() : undefined;
  for (const command of commands) addCommand(command, place, met, actions);
  const whole = eventAction(event, place);
  if (!commands.some(({ standing }) => standing === "certain")) actions.push(whole);
  else if (whole.paths !== NO_PATHS) {
    actions.push({ ...whole, kind: "operands" }, { ...whole, tool: "file.read", kind: "operands" });
  }
  for (const file of redirections) {
    const paths = pathsOf([file], place);
    actions.push(
      { tool: file.access === "read" ? "file.read" : "file.write", kind: "call", paths, urls: [] },
      { tool: "shell.exec", kind: "operands", paths, urls: [] },
    );
  }
  const chains = [...pipelines];
  if (commands.length > 1) {
    chains.push({ kind: "line", stages: commands.map((command) => [command]), texts: [event.command ?? ""] });
  }
  for (const chain of chains)
    actions.push({ tool: "shell.exec", kind: "text", chain, paths: NO_PATHS, urls: [] });
  return actions;
}
