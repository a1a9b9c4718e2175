import type { Effort } from "./effort";
import { hasUnknown } from "./shell/unknown";
import type { Disk, PolicyEvent, Subject } from "./types";

const UNTIDY = ["\\", "//", "/./", "/../"];

/** Nearly every hook asks this, and an expression would take it longer to compile than to run. */
function isClean(path: string): boolean {
  const enclosed = path[0] === "/" ? `${path}/` : `/${path}/`;
  const hasCapitalDrive = path[1] === ":" && path[0] !== path[0]?.toLowerCase();
  return path === "" || !(hasCapitalDrive || UNTIDY.some((part) => enclosed.includes(part)));
}

const hasDrive = (path: string): boolean => path[1] === ":" && /^[A-Za-z]:(?:\/|$)/.test(path);

export const isAbsolute = (path: string): boolean => path[0] === "/" || hasDrive(path);

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** The form in which restricting patterns compare paths, as case-insensitive file systems do. */
export const fold = (text: string): string => (/[^ -~]/.test(text) ? text.normalize() : text).toLowerCase();

/** One spelling for a path: forward slashes, a lower-case drive letter, and no `.` or `..`. */
export function cleanPath(path: string): string {
  if (isClean(path)) return path;
  const slashed = path.replaceAll("\\", "/").replace(/^\/\/[?.]\/(?=[A-Za-z]:)/, "");
  const drive = hasDrive(slashed) ? slashed.slice(0, 2).toLowerCase() : "";
  const root = isAbsolute(slashed) ? `${drive}/` : "";
  const segments: string[] = [];
  for (const segment of slashed.slice(drive.length).split("/")) {
    if (segment === "" || segment === ".") continue;
    const last = segments.at(-1);
    // Nobody knows what lies above an unknown directory, so the path has to stay unknown.
    if (segment !== "..") segments.push(segment);
    else if (last !== undefined && last !== ".." && !hasUnknown(last)) segments.pop();
    else if (last !== undefined || root === "") segments.push(segment);
  }
  return root + segments.join("/") || ".";
}

/** A path as seen from a directory, not yet cleaned. */
export function joinPath(directory: string | undefined, path: string): string {
  const isFromRoot = isAbsolute(path) || (path.includes("\\") && /^(?:[A-Za-z]:)?\\/.test(path));
  return !directory || isFromRoot ? path : `${directory}/${path}`;
}

/** Stands for a backslash that is part of a name, so that cleaning leaves it alone. */
const BACKSLASH = "\uFDD4";

/** `a\b/../..` and `c:/../..` lead to one place on Windows and to another elsewhere, so both count. */
export function readingsOf(directory: string | undefined, path: string): string[] {
  const joined = joinPath(directory, path);
  const isPosix = path[0] === "/" || directory?.[0] === "/";
  if (!isPosix || !(path.includes("\\") || hasDrive(path))) return [joined];
  const literal = path.replaceAll("\\", BACKSLASH);
  return [joined, path[0] === "/" ? literal : `${directory}/${literal}`];
}

/** What is left of a path inside a directory: empty for the directory itself, else with a leading slash. */
export function below(directory: string, path: string): string | undefined {
  const base = directory.endsWith("/") ? directory.slice(0, -1) : directory;
  return path.startsWith(base) && (path[base.length] ?? "/") === "/" ? path.slice(base.length) : undefined;
}

/** What one question to the disk costs, next to reading one word. */
const DISK_STEPS = 30;
/** No file system opens a longer one. */
const LONGEST_PATH = 32_768;
/** Up to this length a path may be followed one directory at a time. */
const USUAL_PATH = 512;

function askRealPath(disk: Disk, path: string): string {
  const real = disk.realPath(path.replaceAll(BACKSLASH, "\\"));
  return cleanPath(real[0] === "/" ? real.replaceAll("\\", BACKSLASH) : real);
}

/** The directories that a path pattern can start from, besides the root. */
export type Anchor = "workspace" | "home" | "state";

/** A directory as it is named and as it really is. */
interface Forms {
  forms: string[];
  folded: string[];
}

