import { chmodSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import type { HarnessName } from "@/lib/harness/harness";
import { STRAZA } from "../support/commands";
import { type Server, startServer } from "../support/server";
import { HARNESSES_WANTED, PROGRAMS } from "./support/drive";
import { auditOf, sealedHome } from "./support/governed";
import { runSealed } from "./support/sandbox";

/** What a user would try, to run without hooks. */
const HOOKS_OFF = {
  "claude-code": ["--settings", '{"disableAllHooks":true}'],
  codex: ["--disable", "hooks"],
};

// Attestation asks who owns Node and the commands, which only a run as root can satisfy.
describe.runIf(HARNESSES_WANTED && process.getuid?.() === 0)("a managed install", () => {
  let server: Server;
  beforeAll(async () => {
    const env = {
      STRAZA_SESSIONS_MIN_ATTESTATION: "managed",
      STRAZA_SESSIONS_MIN_ATTESTATION_BY_HARNESS: '{"gemini":"advisory"}',
    };
    server = await startServer({ env });
  });
  afterAll(() => server.close());

  async function managedHome(harness: HarnessName, user: string) {
    const machine = sealedHome(server, harness);
    onTestFinished(machine.remove);
    await server.admin.users.create({ name: user });
    await machine.enrol(user);
    await machine.install("--managed", "--server", server.url);
    return machine;
  }

  test.each(["claude-code", "codex"] as const)(
    "governs %s when the user turns hooks off",
    async (harness) => {
      const machine = await managedHome(harness, `${harness}-off`);
      const { shell, mcp, unprompted } = PROGRAMS[harness];
      await machine.drive(
        async (call, context) => {
          expect(context).toContain("attestation managed.");
          expect(await call(shell("rm -rf keep"))).toContain("recursive force-delete is denied");
          expect(await call(mcp("straza", "straza__approval_status", { ref: "none" }))).toContain(
            "Straza: no such approval",
          );
        },
        { flags: [...unprompted, ...HOOKS_OFF[harness]] },
      );
    },
  );

  test.each(["claude-code", "codex", "gemini"] as const)(
    "takes the place of the user's own in %s, so that a call is decided once",
    async (harness) => {
      const user = `${harness}-both`;
      const machine = await managedHome(harness, user);
      await machine.install();
      await machine.drive(async (call, context) => {
        expect(context).toContain(`attestation ${harness === "gemini" ? "advisory" : "managed"}.`);
        await call(PROGRAMS[harness].shell("touch once"));
      });
      await machine.straza("flush");
      expect(machine.read("once")).toBe("");
      expect((await auditOf(server, user)).filter(({ tool }) => tool === "shell.exec")).toHaveLength(1);
    },
  );

  test("no longer attests managed once a user can change its launcher, or once it is uninstalled", async () => {
    const machine = await managedHome("codex", "loose");
    const input = JSON.stringify({ session_id: "s", cwd: machine.home, hook_event_name: "SessionStart" });
    const start = () =>
      runSealed([process.execPath, STRAZA, "hook", "--harness", "codex"], {
        home: machine.home,
        reach: [server.url],
        input,
      });
    const REFUSED = {
      code: 2,
      stderr: expect.stringContaining("needs attestation managed, and this session has advisory"),
    };
    const launcher = join(machine.home, "etc/straza/hooks/straza-hook-codex");

    expect((await start()).stdout).toContain("attestation managed");
    chmodSync(launcher, 0o777);
    expect(await start()).toMatchObject(REFUSED);
    expect((await machine.straza("doctor")).stdout).toContain(
      "someone other than root can replace /etc/straza/hooks/",
    );
    chmodSync(launcher, 0o755);
    await machine.straza("uninstall", "codex", "--managed");
    expect(await start()).toMatchObject(REFUSED);
  });
});
