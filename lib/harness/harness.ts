import type { JsonObject } from "@/lib/base/json";
import type { EventKind, PolicyEvent } from "@/lib/policy/types";

export const HARNESS_NAMES = ["claude-code", "codex", "gemini"] as const;
export type HarnessName = (typeof HARNESS_NAMES)[number];

/** What a hook prints, and the code that it exits with. */
export interface Output {
  code: 0 | 2;
  stdout?: object;
  stderr?: string;
}

/** One thing that a tool call would do. A patch or a fetch of several URLs has more than one. */
export type Action = Omit<PolicyEvent, "kind">;

/** `stop` ends a turn, and carries the agent's response. Policy has no such event. */
export type Moment = EventKind | "stop";

export interface ToolCall {
  name: string;
  input: JsonObject;
  cwd: string;
  payload: JsonObject;
}

interface Greeting {
  context: string;
  forPerson: string;
}

/** All that differs between harnesses while a session runs. Their settings files are in `settings/`. */
export interface Harness {
  name: HarnessName;
  /** Its hook events, by its own names. */
  events: Readonly<Record<string, Moment>>;
  /** How long it gives a hook whose settings name no timeout. */
  defaultTimeoutSeconds: number;
  /** How many characters of context it passes on uncut. */
  contextLimit: number;
  actions(call: ToolCall): Action[];
  /** What it makes of an MCP server's or tool's name, unless it reports that exactly. */
  spells?(name: string): string;
  /** Leaves the harness's own permission prompt in place. */
  pass: Output;
  deny(reason: string, kind: Moment): Output;
  greet(greeting: Greeting): Output;
}
