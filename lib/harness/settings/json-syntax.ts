import {
  applyEdits,
  createScanner,
  type Edit,
  findNodeAtLocation,
  type Node,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import { isObject, type JsonObject } from "@/lib/base/json";
import type { KeyPath, Syntax } from "./syntax";

/** Only what the harness itself can read is accepted: it would pass over the whole file, hooks and all. */
function parseSettings(text: string, comments: boolean): JsonObject {
  const refuse = (line: number, cause: string): never => {
    throw new Error(`line ${line + 1} ${cause}`);
  };
  const keys: Set<string>[] = [];
  let plain = "";
  let copied = 0;
  visit(
    text,
    {
      onObjectBegin: () => void keys.push(new Set()),
      onObjectEnd: () => void keys.pop(),
      onObjectProperty(key, _offset, _length, line) {
        if (keys.at(-1)?.has(key)) refuse(line, `repeats the key "${key}"`);
        keys.at(-1)?.add(key);
      },
      onComment(offset, length, line) {
        if (!comments) refuse(line, "has a comment, which makes the harness ignore the whole file");
        plain += text.slice(copied, offset);
        copied = offset + length;
      },
      onError: (code, _offset, _length, line) =>
        refuse(line, `is not valid JSON (${printParseErrorCode(code)})`),
    },
    { allowEmptyContent: true },
  );
  const settings: unknown = JSON.parse((plain + text.slice(copied)).trim() || "{}");
  if (isObject(settings)) return settings;
  throw new Error("it is not a JSON object");
}

const endOf = (node: Node): number => node.offset + node.length;

function remove(text: string, value: Node): Edit[] {
  const node = value.parent?.type === "property" ? value.parent : value;
  const siblings = node.parent?.children ?? [];
  // A line comment before it keeps its line ending, unless what follows has one too.
  const endsLine = /^[ \t]*,?[ \t]*\r?\n/.test(text.slice(endOf(node)));
  const start = endsLine ? text.slice(0, node.offset).trimEnd().length : node.offset;
  const edit = { offset: start, length: endOf(node) - start, content: "" };

  const commaAfter = node === siblings.at(-1) ? siblings.at(-2) : node;
  if (!commaAfter) return [edit];
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(commaAfter));
  scanner.scan();
  return [edit, { offset: scanner.getTokenOffset(), length: 1, content: "" }];
}

/** Prints as the file does. `newline` starts a line at that depth. */
function styleOf(text: string): {
  newline(depth: number): string;
  print(value: unknown, depth: number): string;
} {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const newline = (depth: number): string => (text.includes("\r\n") ? "\r\n" : "\n") + indent.repeat(depth);
  return {
    newline,
    print: (value, depth) => JSON.stringify(value, null, indent).replaceAll("\n", newline(depth)),
  };
}

/** Adds the last member of an object or list, below any comment on the one before. */
function append(text: string, parent: Node, path: KeyPath, value: unknown): Edit[] {
  const { newline, print } = styleOf(text);
  const depth = path.length;
  const offset = text.slice(0, endOf(parent) - 1).trimEnd().length;
  const key = parent.type === "object" ? `${JSON.stringify(path.at(-1))}: ` : "";
  const closing = text.slice(offset, endOf(parent)).includes("\n") ? "" : newline(depth - 1);
  const member = { offset, length: 0, content: newline(depth) + key + print(value, depth) + closing };
  const last = parent.children?.at(-1);
  return last ? [{ offset: endOf(last), length: 0, content: "," }, member] : [member];
}

/** The library's own `modify` moves the neighbours' comments, or takes them along. */
function set(text: string, path: KeyPath, value: unknown): string {
  const root = parseTree(text);
  if (!root) return set(`${text.trim() && `${text.trimEnd()}\n`}{}\n`, path, value);
  const node = findNodeAtLocation(root, [...path]);
  if (value === undefined) return node ? applyEdits(text, remove(text, node)) : text;
  if (node)
    return text.slice(0, node.offset) + styleOf(text).print(value, path.length) + text.slice(endOf(node));

  const parent = findNodeAtLocation(root, path.slice(0, -1));
  if (!parent) return set(text, path.slice(0, -1), { [String(path.at(-1))]: value });
  return applyEdits(text, append(text, parent, path, value));
}

export const plainJson: Syntax = { parse: (text) => parseSettings(text, false), set };
export const jsonWithComments: Syntax = { parse: (text) => parseSettings(text, true), set };
