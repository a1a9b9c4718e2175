import { resolve } from "node:path";
import { Refusal } from "@/lib/base/errors";
import type { JsonObject } from "@/lib/base/json";
import type { Action, ToolCall } from "./harness";

/** Payloads are read by hand, because loading a schema library would cost more than the whole decision. */
export function text(object: JsonObject, key: string): string {
  const value = object[key];
  if (typeof value === "string" && value !== "") return value;
  throw new Refusal(
    "BAD_REQUEST",
    `${key} is ${value === undefined || value === "" ? "missing" : "not text"}`,
  );
}

export function optionalText(object: JsonObject, key: string): string | undefined {
  return object[key] === undefined || object[key] === null || object[key] === ""
    ? undefined
    : text(object, key);
}

function texts(object: JsonObject, key: string): string[] {
  const values = [object[key] ?? []].flat();
  if (values.every((value) => typeof value === "string")) return values;
  throw new Refusal("BAD_REQUEST", `${key} is not a list of texts`);
}

/** How a harness's own tools are read, by name. */
export type ToolTable = Readonly<Record<string, (call: ToolCall) => Action | Action[]>>;

/** A tool that the table lacks is `other`, which a rule can still name. */
export function actionsBy(table: ToolTable, call: ToolCall): Action[] {
  const read = Object.hasOwn(table, call.name) ? table[call.name] : undefined;
  return [read?.(call) ?? { tool: "other" as const }]
    .flat()
    .map((action) => ({ toolName: call.name, cwd: call.cwd, ...action }));
}

export const file =
  (tool: "file.read" | "file.write" | "file.edit", key: string) =>
  ({ input }: ToolCall): Action => ({ tool, paths: [text(input, key)] });

/** A search reads its directory, and whatever its file patterns spell out, such as `../.env`. */
export const search =
  (directoryKey: string, ...patternKeys: string[]) =>
  ({ input, cwd }: ToolCall): Action => {
    const directory = optionalText(input, directoryKey) ?? cwd;
    const under = (pattern: string): string => (/^[/~]/.test(pattern) ? pattern : `${directory}/${pattern}`);
    return {
      tool: "file.read",
      paths: [directory, ...patternKeys.flatMap((key) => texts(input, key)).map(under)],
    };
  };

export const shell =
  (directoryKey?: string) =>
  ({ input, cwd }: ToolCall): Action => ({
    tool: "shell.exec",
    command: text(input, "command"),
    cwd: resolve(cwd, (directoryKey && optionalText(input, directoryKey)) || "."),
  });

export const just = (tool: Action["tool"]) => (): Action => ({ tool });

/** `mcp__<server>__<tool>`, as Claude Code and Codex write it. `server` settles a name with `__` in it. */
export function mcpAction({ name, cwd }: ToolCall, server?: string): Action[] | undefined {
  if (!name.startsWith("mcp__")) return undefined;
  const rest = name.slice("mcp__".length);
  const length = server?.length && rest.startsWith("__", server.length) ? server.length : rest.indexOf("__");
  if (length < 1) throw new Refusal("BAD_REQUEST", "tool_name names an MCP server and no tool");
  return [{ tool: "mcp.call", app: server ?? rest.slice(0, length), toolName: rest.slice(length + 2), cwd }];
}
