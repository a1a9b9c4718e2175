import { z } from "zod";
import { ExactNumber, isObject, type JsonObject, stringifyJson } from "@/lib/base/json";
import { maskCommand } from "@/lib/masking/command";
import { findSecrets, maskField, maskSecrets } from "@/lib/masking/mask";
import { expandedNames } from "@/lib/masking/values";
import type { PolicyEvent } from "@/lib/policy/types";
import { commandOf, escapesOf, type SeenCall } from "./fingerprint";

export const AGENT_REASON_LENGTH = 2000;
const SUMMARY_LENGTH = 200;
/** What MCP tools that run a shell line call that argument. */
const COMMAND_NAMES = new Set(["command", "cmd", "script"]);

const partSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("command"), text: z.string() }),
  z.object({ type: z.literal("edit"), before: z.string(), after: z.string(), changesSecret: z.boolean() }),
  z.object({ type: z.literal("patch"), text: z.string() }),
  z.object({ type: z.literal("argument"), name: z.string(), text: z.string(), json: z.boolean() }),
]);

/** A call as a person reads it: masked, and never shortened. Every argument is in one of its parts. */
export const shownCallSchema = z.object({
  parts: z.array(partSchema),
  directory: z.string().optional(),
  paths: z.array(z.string()),
  /** Where the paths lead, when that is somewhere else. */
  realPaths: z.array(z.string()),
  /** The agent's own words, which nothing has checked. */
  agentReason: z.string().optional(),
});
export type ShownCall = z.infer<typeof shownCallSchema>;
export type Part = z.infer<typeof partSchema>;

/** Masks one value of a call by its name. */
type Mask = (name: string, value: string) => string;

/** Indented JSON with its number text kept. A value is masked by the name that it has. */
function maskedJson(mask: Mask, name: string, value: unknown, indent = ""): string {
  if (value instanceof ExactNumber) return value.text;
  if (typeof value === "string") return JSON.stringify(mask(name, value));
  if (typeof value !== "object" || value === null) return String(value ?? null);
  const inner = `${indent}  `;
  const lines = Array.isArray(value)
    ? value.map((item) => maskedJson(mask, name, item, inner))
    : Object.entries(value).map(
        ([key, item]) => `${JSON.stringify(maskSecrets(key))}: ${maskedJson(mask, key, item, inner)}`,
      );
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  if (lines.length === 0) return `${open}${close}`;
  return `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}`;
}

function argumentPart(mask: Mask, name: string, value: unknown): Part {
  const json = typeof value !== "string";
  const text = json ? maskedJson(mask, name, value) : mask(name, value);
  return { type: "argument", name: maskSecrets(name), text, json };
}

/** The names that harnesses and file servers give to the two sides of a replacement. */
const EDIT_SIDES = [
  ["old_string", "new_string"],
  ["oldText", "newText"],
] as const;

const sidesOf = (value: unknown): readonly [string, string] | undefined =>
  EDIT_SIDES.find((sides) => isObject(value) && sides.every((side) => typeof value[side] === "string"));

/** Two masks look alike, so a diff alone would not show that one secret became another. */
function editPart(oldText: string, newText: string): Part {
  const [old = "", next] = [oldText, newText].map((text) =>
    findSecrets(text)
      .map(({ start, end }) => text.slice(start, end))
      .join("\n"),
  );
  return {
    type: "edit",
    before: maskSecrets(oldText),
    after: maskSecrets(newText),
    changesSecret: old !== "" && old !== next,
  };
}

function partsOf(mask: Mask, input: JsonObject, isFileTool: boolean): Part[] {
  const sides = sidesOf(input);
  return Object.entries(input).flatMap(([name, value]): Part[] => {
    if (name === sides?.[0]) return [editPart(String(value), String(input[sides[1]]))];
    if (name === sides?.[1]) return [];
    if (name === "edits" && Array.isArray(value) && value.length > 0 && value.every(sidesOf)) {
      return value.flatMap((edit) => partsOf(mask, edit, isFileTool));
    }
    if (isFileTool && typeof value === "string" && value.startsWith("*** Begin Patch")) {
      return [{ type: "patch", text: maskSecrets(value) }];
    }
    return [argumentPart(mask, name, value)];
  });
}

function maskFor(input: unknown): Mask {
  const expanded = expandedNames(stringifyJson(input));
  return (name, value) =>
    COMMAND_NAMES.has(name) ? maskCommand(value) : maskField(name, value, expanded.has(name));
}

/** Any value as indented JSON, with its secrets masked. */
export const showJson = (value: unknown): string => maskedJson(maskFor(value), "", value);

/** Shows what `substanceOf` binds and no more, so that nothing on the page can differ when the call runs. */
export function showCall({ event, input }: SeenCall, reason?: string): ShownCall {
  const fields = isObject(input) ? input : input == null ? {} : { input };
  const command = commandOf(event);
  const { cwd, paths = [], realPaths = [] }: Partial<PolicyEvent> = event.tool === "mcp.call" ? {} : event;
  const mask = maskFor(fields);
  const directory = cwd && maskSecrets(cwd);
  if (command !== undefined) {
    const said = reason ?? fields.description;
    return {
      parts: [{ type: "command", text: maskCommand(command) }, ...partsOf(mask, escapesOf(fields), false)],
      directory,
      paths: [],
      realPaths: [],
      agentReason: typeof said === "string" ? maskSecrets(said).slice(0, AGENT_REASON_LENGTH) : undefined,
    };
  }
  return {
    parts: partsOf(mask, fields, event.tool === "file.edit" || event.tool === "file.write"),
    directory,
    paths: paths.map(maskSecrets),
    realPaths: realPaths
      .filter((real, at) => real !== paths[at] && real !== `${cwd}/${paths[at]}`)
      .map(maskSecrets),
    agentReason: reason && maskSecrets(reason),
  };
}

/** What the audit keeps of a call, which is masked already. Undefined when it keeps nothing to show. */
export function showKept(event: PolicyEvent): ShownCall | undefined {
  const { url, cwd: directory, paths = [] } = event;
  const command = commandOf(event);
  if (command !== undefined)
    return { parts: [{ type: "command", text: command }], directory, paths: [], realPaths: [] };
  const parts: Part[] = url ? [{ type: "argument", name: "url", text: url, json: false }] : [];
  return parts.length + paths.length > 0 ? { parts, paths: [...paths], realPaths: [] } : undefined;
}

/** Masked text as one short line, for a list. */
export function oneLine(text: string): string {
  const line = text.slice(0, SUMMARY_LENGTH).replaceAll("\n", " ⏎ ");
  return text.length > SUMMARY_LENGTH ? `${line}…` : line;
}

export function summaryOf({ parts, paths }: ShownCall): string {
  const [first] = parts;
  if (first?.type === "command") return oneLine(first.text);
  if (paths.length > 0) return oneLine(paths.join(", "));
  const pairs = parts.flatMap((part) => {
    if (part.type !== "argument") return [];
    const text = part.text.slice(0, SUMMARY_LENGTH + 1);
    return `${part.name}: ${part.json ? text.replace(/\n */g, " ") : text}`;
  });
  return oneLine(pairs.join(", "));
}
