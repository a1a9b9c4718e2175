import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  type ParsedNode,
  Parser,
  type Scalar,
  type YAMLMap,
} from "yaml";
import { compareDecimals } from "@/lib/base/decimal";
import { ExactNumber, isObject, type JsonObject } from "@/lib/base/json";
import { LIMITS } from "@/lib/base/limits";

/** A fault at an offset in one document's text. */
export class SyntaxFault extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

const TOO_DEEP = `the document nests deeper than the limit of ${LIMITS.nestingDepth}`;
/** Only a list of next to nothing fits more into a document, and parsing that takes seconds. */
const MOST_ENTRIES = 100_000;
const TOO_LONG = "a list or mapping is longer than the limit of 100,000 entries; split it into several";
const HINTS: Record<string, string> = {
  BAD_ALIAS: "; quote a value that starts with *",
  BLOCK_AS_IMPLICIT_KEY: '; quote a value that holds ": ", and check the indentation',
};

/** Text pasted from a chat or a web page brings things with it that the parser's own words do not name. */
function hintFor(code: string, text: string): string {
  if (/^```/m.test(text)) return "; remove the ``` fence and any prose around it";
  if (text.includes("\u00A0")) return "; the document has a no-break space, so replace that with a plain one";
  return HINTS[code] ?? "";
}

function compose(tokens: CST.Token[]): Document.Parsed | undefined {
  // The library makes an Error for each fault, and their stack traces take seconds in a file that is all faults.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    // Its own check of keys takes quadratic time, so `toValue` makes it.
    const [document] = new Composer({ uniqueKeys: false }).compose(tokens, true);
    return document;
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Parses one document, giving up as soon as it is past a limit or beyond repair. */
export function parseTree(text: string): ParsedNode | null {
  const parser = new Parser();
  const tokens = [];
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    // The stack also holds the document and the scalar being read.
    if (parser.stack.length > LIMITS.nestingDepth + 2) throw new SyntaxFault(TOO_DEEP, parser.offset);
    const open = parser.stack.at(-1);
    if (open && "items" in open && open.items.length > MOST_ENTRIES)
      throw new SyntaxFault(TOO_LONG, open.offset);
    if (tokens.at(-1)?.type === "error") break;
  }
  const document = compose([...tokens, ...parser.end()]);
  const fault = document?.errors[0] ?? document?.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  if (fault) throw new SyntaxFault(fault.message + hintFor(fault.code, text), fault.pos[0]);
  return document?.contents ?? null;
}

function scalarValue({ value, source = "" }: Scalar): unknown {
  if (typeof value !== "number") return value;
  return Math.abs(compareDecimals(source, String(value))) === 1 ? new ExactNumber(source) : value;
}

/** A value, with what it would cost if its aliases were written out. */
interface Built {
  value: unknown;
  size: number;
  depth: number;
}

/** Turns a tree into plain values. An alias shares its anchor's value, so a bomb is measured, not built. */
export function toValue(root: ParsedNode | null): unknown {
  const anchors = new Map<string, Built>();

  function buildMap(map: YAMLMap.Parsed, child: (node: ParsedNode | null) => unknown): JsonObject {
    const entries = new Map<string, unknown>();
    const merged: [string, unknown][] = [];
    for (const { key, value } of map.items) {
      const offset = key?.range[0] ?? map.range[0];
      if (!isScalar(key))
        throw new SyntaxFault("a key must be plain text; quote a value with braces", offset);
      const name = String(key.source ?? child(key));
      if (name === "__proto__") throw new SyntaxFault('"__proto__" cannot be a key', offset);
      if (entries.has(name)) throw new SyntaxFault(`duplicate key "${name}"; keep one of them`, offset);
      if (name !== "<<") entries.set(name, child(value));
      else {
        const sources = [child(value)].flat().reverse();
        if (!sources.every(isObject)) throw new SyntaxFault("<< merges mappings only", offset);
        for (const entry of sources.flatMap(Object.entries)) merged.push(entry);
      }
    }
    return Object.fromEntries([...merged, ...entries]);
  }

  function build(node: ParsedNode | null): Built {
    if (node === null) return { value: null, size: 1, depth: 0 };
    const [offset] = node.range;
    if (isAlias(node)) {
      const anchored = anchors.get(node.source);
      if (anchored) return anchored;
      throw new SyntaxFault(`no anchor is named "${node.source}"${HINTS.BAD_ALIAS}`, offset);
    }
    const built: Built = { value: null, size: 1, depth: 0 };
    const child = (item: ParsedNode | null): unknown => {
      const { value, size, depth } = build(item);
      built.size += size;
      built.depth = Math.max(built.depth, depth + 1);
      if (built.depth > LIMITS.nestingDepth) throw new SyntaxFault(TOO_DEEP, offset);
      if (built.size <= 2 * LIMITS.documentBytes) return value;
      throw new SyntaxFault("its aliases expand the document past the limit of 1 MiB", offset);
    };
    if (isMap(node)) built.value = buildMap(node, child);
    else if (isSeq(node)) built.value = node.items.map(child);
    else Object.assign(built, { value: scalarValue(node), size: 1 + node.source.length });
    if (node.anchor) anchors.set(node.anchor, built);
    return built;
  }

  return build(root).value;
}

/** Where a path leads: its scalar value or else its key, or the nearest thing above it that exists. */
export function offsetOf(root: ParsedNode | null, path: readonly PropertyKey[], at: "key" | "value"): number {
  let node: unknown = root;
  let offset = root?.range[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node) && node.items.find(({ key }) => isScalar(key) && key.source === String(step));
    const item = isSeq(node) && node.items[Number(step)];
    const start = pair ? pair.key : item;
    if (!isNode(start)) return offset;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : item;
  }
  return at === "value" && isScalar(node) && node.value !== null ? (node.range?.[0] ?? offset) : offset;
}
