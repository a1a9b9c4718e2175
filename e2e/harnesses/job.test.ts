import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { HARNESS_NAMES } from "@/lib/harness/harness";
import { type Server, startServer } from "../support/server";
import { HARNESSES_WANTED, PROGRAMS } from "./support/drive";
import { auditOf, sealedHome } from "./support/governed";

describe.runIf(HARNESSES_WANTED)("a CI job with an agent token", () => {
  let server: Server;
  beforeAll(async () => {
    server = await startServer();
  });
  afterAll(() => server.close());

  test.each(HARNESS_NAMES)(
    "governs %s with no enrolment, and has uploaded its records when it ends",
    async (harness) => {
      const { shell, mcp } = PROGRAMS[harness];
      const machine = sealedHome(server, harness);
      onTestFinished(machine.remove);
      await server.admin.users.create({ name: harness, type: "agent", sponsor: "admin" });
      await machine.install();
      // Gemini CLI withholds the environment from its hooks when it sees GITHUB_SHA.
      const env = {
        STRAZA_SERVER: server.url,
        STRAZA_TOKEN: await server.token(harness, "agent"),
        GITHUB_SHA: "0",
      };
      await machine.drive(
        async (call) => {
          expect(await call(mcp("straza", "straza__approval_status", { ref: "none" }))).toContain(
            "no such approval",
          );
          expect(await call(shell("rm -rf build"))).toContain("recursive force-delete is denied");
        },
        { env },
      );
      expect(await auditOf(server, harness)).toContainEqual(
        expect.objectContaining({ tool: "shell.exec", effect: "deny" }),
      );
    },
  );
});
