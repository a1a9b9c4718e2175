import { closeSync, futimesSync, openSync, statSync } from "node:fs";
import { packagePath } from "@/lib/base/package-root";
import type { Machine } from "./machine";

/** A hook starts at most one helper in this time, and an uploader stays for longer than this. */
export const HELPER_MS = 3000;

export const strazaBin = (): string => packagePath("dist/straza.cjs");

export const SOCKET = "daemon.sock";

export const wantsDaemon = (machine: Machine): boolean =>
  machine.enrolled && process.env.STRAZA_DAEMON !== "off";

/** Starts a process that outlives this one, and holds none of its pipes, which a harness waits on. */
export async function detach(
  [program = "", ...args]: string[],
  options: { cwd: string; env?: object; log?: string },
): Promise<void> {
  const { spawn } = await import("node:child_process");
  const output = options.log ? openSync(options.log, "a", 0o600) : "ignore";
  const env = { ...process.env, ...options.env };
  spawn(program, args, { cwd: options.cwd, env, detached: true, stdio: ["ignore", output, output] })
    .on("error", () => {})
    .unref();
  if (typeof output === "number") closeSync(output);
}

const markerOf = ({ directory }: Machine): string => `${directory}/helper-started`;

function noteHelperStarted(machine: Machine): void {
  const descriptor = openSync(markerOf(machine), "w", 0o600);
  futimesSync(descriptor, new Date(), new Date());
  closeSync(descriptor);
}

export function startDaemon(machine: Machine): Promise<void> {
  const { directory } = machine;
  noteHelperStarted(machine);
  // From its new directory, a relative STRAZA_HOME would name another place.
  return detach([process.execPath, strazaBin(), "daemon"], {
    cwd: directory,
    env: { STRAZA_HOME: directory },
  });
}

/** After a hook that ran without the daemon: sees to it that something uploads the spool soon. */
export async function ensureUploader(machine: Machine): Promise<void> {
  const startedAt = statSync(markerOf(machine), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Math.abs(Date.now() - startedAt) < HELPER_MS) return;
  if (wantsDaemon(machine)) return startDaemon(machine);
  noteHelperStarted(machine);
  await detach([process.execPath, strazaBin(), "flush", "--linger"], { cwd: process.cwd() });
}
