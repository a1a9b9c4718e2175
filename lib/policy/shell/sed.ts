import type { Arguments } from "./arguments";
import type { Launch } from "./launch";
import { UNKNOWN } from "./unknown";

/** What one instruction of a sed script does outside of sed. */
type Effect =
  | { kind: "read" | "write"; path: string }
  | { kind: "run"; text: string }
  /** A line of the input is run, whole or in part. */
  | { kind: "runInput" };

/** Line numbers, separators and the instructions without an argument. Unknown text is taken for an address. */
const INERT = /[^/\\#:abceirstvwyRTW]*/y;
const LINE = /.*/y;
const CONTINUED_LINE = /(?:\\[\s\S]?|[^\\\n])*/y;
const LABEL = /[ \t]*[^;\s]*/y;
const SUBSTITUTION_FLAGS = /[gpeiImM\d \t\uFDD0]*/y;
const REST_OF_BRACKETS = /\^?\]?(?:\[:\w+:\]|[^\]\n])*/y;
const ESCAPES: Record<string, string> = { "\\n": "\n", "\\t": "\t" };
const RADIXES: Record<string, number> = { x: 16, o: 8, d: 10 };
/** The start of an expression that leaves nothing of the line in front of its replacement. */
const FROM_LINE_START = /^(?:\^|\\?\(?\.\*)/;

class ScriptReader {
  #at = 0;

  constructor(private readonly script: string) {}

  *effects(): Generator<Effect> {
    for (this.#take(INERT); this.#at < this.script.length; this.#take(INERT)) {
      const name = this.#next();
      if (name === "/") this.#until("/", "expression");
      else if (name === "\\") this.#until(this.#next(), "expression");
      else if (name === "s") yield* this.#substitution();
      else if (name === "y") this.#twoParts("text");
      else if (name === "e") {
        const text = this.#take(CONTINUED_LINE)
          .replace(/^\s*\\\n?/, "")
          .trim();
        yield text === "" ? { kind: "runInput" } : { kind: "run", text: unescaped(text) };
      } else if ("rR".includes(name)) yield { kind: "read", path: this.#take(LINE).trim() };
      else if ("wW".includes(name)) yield { kind: "write", path: this.#take(LINE).trim() };
      else if ("aic".includes(name)) this.#take(CONTINUED_LINE);
      else this.#take(name === "#" ? LINE : LABEL);
    }
  }

  *#substitution(): Generator<Effect> {
    const [expression, replacement] = this.#twoParts("expression");
    if (this.#take(SUBSTITUTION_FLAGS).includes("e")) {
      yield { kind: "run", text: unescaped(replacement, true) + UNKNOWN };
      if (!FROM_LINE_START.test(expression) || /^\s*(?:&|\\\d|$)/.test(replacement))
        yield { kind: "runInput" };
    }
  }

  #twoParts(first: "expression" | "text"): [string, string] {
    const delimiter = this.#next();
    return [this.#until(delimiter, first), this.#until(delimiter, "text")];
  }

  /** In an expression, a delimiter between brackets is an ordinary character. */
  #until(delimiter: string, part: "expression" | "text"): string {
    const start = this.#at;
    while (this.#at < this.script.length) {
      const character = this.#next();
      if (character === delimiter) return this.script.slice(start, this.#at - 1);
      if (character === "\\") this.#at++;
      else if (character === "[" && part === "expression") this.#take(REST_OF_BRACKETS);
    }
    return this.script.slice(start);
  }

  #next(): string {
    return this.script.charAt(this.#at++);
  }

  #take(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    const text = pattern.exec(this.script)?.[0] ?? "";
    this.#at += text.length;
    return text;
  }
}

/** Text as the shell receives it. What sed fills in from its input is unknown. */
function unescaped(text: string, isReplacement = false): string {
  return text.replace(/\\(?:x[\da-f]{1,2}|[od]\d{1,3}|.)|&/gis, (found) => {
    if (isReplacement && (found === "&" || /^\\\d/.test(found))) return UNKNOWN;
    const radix = RADIXES[found.charAt(1)];
    if (radix && found.length > 2) return String.fromCharCode(Number.parseInt(found.slice(2), radix));
    return ESCAPES[found] ?? found.slice(-1);
  });
}

function effectsOf({ flags, operands }: Arguments, stdin = ""): Generator<Effect> {
  const pieces = [
    ...flags.map(({ spellings: [name], value = "" }) =>
      name === "-e" ? value : name === "-f" && /^(?:-|\/dev\/stdin)$/.test(value) ? stdin : undefined,
    ),
    ...operands.map(({ role, text }) => (role === "mention" ? text : undefined)),
  ];
  return new ScriptReader(pieces.filter((piece) => piece !== undefined).join("\n")).effects();
}

/** What GNU sed hands to a shell, with its `e` instruction or the `e` flag of a substitution. */
export function* sedLaunches(args: Arguments, stdin: string | undefined): Generator<Launch> {
  for (const effect of effectsOf(args, stdin)) {
    if (effect.kind === "run") yield { kind: "script", text: effect.text, stdin: "" };
    if (effect.kind === "runInput") yield { kind: "script", text: stdin || UNKNOWN, stdin: "" };
  }
}

/** The files that a script itself names, with `r` and `w`. */
export function sedFiles(args: Arguments): [path: string, access: "read" | "write"][] {
  return [...effectsOf(args)].flatMap((effect) =>
    "path" in effect && !/^\/dev\/std(?:in|out|err)$/.test(effect.path) ? [[effect.path, effect.kind]] : [],
  );
}
