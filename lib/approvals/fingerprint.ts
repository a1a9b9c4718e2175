import { canonicalJson, isObject, type JsonObject } from "@/lib/base/json";
import type { Vault } from "@/lib/keys/vault";
import { quoteArgv } from "@/lib/policy/shell/quote";
import type { Gate, PolicyEvent } from "@/lib/policy/types";
import { ruleLabel } from "@/lib/protocol/audit-entry";
import type { Agent } from "@/lib/sessions/standing";

/** A call as whoever saw it has it, unmasked. */
export interface SeenCall {
  event: PolicyEvent;
  input: unknown;
}

/** The approval rules that fired, the reported one first. */
export type Gates = readonly [Gate, ...Gate[]];

/** A call with the rules that gate it. */
export interface Gated extends SeenCall {
  agent: Agent;
  gates: Gates;
  appTarget?: string;
}

export interface Fingerprint {
  /** Of the call alone. */
  digest: string;
  /** Of the call, who makes it and the rules that it must satisfy: what one approval is good for. */
  key: string;
}

export const isGated = (gates: readonly Gate[]): gates is Gates => gates.length > 0;

export function commandOf({ tool, command, argv }: PolicyEvent): string | undefined {
  if (tool !== "shell.exec") return undefined;
  return argv?.length ? quoteArgv(argv) : command;
}

/** One rule that binds the exact call is enough to bind it. */
export function freesArguments({ event, gates }: Pick<Gated, "event" | "gates">): boolean {
  return event.tool === "mcp.call" && gates.every(({ binding }) => binding === "tool");
}

/** The options with which a harness lets a command out of its sandbox. */
const ESCAPES = ["dangerouslyDisableSandbox", "sandbox_permissions", "with_escalated_permissions"];

/** A command's other options, such as a timeout, change neither what runs nor what it can reach. */
export function escapesOf(input: unknown): JsonObject {
  const given = isObject(input) ? input : {};
  return Object.fromEntries(ESCAPES.filter((name) => given[name]).map((name) => [name, given[name]]));
}

/** Everything about a call that an approval binds and its page shows. */
export function substanceOf({ event, input }: SeenCall): JsonObject {
  const { tool, app, toolName, cwd, paths, realPaths } = event;
  if (tool === "mcp.call") return { tool, app, toolName, input: input ?? {} };
  const command = commandOf(event);
  if (command !== undefined) return { tool, command, cwd, ...escapesOf(input) };
  // The same relative path, or the same link, can lead to another file the next time.
  return { tool, toolName, input, cwd, paths, realPaths };
}

function identityOf(gated: Gated): JsonObject {
  return {
    ...substanceOf(gated),
    target: gated.appTarget,
    ...(freesArguments(gated) && { input: undefined }),
  };
}

export function fingerprintOf(vault: Vault, gated: Gated): Fingerprint {
  const { agent, gates } = gated;
  const digest = vault.digest(canonicalJson([agent.account.name, identityOf(gated)]));
  // Rewording a rule's reason changes nothing that was approved.
  const rules = Object.fromEntries(gates.map((gate) => [ruleLabel(gate), { ...gate, reason: undefined }]));
  const session = gates[0].class === "hold" ? agent.session : undefined;
  return { digest, key: vault.digest(canonicalJson({ digest, rules, session })) };
}

/** The key of a ticket that was described without a directory, which covers the command in this one too. */
export function anyDirectoryKeyOf(vault: Vault, gated: Gated): string | undefined {
  const { event, gates } = gated;
  if (gates[0].class !== "ticket" || commandOf(event) === undefined || event.cwd === undefined)
    return undefined;
  return fingerprintOf(vault, { ...gated, event: { ...event, cwd: undefined } }).key;
}
