import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import type { HarnessName } from "@/lib/harness/harness";
import { STRAZA, scratchHome, succeed } from "../../support/commands";
import type { Server } from "../../support/server";
import { drive } from "./drive";
import { runSealed } from "./sandbox";
import type { Script } from "./scripted-model";

/** A throw-away HOME for one harness. Every command in it runs in the sandbox, with its own /etc. */
export function sealedHome(server: Server, harness: HarnessName) {
  const { home, remove } = scratchHome();
  const sandbox = { home, reach: [server.url] };
  const straza = (...args: string[]) => runSealed([process.execPath, STRAZA, ...args], sandbox);
  return {
    home,
    remove,
    straza,
    enrol: async (user: string) =>
      succeed(straza("enroll", "--server", server.url, "--token", await server.token(user, "enroll"))),
    install: (...options: string[]) => succeed(straza("install", harness, ...options)),
    drive: (script: Script, options: Partial<Parameters<typeof drive>[1]> = {}) =>
      drive(harness, { ...sandbox, ...options }, script),
    list: () => readdirSync(join(home, "project")),
    /** The text of a file in the project, if there is one. */
    read(name: string) {
      const path = join(home, "project", name);
      return existsSync(path) ? readFileSync(path, "utf8") : undefined;
    },
  };
}

export const refIn = (answer: string) =>
  /\(ref ([\w-]{36})\)/.exec(answer)?.[1] ?? `no reference in: ${answer}`;

export const until = (holds: () => Promise<unknown>) => vi.waitUntil(holds, { timeout: 30_000 });

export async function auditOf(server: Server, user: string) {
  const lines = (await server.ctl(["audit", "export"])).split("\n");
  return lines.map((line) => JSON.parse(line)).filter((record) => record.user === user);
}
