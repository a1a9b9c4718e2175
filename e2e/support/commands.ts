import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { packagePath } from "@/lib/base/package-root";

export const STRAZA = packagePath("dist/straza.cjs");
export const STRAZACTL = packagePath("dist/strazactl.cjs");

export interface RunOptions {
  input?: string;
  env?: Record<string, string | undefined>;
  cwd?: string;
}

export async function run(program: string, args: string[], { input = "", env, cwd }: RunOptions = {}) {
  const child = spawn(program, args, { env: env as NodeJS.ProcessEnv, cwd });
  // A command may exit without reading its input.
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { code: code as number | null, stdout, stderr };
}

/** The output of a command that must succeed. */
export async function succeed(running: ReturnType<typeof run>) {
  const { code, stdout, stderr } = await running;
  if (code !== 0) throw new Error(`The command exited with ${code}:\n${stderr}${stdout}`);
  return stdout.trim();
}

/** A throw-away HOME with an otherwise empty environment, and the built commands as run in it. */
export function scratchHome() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "home-")));
  const env = { PATH: process.env.PATH, HOME: home };
  const runner =
    (bin: string) =>
    (args: string[], options: RunOptions = {}) =>
      run(process.execPath, [bin, ...args], { cwd: home, ...options, env: { ...env, ...options.env } });
  return {
    home,
    env,
    straza: runner(STRAZA),
    strazactl: runner(STRAZACTL),
    remove: () => rmSync(home, { recursive: true, force: true, maxRetries: 3 }),
  };
}

export type Home = ReturnType<typeof scratchHome>;
