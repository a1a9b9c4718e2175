import { Refusal } from "@/lib/base/errors";
import type { Action } from "./harness";

/** Codex trims a line, by Unicode's idea of white space, before it looks for a header. */
const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/s;

function trim(line: string): string {
  const space = /\p{White_Space}/u;
  let [start, end] = [0, line.length];
  while (start < end && space.test(line.charAt(start))) start++;
  while (end > start && space.test(line.charAt(end - 1))) end--;
  return line.slice(start, end);
}

/** Every file that a Codex patch touches. A line that only looks like a header counts too, which is the safe side. */
export function patchActions(patch: string): Action[] {
  const written = new Set<string>();
  const edited = new Set<string>();
  let updating: string | undefined;
  for (const line of patch.split("\n")) {
    const [, header, rest] = HEADER.exec(trim(line)) ?? [];
    if (rest === undefined) continue;
    const path = trim(rest);
    if (!path) throw new Refusal("BAD_REQUEST", `the patch has a header, "${header}", without a path`);
    // A move removes the file that was being updated.
    if (header === "Move to" && updating) written.add(updating);
    (header === "Update File" ? edited : written).add(path);
    updating = header === "Update File" ? path : undefined;
  }
  if (written.size + edited.size === 0) throw new Refusal("BAD_REQUEST", "the patch names no file");
  const actions: Action[] = [
    { tool: "file.write", paths: [...written] },
    { tool: "file.edit", paths: [...edited] },
  ];
  return actions.filter(({ paths }) => paths?.length);
}
