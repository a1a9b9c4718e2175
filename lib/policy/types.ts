export const EVENT_KINDS = [
  "session.start",
  "prompt.submit",
  "tool.pre",
  "tool.post",
  "permission.request",
  "subagent.start",
  "subagent.stop",
  "compact.pre",
  "session.end",
] as const;
export const TOOLS = [
  "shell.exec",
  "file.read",
  "file.write",
  "file.edit",
  "net.fetch",
  "mcp.call",
  "task.spawn",
  "other",
] as const;
export const USER_TYPES = ["human", "agent", "service"] as const;
export const AGENCY_MODES = ["interactive", "supervised", "autonomous"] as const;
/** In rising order of assurance. */
export const ATTESTATIONS = ["none", "advisory", "managed"] as const;
/** What a local tool gets when no rule decides. `observe` allows it and notes that `deny` would not. */
export const LOCAL_DEFAULTS = ["allow", "deny", "observe"] as const;

export type EventKind = (typeof EVENT_KINDS)[number];
export type Tool = (typeof TOOLS)[number];
export type UserType = (typeof USER_TYPES)[number];
type AgencyMode = (typeof AGENCY_MODES)[number];
export type Attestation = (typeof ATTESTATIONS)[number];
export type LocalDefault = (typeof LOCAL_DEFAULTS)[number];

/** The other events report what has happened already. */
export const canBeRefused = (kind: EventKind): boolean =>
  kind === "tool.pre" || kind === "permission.request";

/** Who acts. A missing field matches no listed value. */
export interface Subject {
  user: string;
  roles: readonly string[];
  userType?: UserType;
  agencyMode?: AgencyMode;
  swarmId?: string;
  attestation?: Attestation;
  /** `name` or `name/version`. */
  harness?: string;
}

/** What an agent is about to do, in terms that are the same for every harness. */
export interface PolicyEvent {
  kind: EventKind;
  tool?: Tool;
  command?: string;
  /** Wins over `command`. */
  argv?: readonly string[];
  paths?: readonly string[];
  /** Defaults to the cleaned `paths`. */
  realPaths?: readonly string[];
  url?: string;
  app?: string;
  toolName?: string;
  /** As `parseJson` reads them: a number that a double cannot hold arrives as an `ExactNumber`. */
  args?: unknown;
  /** An access row of the user's roles reaches this MCP tool. */
  granted?: boolean;
  workspace?: string;
  cwd?: string;
  home?: string;
  /** The machine's `$STRAZA_HOME`, which patterns name as `${state}`. Defaults to `~/.straza`. */
  stateDirectory?: string;
}

/** The disk as the agent's machine sees it. Passing it in keeps `decide()` free of I/O. */
export interface Disk {
  /** The path with links followed, through its nearest existing ancestor. */
  realPath(path: string): string;
  /** The names in a directory, for expanding globs. Empty when it cannot be read. */
  list(directory: string): readonly string[];
  /** True only if nothing at all has this name. It spares a question for each path below it. */
  lacks?(path: string): boolean;
}

export interface RuleRef {
  setName: string;
  ruleId: string;
}

/** One approval rule that fired, with every default filled in. */
export interface Gate extends RuleRef {
  mode: "approve" | "confirm";
  /** `lasting` is Cedar's `@approval`: held like a hold, and open to any session like a ticket. */
  class: "hold" | "ticket" | "lasting";
  roles: readonly string[];
  /** The rule lists `deciders: [sponsor]`. */
  sponsor: boolean;
  /** `role:`, `user:` and `group:` selectors. */
  approvers: readonly string[];
  quorum: number;
  selfApproval: boolean;
  requirePasskey: boolean;
  /** The channels to tell. All of them when absent. */
  notify?: readonly string[];
  binding: "call" | "tool";
  /** How long a person may take to decide. */
  windowSeconds: number;
  /** How long the call is held. When absent: not at all in a hook, and by its setting at the gateway. */
  waitSeconds?: number;
  /** How long an approval stays usable. A `lasting` one is usable until the window ends instead. */
  useSeconds: number;
  /** The rule's own words. */
  reason?: string;
}

/** What a set in observe mode, or the `observe` default, would have done. */
export interface Observation {
  rule?: RuleRef;
  effect: "deny" | "hold";
}

interface Decided {
  /** The reported rule. Absent when a default or a limit decided. */
  rule?: RuleRef;
  observed?: readonly Observation[];
}

export interface Denial extends Decided {
  effect: "deny";
  /** The whole sentence that the agent reads. */
  reason: string;
}

export interface Permit extends Decided {
  effect: "allow";
  /** Approval rules that must each be satisfied before the call runs, the reported one first. */
  gates: readonly Gate[];
  /** The server must be asked before the call runs. */
  serverCheck: boolean;
  /** The classifier looked at the call and passed it. */
  classify: boolean;
}

export type Decision = Denial | Permit;

/** How a session's conversation is recorded, if it is. */
export type Capture = "redact" | "verbatim" | undefined;
