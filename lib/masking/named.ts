import { expandedNames, isOpaque, isPasswordLike, mayBeSecret, SECRET_NAME, type Span } from "./values";

/** Secrets that are known by their names: `TOKEN=…`, `"password": "…"`, `--api-key …`. */

const LONGEST_NAME = 100;

/** The end of a name, what joins it to its value, and the value's opening quote. */
const NAMED = new RegExp(
  `(?:(?<secret>${SECRET_NAME})|key|sig|signature|session|sid)(?:\\\\?["'])?` +
    `(?<joint>[ \\t]{0,40}(?::=|=>|[:=])[ \\t]{0,40}| )(?<quote>(?:\\\\?["'])?)` +
    `(?<scheme>(?:Bearer|Basic|Token|Bot) )?`,
  "gi",
);

// A value stops at anything that ends a word, expands, redirects or starts another setting, and at a host.
const CHARACTER = "[\\p{L}\\p{N}_!#%*+./:?^~-]|@(?![\\w-]{1,63}[.:/])|\\$(?![\\w{(@*'\"-])";
const VALUE = new RegExp(`(?:${CHARACTER}){1,4096}=*`, "uy");
/** A whole quoted value on a line of its own may hold more, as no command is near. */
const QUOTED_LINE = {
  '"': /(?:[\p{L}\p{N}_!#%*+,./:=?@^~-]| (?![-/.~])){1,500}(?=",?\r?$)/muy,
  "'": /(?:[\p{L}\p{N}_!#$%*+,./:=?@^~-]| (?![-/.~])){1,500}(?=',?\r?$)/muy,
};
const LINE_START = /(?:^|(?<!\\\r?)\n)[ \t]*(?:export |- )?["']?$/;
const LINE_END = /["']?[ \t]{0,40}\r?$/my;

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

interface Candidate {
  /** The name says that it is a secret, where `key` or `session` only allow for one. */
  secret: boolean;
  joint: string;
  value: string;
  /** In quotes, or after a scheme such as `Bearer`. */
  delimited: boolean;
  /** Name and value have a line to themselves, as in a configuration file. */
  alone: boolean;
  expanded: boolean;
}

/** The further a value is from being tied to its name, the more it must look like a secret by itself. */
function isSecret({ secret, joint, value, delimited, alone, expanded }: Candidate): boolean {
  if (!secret) return isOpaque(value);
  if (expanded) return isPasswordLike(value);
  if (joint === "=" || (delimited && joint !== " ") || (alone && joint.endsWith(": ")))
    return mayBeSecret(value);
  return joint === ":" ? isOpaque(value) : isPasswordLike(value);
}

export function* namedSecrets(text: string): Generator<Span> {
  let expanded: Set<string> | undefined;
  let covered = 0;
  for (const match of text.matchAll(NAMED)) {
    const { secret, joint = "", quote = "", scheme } = match.groups ?? {};
    const start = match.index + match[0].length;
    if (start < covered) continue;
    let nameStart = match.index;
    while (match.index - nameStart < LONGEST_NAME && /[\w-]/.test(text[nameStart - 1] ?? "")) nameStart--;
    const name = /^[\w-]*/.exec(text.slice(nameStart, start))?.[0] ?? "";
    if (joint === " " && !name.startsWith("--")) continue;
    const startsLine = LINE_START.test(text.slice(Math.max(0, nameStart - LONGEST_NAME), nameStart));
    const wholeLine = startsLine && (quote === '"' || quote === "'") ? QUOTED_LINE[quote] : undefined;
    const value = (wholeLine && matchAt(wholeLine, text, start)) ?? matchAt(VALUE, text, start);
    if (!value) continue;
    const end = start + value.length;
    // Reading no value twice keeps this linear.
    covered = end;
    // In source code, the name of a function.
    if (!quote && text[end] === "(") continue;
    expanded ??= expandedNames(text);
    const found = isSecret({
      secret: secret !== undefined,
      joint,
      value,
      delimited: quote !== "" || scheme !== undefined,
      alone: startsLine && matchAt(LINE_END, text, end) !== undefined,
      expanded: expanded.has(name),
    });
    if (found) yield { start, end };
  }
}
