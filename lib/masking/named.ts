import {
  expandedNames,
  isOpaque,
  isPasswordLike,
  isSecretName,
  mayBeSecret,
  SECRET_NAME,
  type Span,
} from "./values";

/** Secrets that are known by their names: `TOKEN=…`, `"password": "…"`, `--api-key …`. */

const LONGEST_NAME = 100;
/** Each name holds one of these. A hook starts for one call, and without one it compiles no pattern. */
const CUES = ["pass", "secret", "token", "credential", "auth", "cookie", "key", "pwd", "sig", "session"];

/** The end of a name, what joins it to its value, and the value's opening quote. */
const NAMED = new RegExp(
  `(?:(?<secret>${SECRET_NAME})(?<suffix>(?:[_-][a-z\\d]{1,12}){1,2}|\\d)??|key|sig|signature|session)` +
    `(?:\\\\?["'])?(?<joint>[ \\t]{0,40}(?::=|=>|[:=])[ \\t]{0,40}| is | )(?<quote>(?:\\\\?["'])?)` +
    `(?<scheme>(?:Bearer|Basic|Token|Bot) )?`,
  "gi",
);
/** `SECRET_KEY_BASE` holds a secret, and `SECRET_ID` says which one. */
const REFERENCE = /(?:id|ids|name|arn|ref|file|path|dir|url|host|type|command|cmd|env|version|limit|count)$/i;

const WORD = "\\w\\u00c0-\\u167f\\u3040-\\ud7ff!#%*+./:?^~";
/** A value stops at anything that ends a word, expands, redirects or starts another setting, and at a host. */
const VALUE = new RegExp(`(?:[${WORD}-]|@(?![\\w-]{1,63}[.:/])|\\$(?![\\w{(@*'"-])){1,4096}=*`, "y");
/** A whole quoted value on a line of its own may hold more, as no command is near. */
const QUOTED_LINE = {
  '"': new RegExp(`(?:[${WORD},=@-]| (?![-/.~])){1,500}(?=",?\\r?$)`, "my"),
  "'": new RegExp(`(?:[${WORD},=@$-]| (?![-/.~])){1,500}(?=',?\\r?$)`, "my"),
};
const LINE_START = /(?:^|(?<!\\\r?)\n)[ \t]*(?:export |- )?["']?$/;
const LINE_END = /["']?[ \t]{0,40}\r?$/my;
const DOTTED_WORDS = /^\w[\w-]*(?:\.[\w-]+)+$/;

/** One assignment or comment, where the text so far has been nothing else. */
const SETTING = /\s*(?:#.*|(?:export )?(\w+)=(?:'([^'\n]*)'|"([^"\n$`\\]*)"|[\w./:@+=-]*)(?=\s|$))/dy;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

interface Candidate {
  name: string;
  /** How surely the name means a secret: `token`, `token_prod`, or only `key`. */
  sureness: "sure" | "likely" | "possible";
  joint: string;
  value: string;
  /** In quotes, or after a scheme such as `Bearer`. */
  delimited: boolean;
  /** Name and value have a line to themselves, as in a configuration file. */
  alone: boolean;
  expanded: boolean;
}

/** The further a value is from being tied to its name, the more it must look like a secret by itself. */
function isSecret({ name, sureness, joint, value, delimited, alone, expanded }: Candidate): boolean {
  const nextWord = joint === " " && !name.startsWith("--") && !delimited;
  if (sureness === "possible" || nextWord || (joint === ":" && !delimited)) return isOpaque(value);
  const tied = joint === "=" || (/[:=]/.test(joint) && (delimited || (alone && joint.endsWith(": "))));
  if (!tied || expanded || sureness === "likely") return isPasswordLike(value);
  return mayBeSecret(value) || ((delimited || name === name.toUpperCase()) && DOTTED_WORDS.test(value));
}

/** Only at the head of a text is it certain that a quote opens a value, whose `;` or `&` is then no syntax. */
function* leadingSettings(text: string, expanded: ReadonlySet<string>): Generator<Span> {
  for (
    let entry = matchAt(SETTING, text, 0);
    entry;
    entry = matchAt(SETTING, text, entry.index + entry[0].length)
  ) {
    const [, name = "", single, double] = entry;
    const value = single ?? double ?? "";
    const [start = 0, end = 0] = entry.indices?.[2] ?? entry.indices?.[3] ?? [];
    const inert = !expanded.has(name) && !/\s|\$\(|`/.test(value);
    if (inert && isSecretName(name) && mayBeSecret(value)) yield { start, end };
  }
}

export function* namedSecrets(text: string): Generator<Span> {
  const lowered = text.toLowerCase();
  if (!CUES.some((cue) => lowered.includes(cue))) return;
  const expanded = expandedNames(text);
  yield* leadingSettings(text, expanded);
  let covered = 0;
  for (const match of text.matchAll(NAMED)) {
    const { secret, suffix, joint = "", quote = "", scheme } = match.groups ?? {};
    const start = match.index + match[0].length;
    if (start < covered || (suffix && REFERENCE.test(suffix))) continue;
    let nameStart = match.index;
    while (match.index - nameStart < LONGEST_NAME && /[\w-]/.test(text[nameStart - 1] ?? "")) nameStart--;
    const name = /^[\w-]*/.exec(text.slice(nameStart, start))?.[0] ?? "";
    if (!secret && !/[:=]/.test(joint) && !name.startsWith("--")) continue;
    const startsLine = LINE_START.test(text.slice(Math.max(0, nameStart - LONGEST_NAME), nameStart));
    const wholeLine = startsLine && (quote === '"' || quote === "'") ? QUOTED_LINE[quote] : undefined;
    const value = ((wholeLine && matchAt(wholeLine, text, start)) ?? matchAt(VALUE, text, start))?.[0];
    if (!value) continue;
    const end = start + value.length;
    // Reading no value twice keeps this linear.
    covered = end;
    // In source code, the name of a function.
    if (!quote && text[end] === "(") continue;
    const found = isSecret({
      name,
      sureness: secret ? (suffix ? "likely" : "sure") : "possible",
      joint,
      value,
      delimited: quote !== "" || scheme !== undefined,
      alone: startsLine && matchAt(LINE_END, text, end) !== null,
      expanded: expanded.has(name),
    });
    if (found) yield { start, end };
  }
}
