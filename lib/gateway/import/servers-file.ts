import { type ParseError, parse, printParseErrorCode, visit } from "jsonc-parser";
import { Refusal } from "@/lib/base/errors";
import { isObject } from "@/lib/base/json";

/** The entries of a harness's `mcpServers` (or VS Code's `servers`), which may have comments. */
export function readServersFile(file: string, text: string): [name: string, entry: unknown][] {
  const refuse = (offset: number, cause: string): Refusal =>
    new Refusal(
      "BAD_REQUEST",
      `${file}:${text.slice(0, offset).split("\n").length}: ${cause}. Nothing was imported.`,
    );
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) throw refuse(error.offset, `this is not valid JSON (${printParseErrorCode(error.error)})`);

  const keys: Set<string>[] = [];
  visit(text, {
    onObjectBegin: () => void keys.push(new Set()),
    onObjectEnd: () => void keys.pop(),
    onObjectProperty(key, offset) {
      if (keys.at(-1)?.has(key)) throw refuse(offset, `the key "${key}" appears twice; keep one`);
      keys.at(-1)?.add(key);
    },
  });

  const servers = isObject(settings) && (settings.mcpServers ?? settings.servers);
  if (isObject(servers)) return Object.entries(servers);
  throw new Refusal(
    "BAD_REQUEST",
    `${file} has no "mcpServers" object. Give a file such as .mcp.json or ~/.claude.json.`,
  );
}
