import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packagePath } from "@/lib/base/package-root";
import { HARNESS_NAMES } from "@/lib/harness/harness";
import { askDaemon } from "@/lib/machine/daemon/socket";
import { run, STRAZA, succeed } from "../support/commands";
import { document } from "../support/documents";
import { type Server, startServer } from "../support/server";
import { HARNESSES_WANTED, PROGRAMS } from "./support/drive";
import { sealedHome, until } from "./support/governed";
import type { CallTool } from "./support/scripted-model";

const WAITING_RULE = {
  id: "waits",
  tools: ["shell.exec"],
  command: { allowPatterns: ["touch gated-*"] },
  effect: "allow",
  mode: "approve",
  approve: { approvers: ["role:admin"], waitSeconds: 100 },
};

/** A copy of the commands that a test may break. */
function copyOfCommands(directory: string) {
  cpSync(packagePath("package.json"), join(directory, "package.json"));
  cpSync(packagePath("dist"), join(directory, "dist"), {
    recursive: true,
    filter: (path) => !/server\.|ctl\./.test(path),
  });
  symlinkSync(packagePath("node_modules"), join(directory, "node_modules"));
  return join(directory, "dist/straza.cjs");
}

describe.runIf(HARNESSES_WANTED).each(HARNESS_NAMES)("%s does not run a command", (harness) => {
  const seen: Record<string, string> = {};
  let server: Server;
  let machine: ReturnType<typeof sealedHome>;

  beforeAll(async () => {
    server = await startServer();
    await server.admin.users.create({ name: "alice" });
    await server.apply(document("PolicySet", "rules", { rules: [WAITING_RULE] }));
    machine = sealedHome(server, harness);
    const env = { HOME: machine.home };
    const state = join(machine.home, ".straza");
    const copy = copyOfCommands(join(machine.home, "copy"));
    await machine.enrol("alice");
    await succeed(run(process.execPath, [copy, "install", harness], { env }));

    // Started out here, where the test can kill it.
    const daemon = spawn(process.execPath, [STRAZA, "daemon"], { env: env as unknown as NodeJS.ProcessEnv });
    const exited = once(daemon, "exit");
    await until(async () => (await askDaemon(state, "status"))?.connected);

    async function script(call: CallTool) {
      const touch = (name: string) => call(PROGRAMS[harness].shell(`touch ${name}`));
      await touch("before");

      process.kill(server.pid(), "SIGSTOP");
      seen.hung = await touch("gated-hung").finally(() => process.kill(server.pid(), "SIGCONT"));

      const files = readdirSync(join(state, "sessions")).map((name) => join(state, "sessions", name));
      const saved = files.map((file) => readFileSync(file));
      for (const file of files) writeFileSync(file, "\0corrupt");
      seen.corrupt = await touch("corrupt");
      for (const [index, file] of files.entries()) writeFileSync(file, saved[index]);
      await touch("between");

      const pending = async () => (await server.admin.approvals.list({ stage: "pending" })).items.length;
      const earlier = await pending();
      const waiting = touch("gated-killed");
      await until(async () => (await pending()) > earlier);
      writeFileSync(copy, "process.exit(1)");
      daemon.kill("SIGKILL");
      seen.killed = await waiting;

      rmSync(join(state, "hooks"), { recursive: true });
      seen.missing = await touch("missing");
    }
    await machine.drive(script).finally(() => daemon.kill("SIGKILL"));
    await exited;
  });

  afterAll(async () => {
    machine.remove();
    await server.close();
  });

  test("although it runs the same command while all is well", () => {
    expect([machine.read("before"), machine.read("between")]).toEqual(["", ""]);
  });

  test("when the server hangs on a gated call", () => {
    expect(seen.hung).toContain(
      "Straza: security layer unreachable for an approval-gated action. Denied (fail-closed)",
    );
    expect(machine.read("gated-hung")).toBeUndefined();
  });

  test("when the state is corrupt", () => {
    expect(seen.corrupt).toContain("Straza: no active Straza session.");
    expect(machine.read("corrupt")).toBeUndefined();
  });

  test("when the daemon is killed mid-call and the fallback fails", () => {
    expect(seen.killed).toContain("neither the daemon nor straza hook answered");
    expect(machine.read("gated-killed")).toBeUndefined();
  });

  test("when the launcher itself is gone", () => {
    expect(seen.missing).toMatch(/straza-hook|hook/i);
    expect(machine.read("missing")).toBeUndefined();
  });
});
