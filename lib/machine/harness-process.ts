import { readFileSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { HarnessName } from "@/lib/harness/harness";

export interface HarnessProcess {
  /** Its process id with its start time, as ids are used again. */
  id: string;
  /** Its executable, and its script if that is Node. */
  files: string[];
}

const PROGRAMS: Record<HarnessName, { command: string; package: string }> = {
  "claude-code": { command: "claude", package: "@anthropic-ai/claude-code" },
  codex: { command: "codex", package: "@openai/codex" },
  gemini: { command: "gemini", package: "@google/gemini-cli" },
};

const SHELL = /\/(ba|da|z|k|a|fi)?sh$|\/busybox$/;

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The nearest ancestor that is not a shell. Only Linux says, through /proc. */
export function harnessProcess(pid = process.ppid): HarnessProcess | undefined {
  return attempt(() => {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const executable = realpathSync(`/proc/${pid}/exe`);
    if (SHELL.test(executable)) return harnessProcess(Number(fields[1]));
    const script = readFileSync(`/proc/${pid}/cmdline`, "utf8")
      .split("\0")
      .slice(1)
      .find((word) => word.startsWith("/"));
    return { id: `${pid}@${fields[19]}`, files: script ? [executable, script] : [executable] };
  });
}

/** Where the harness's command really is, if it is on the PATH. */
export function findCommand(harness: HarnessName): string | undefined {
  const places = (process.env.PATH ?? "")
    .split(delimiter)
    .map((directory) => join(directory, PROGRAMS[harness].command));
  return places.map((place) => attempt(() => realpathSync(place))).find(Boolean);
}

function versionAt(harness: HarnessName, file: string): string | undefined {
  // Claude Code's own installer names the file after the version.
  const inPath = /\/(?:claude\/versions|Caskroom\/(?:codex|claude-code))\/(\d+\.\d+\.\d+)/.exec(file)?.[1];
  if (inPath) return inPath;
  for (let directory = dirname(file); directory !== dirname(directory); directory = dirname(directory)) {
    const manifest = attempt(() => JSON.parse(readFileSync(join(directory, "package.json"), "utf8")));
    if (String(manifest?.name).startsWith(PROGRAMS[harness].package))
      return /^[\d.]*\d/.exec(manifest.version)?.[0];
  }
  return undefined;
}

/** No payload carries it, and asking the harness takes seconds. Without it, a rule's `name>=2.1` fails. */
function harnessVersion(harness: HarnessName, running?: HarnessProcess): string | undefined {
  const files = running?.files.map((file) => attempt(() => realpathSync(file))) ?? [findCommand(harness)];
  return files.map((file) => file && versionAt(harness, file)).find(Boolean);
}

/** What a session reports as its harness: `codex/0.177.4`, or the name alone. */
export function withVersion(harness: HarnessName, running?: HarnessProcess): string {
  const version = harnessVersion(harness, running);
  return version ? `${harness}/${version}` : harness;
}
