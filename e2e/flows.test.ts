import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { packagePath } from "@/lib/base/package-root";
import { journalApp, write } from "@/lib/flows/testing/journal";
import { runSql, TEST_DIALECTS } from "@/lib/store/testing/databases";
import { document } from "./support/documents";
import { PASSWORD, type Server, startServer } from "./support/server";

describe.each(TEST_DIALECTS)("flows on %s", (dialect) => {
  const journal = journalApp();
  let server: Server;
  beforeAll(async () => {
    server = await startServer({ dialect });
    await server.apply(journal.documents);
    await server.admin.users.change({ name: "admin", grant: ["writers"] });
    await server.admin.users.create({ name: "erin", consoleRole: "editor", password: PASSWORD });
  });
  beforeEach(() => journal.clear());
  afterAll(async () => {
    await server.close();
    journal.remove();
  });

  const reaches = (id: string, state: string) =>
    expect.poll(async () => (await server.admin.flows.get({ id })).state).toBe(state);
  async function approve(id: string) {
    await reaches(id, "waiting");
    const { steps, position } = await server.admin.flows.get({ id });
    await (await server.apiAs("erin")).approvals.decide({ ref: steps[position]!.ref!, verdict: "approve" });
  }

  test("call, approval, call makes each call exactly once across a kill -9 during the wait", async () => {
    const steps = [
      { id: "a", ...write("${inputs.word}") },
      { approval: {} },
      write("after ${steps.a.json.wrote}"),
    ];
    await server.apply(document("Flow", "release", { inputs: { word: {} }, steps }));
    const id = await server.ctl(["flows", "start", "release", "--input", "word=a=b"]);
    await reaches(id, "waiting");
    await server.restart("SIGKILL");
    await approve(id);
    expect(await server.ctl(["flows", "show", id, "--wait"])).toMatch(
      /State +succeeded[\s\S]*Approved by erin/,
    );
    expect(journal.entries()).toEqual(["a=b", "after a=b"]);
  });

  test("a call that a kill -9 interrupts waits for a person, who may repeat or skip it", async () => {
    const latch = journal.latch("crash");
    const steps = [write("${inputs.word}", { until: latch.path }), write("${inputs.word} done")];
    await server.apply(document("Flow", "slow", { inputs: { word: {} }, steps }));
    const start = async (word: string) =>
      (await server.admin.flows.start({ name: "slow", inputs: { word } })).id;
    const [again, skipped] = [await start("again"), await start("skipped")];
    await expect.poll(() => journal.entries().length).toBe(2);
    await server.kill("SIGKILL");
    latch.open();
    // Another replica's call counts as lost only after half a minute of silence.
    if (server.databaseUrl)
      await runSql(server.databaseUrl, `UPDATE "FlowExecution" SET "seenAt" = '2020-01-01'`);
    await server.restart();
    for (const id of [again, skipped]) await reaches(id, "unknown");
    expect(journal.entries().length).toBe(2);

    await server.ctl(["flows", "resolve", again, "--with", "retry"]);
    await server.ctl(["flows", "resolve", skipped, "--with", "skip"]);
    for (const id of [again, skipped]) await reaches(id, "succeeded");
    expect(journal.entries().sort()).toEqual(["again", "again", "again done", "skipped", "skipped done"]);
  });

  test.runIf(dialect === "sqlite")(
    "the example publishes the text that was approved, through the filesystem server",
    async () => {
      const { home } = server.adminHome;
      const args = [packagePath("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"), home];
      await server.apply(
        document("App", "files", { command: process.execPath, args }) +
          document("Role", "notes", { access: [{ app: "files", tools: ["*"] }] }),
      );
      await server.ctl(["apply", "--yes", "-f", packagePath("examples/flows/publish-note.yaml")]);
      await server.admin.users.change({ name: "admin", grant: ["notes"] });
      const [draft, target] = [join(home, "draft.md"), join(home, "live.md")];
      writeFileSync(draft, "# Approved text\n");
      const id = await server.ctl([
        "flows",
        "start",
        "publish-note",
        "-i",
        `draft=${draft}`,
        "-i",
        `target=${target}`,
      ]);
      await reaches(id, "waiting");
      writeFileSync(draft, "Changed behind the approver's back");
      await approve(id);
      await reaches(id, "succeeded");
      expect(readFileSync(target, "utf8")).toBe("# Approved text\n");
    },
  );
});
