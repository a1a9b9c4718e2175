import { baseName } from "../paths";
import { findFlag } from "./arguments";
import { quoteWord } from "./quote";
import type { Shell } from "./shell";
import type { Command } from "./types";
import { DECODED, DOWNLOADED, derivedFrom, SHELL_SETUP, UNKNOWN, uncertain } from "./unknown";

const names = (list: string): ReadonlySet<string> => new Set(list.split(" "));

const SILENT = names(": true false cd export set");
const DOWNLOADERS = names("curl wget fetch aria2c http https xh nc ncat netcat socat lynx iwr irm");
const DECODERS = names("base64 base32 basenc xxd openssl uudecode rev gunzip zcat bzcat xzcat gzip gpg");
const SETS_UP_SHELL = names(
  "ssh-agent direnv pyenv rbenv nodenv goenv jenv brew conda mamba micromamba fnm mise asdf starship zoxide " +
    "minikube docker-machine dircolors opam keychain dbus-launch",
);
/** These may pass their input on unchanged. */
const FILTERS = names(
  "cat grep egrep fgrep rg sed awk gawk head tail sort uniq tr cut tac dd envsubst sponge pv",
);

const SPELLS_LETTERS = /\\(?:x[4-7][\da-f]|0?1[0-7]{2})/i;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\" };

function unescaped(text: string): string {
  return text.replace(
    /\\(?:x([\da-f]{1,2})|u([\da-f]{1,4})|(0?[0-7]{1,3})|(.))/gis,
    (all, byte, unit, octal, other) => {
      if (other !== undefined) return ESCAPES[other] ?? all;
      return String.fromCharCode(
        octal === undefined ? Number.parseInt(byte ?? unit, 16) : Number.parseInt(octal, 8),
      );
    },
  );
}

function echoed(values: readonly string[]): string {
  const start = values.findIndex((value) => !/^-[neE]+$/.test(value));
  const flags = values.slice(0, start === -1 ? undefined : start).join("");
  const text = (start === -1 ? "" : values.slice(start).join(" ")) + (flags.includes("n") ? "" : "\n");
  if (flags.includes("e")) return unescaped(text);
  // The echo of zsh and dash reads escapes without being asked.
  return text === unescaped(text) ? text : text + uncertain(unescaped(text));
}

/** What printf makes of a format and its arguments. */
export function formatted([format = "", ...values]: readonly string[], { place }: Shell): string {
  let output = "";
  let next = 0;
  do {
    place.effort.scan(format);
    output += unescaped(format).replace(/%[-+ #\d.*]*([%a-z])/gi, (all, kind) => {
      if (kind === "%") return kind;
      const value = values[next++] ?? "";
      if (/^%-?\d*s$|^%d$/.test(all)) return value;
      return (
        { "%q": quoteWord(value), "%c": value.slice(0, 1), "%b": unescaped(value) }[all] ?? derivedFrom(value)
      );
    });
  } while (next > 0 && next < values.length);
  return output;
}

/** What reading a file gives, as far as the line shows. */
export function contentOf(path: string, stdin: string | undefined, shell: Shell): string | undefined {
  if (path === "-" || (path[0] === "/" && /^\/(?:dev\/stdin|(?:dev|proc\/self)\/fd\/\d)$/.test(path)))
    return stdin;
  return path === "/dev/tty" ? undefined : (shell.contents.get(baseName(path)) ?? UNKNOWN);
}

/** Remembers that a file now holds a download or decoded text, in case the line goes on to run it. */
export function noteWritten(path: string, content: string, shell: Shell): void {
  if (derivedFrom(content) !== UNKNOWN) shell.contents.set(baseName(path), derivedFrom(content));
}

function printedBy(command: Command, stdin: string | undefined, shell: Shell): string | undefined {
  const { program, argv, args, cwd } = command;
  const operands = args.operands.map(({ text }) => text);
  const values = argv.slice(1);
  // Letters are spelled as numbers only to hide them. The mark stands in a comment, so the text still reads.
  const mark =
    (program === "echo" || program === "printf") && values.some((value) => SPELLS_LETTERS.test(value))
      ? `\n#${DECODED}`
      : "";
  if (program === "echo") return echoed(values) + mark;
  if (program === "printf")
    return values[0] === "-v" ? "" : formatted(values.slice(values[0] === "--" ? 1 : 0), shell) + mark;
  if (SILENT.has(program)) return "";
  if (program === "yes") return uncertain(values.join(" "));
  if (program === "pwd") return cwd ?? UNKNOWN;
  if (program === "which" || (program === "command" && findFlag(args, "-v")))
    return `${UNKNOWN}/${operands[0]}`;
  if (program === "tee") return stdin;
  if (DOWNLOADERS.has(program)) return DOWNLOADED;
  if (SETS_UP_SHELL.has(program) || operands[0] === "completion") return SHELL_SETUP;

  const files = args.operands
    .filter(({ role }) => role === "read")
    .map(({ text }) => contentOf(text, stdin, shell));
  if (program === "cat" && args.flags.length === 0)
    return files.length > 1 ? files.join("") : files.length === 1 ? files[0] : stdin;
  const input = (stdin ?? "") + files.join("");
  if (DECODERS.has(program)) return derivedFrom(input + DECODED);
  if (!FILTERS.has(program) || derivedFrom(input) !== UNKNOWN) return derivedFrom(input);
  return uncertain(stdin ?? "") || UNKNOWN;
}

/** What a command prints, as far as can be told. Absent if it passes the terminal on, as a bare `cat` does. */
export function outputOf(command: Command, stdin: string | undefined, shell: Shell): string | undefined {
  const output = printedBy(command, stdin, shell);
  if (output === undefined) return undefined;
  shell.place.effort.scan(output);
  if (derivedFrom(output) === UNKNOWN) return output;
  for (const { path, access } of command.files) if (access !== "read") noteWritten(path, output, shell);
  return output;
}
