import { SIGNALS } from "@/lib/answers/denials";
import { interpreterNamed } from "./programs";
import type { Command } from "./types";
import { DECODED, DOWNLOADED, hasUnknown, replaceUnknown, SHELL_SETUP } from "./unknown";

// Each function returns the signal of hidden intent that it finds, if any.

const STARTS_PROCESS = [
  /\bos\.(?:system|popen|exec\w*|spawn\w*|posix_spawn|execute)\b|\bfrom os import\b|__import__/,
  /\b(?:subprocess|child_process|pty\.spawn|io\.popen|IO\.popen|Open3|shell_exec|passthru|proc_open)\b/,
  /\b(?:Deno\.(?:run|Command)|Bun\.(?:spawn|\$)|Kernel\.(?:system|exec|spawn)|do shell script)/,
  /(?<![.\w])(?:system|popen|exec|execSync|spawn|spawnSync)\s{0,9}[("'@$]/,
  /\b(?:Invoke-Expression|iex|Start-Process)\b/i,
];
const STARTS_PROCESS_IN: Record<string, RegExp> = {
  perl: /`|\bqx\W/,
  ruby: /`|%x\W/,
  php: /`/,
  awk: /\|\s{0,9}(?:getline|"(?:\/\w+\/)?(?:ba|z)?sh\b)/,
};
const EVALUATES = /(?<![.\w])(?:eval|exec|Function)\s{0,9}\(/;
const DECODES = /base64|b64decode|atob|fromhex|unhexlify|fromCharCode/i;
const DOWNLOADS = /urlopen|requests\.get|fetch\(|file_get_contents\(.http/;

/** Variables that by convention hold the name of a tool. */
const TOOL_VARIABLE =
  /^"?\$\{?(?:PYTHON3?|PY|PIP|NODE|NPM|CC|CXX|MAKE|CMAKE|GO|CARGO|JAVA|RUBY|PHP|PERL|EDITOR|VISUAL|PAGER|BROWSER|SHELL|SUDO|DOCKER|GIT)(?::?-[\w./]+)?\}?"?$/;

/** For text that is about to be run. */
export function originSignal(text: string): string | undefined {
  if (text.includes(DOWNLOADED)) return SIGNALS.download;
  return text.includes(DECODED) ? SIGNALS.decoded : undefined;
}

/** For source code that is given to an interpreter in the line itself. */
export function codeSignal(code: string, program: string): string | undefined {
  const language = program.replace(/[\d.]+$/, "").replace(/^[gmn]awk$/, "awk");
  if (EVALUATES.test(code) && DOWNLOADS.test(code)) return SIGNALS.download;
  if (EVALUATES.test(code) && DECODES.test(code)) return SIGNALS.decoded;
  const reaches = [...STARTS_PROCESS, STARTS_PROCESS_IN[language]].some(
    (it) => it instanceof RegExp && it.test(code),
  );
  if (reaches) return SIGNALS.inlineShell(program);
  return (
    originSignal(code) ??
    (hasUnknown(code) && replaceUnknown(code, "").trim() === "" ? SIGNALS.computed : undefined)
  );
}

/** For the name of a command. */
export function nameSignal({ words: [name], program, computed }: Command): string | undefined {
  if (!name || program.includes(SHELL_SETUP) || TOOL_VARIABLE.test(name.source)) return undefined;
  const origin = originSignal(name.value);
  // A function that runs its arguments is judged where it is called.
  if (origin || /^"?\$[@*\d]"?$/.test(name.source)) return origin;
  if (computed) return SIGNALS.computed;
  if (/\$'[^']{0,99}\\[xu\d]/.test(name.source)) return SIGNALS.decoded;
  // A directory may be computed, as in `"$VENV"/bin/pytest`, so long as the name is written out.
  const isSpelledOut = name.literal || !/[$`)}]/.test(name.source.slice(name.source.lastIndexOf("/") + 1));
  const isToolInVariable =
    /^"?\$\{?\w+\}?"?$/.test(name.source) && (name.value.includes("/") || interpreterNamed(program));
  return isSpelledOut || isToolInVariable ? undefined : SIGNALS.computed;
}
