import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Socket } from "node:net";
import type { Writable } from "node:stream";

/** Remembers the last line that it was sent, and kills those groups when its input ends. */
const SCRIPT =
  'trap "" INT TERM HUP; while read -r line; do groups=$line; done; for g in $groups; do kill -s KILL -- "-$g"; done';

const groups = new Set<number>();
let reaper: ChildProcessByStdio<Writable, null, null> | undefined;

function tellReaper(): void {
  if (!reaper && groups.size > 0) {
    const started = spawn("/bin/sh", ["-c", SCRIPT], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
    started.on("error", () => {}).unref();
    (started.stdin.on("error", () => {}) as Socket).unref();
    started.on("exit", () => {
      if (reaper !== started) return;
      reaper = undefined;
      tellReaper();
    });
    reaper = started;
  }
  reaper?.stdin.write(`${[...groups].join(" ")}\n`);
  if (groups.size > 0) return;
  reaper?.stdin.end();
  reaper = undefined;
}

/**
 * Has a process group killed when this process ends, however it ends. No handler runs after `kill -9`,
 * but the kernel closes the pipe to a small shell, which does it. Returns the function that undoes this.
 */
export function reapOnExit(group: number): () => void {
  groups.add(group);
  tellReaper();
  return () => {
    if (groups.delete(group)) tellReaper();
  };
}