/** Where an event happens, and the disk if the machine is at hand. */
export class Place {
  readonly home: string;
  readonly state: string;
  readonly workspace: string | undefined;
  readonly cwd: string | undefined;
  readonly #anchors: Partial<Record<Anchor, Forms>> = {};
  #followed: Map<string, string> | undefined;
  #missing: Set<string> | undefined;
  #listed: Map<string, readonly string[]> | undefined;

  constructor(
    subject: Subject,
    event: PolicyEvent,
    readonly effort: Effort,
    readonly disk?: Disk,
  ) {
    this.home = cleanPath(event.home || `/home/${subject.user}`);
    this.state = event.stateDirectory ? cleanPath(event.stateDirectory) : `${this.home}/.straza`;
    this.workspace = event.workspace ? cleanPath(this.expandHome(event.workspace)) : undefined;
    this.cwd = event.cwd ? cleanPath(joinPath(this.workspace, this.expandHome(event.cwd))) : this.workspace;
  }

  expandHome(path: string): string {
    return path[0] === "~" && /^~(?:[/\\]|$)/.test(path) ? this.home + path.slice(1) : path;
  }

  /** Where a path really leads. A `..` after a link leads two ways: programs that clean it first differ. */
  realPaths(path: string): string[] {
    const { disk } = this;
    const clean = cleanPath(path);
    if (!disk || !isAbsolute(clean) || hasUnknown(clean) || clean.length > LONGEST_PATH) return [clean];
    const real = this.#follow(disk, clean);
    if (!path.includes("/..")) return [real];
    const follow = (it: string): string => this.#follow(disk, cleanPath(it));
    const [first = "", ...rest] = path.split(/\/\.\.(?=\/|$)/);
    return [real, follow(rest.reduce((walked, piece) => `${follow(walked || "/")}/..${piece}`, first))];
  }

  #follow(disk: Disk, path: string): string {
    this.effort.scan(path);
    const known = this.#followed?.get(path);
    if (known !== undefined) return known;
    this.effort.spend(DISK_STEPS + path.length / 8);
    const real = this.#followMissing(disk, path) ?? askRealPath(disk, path);
    this.#followed = (this.#followed ?? new Map()).set(path, real);
    return real;
  }

  /** What does not exist lies wherever its directory does, and that is often known already. */
  #followMissing(disk: Disk, path: string): string | undefined {
    const slash = path.lastIndexOf("/");
    if (!disk.lacks || path[0] !== "/" || slash === 0 || path.length > USUAL_PATH) return undefined;
    const parent = path.slice(0, slash);
    if (!this.#missing?.has(parent) && !disk.lacks(path.replaceAll(BACKSLASH, "\\"))) return undefined;
    this.#missing = (this.#missing ?? new Set()).add(path);
    const directory = this.#follow(disk, parent);
    return (directory === "/" ? "" : directory) + path.slice(slash);
  }

  /** The names in a directory. None without a disk. */
  list(directory: string): readonly string[] {
    const names = this.#listed?.get(directory) ?? this.disk?.list(directory) ?? [];
    this.effort.spend(DISK_STEPS);
    this.#listed = (this.#listed ?? new Map()).set(directory, names);
    return names;
  }

  anchor(name: Anchor): Forms {
    const known = this.#anchors[name];
    if (known) return known;
    const named = this[name];
    const forms = named === undefined ? [] : [named];
    for (const real of named && this.disk ? this.realPaths(named) : []) if (real !== named) forms.push(real);
    this.#anchors[name] = { forms, folded: forms.map(fold) };
    return this.#anchors[name];
  }

  /** A workspace that is home, or holds it, is no project: it would hand over every file. */
  get hasProject(): boolean {
    const forms = this.anchor("workspace").folded;
    const homes = this.anchor("home").folded;
    const isProject = (form: string): boolean =>
      /^(?:[a-z]:)?\/./.test(form) && homes.every((home) => below(form, home) === undefined);
    return forms.length > 0 && forms.every(isProject);
  }
}
