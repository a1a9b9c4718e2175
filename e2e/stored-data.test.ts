import { copyFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "@/lib/base/package-root";
import { apiClient } from "@/lib/cli/api-client";
import { scratchDatabase, TEST_DIALECTS } from "@/lib/store/testing/databases";
import { succeed } from "./support/commands";
import { scratchMachine } from "./support/machine";
import { PASSWORD, spawnServer } from "./support/server";

/** Written by the release that introduced the format, with keys made for it alone. Never regenerate these. */
const fixture = (name: string) => packagePath("e2e/fixtures/format-1", name);

test.each([
  { what: "SQLite file", dialect: "sqlite" as const },
  ...TEST_DIALECTS.map((dialect) => ({ what: "backup", dialect })),
])("a format 1 $what opens whole on $dialect, and its machine goes on", async ({ what, dialect }) => {
  const { dataDir, databaseUrl, remove } = await scratchDatabase(dialect);
  const machine = scratchMachine();
  // The fixture only gets older, and retention must not pass for a loss.
  const env = {
    STRAZA_DATA_DIR: dataDir,
    STRAZA_DATABASE_URL: databaseUrl,
    STRAZA_APPROVAL_RETENTION_DAYS: "10000",
    STRAZA_SESSIONS_TRANSCRIPT_RETENTION_DAYS: "10000",
  };
  copyFileSync(fixture("master.key"), join(dataDir, "master.key"));
  if (what === "backup") await succeed(machine.straza(["restore", fixture("backup.gz")], { env }));
  else writeFileSync(join(dataDir, "countersign.db"), gunzipSync(readFileSync(fixture("countersign.db.gz"))));
  const server = await spawnServer(["--listen", "127.0.0.1:0"], { ...machine.env, ...env, HOME: dataDir });
  onTestFinished(() => server.kill().then(machine.remove).then(remove));
  const admin = apiClient(
    server.url,
    (await apiClient(server.url).auth.login({ name: "admin", password: PASSWORD })).token,
  );

  expect((await admin.users.list({})).items).toMatchObject([
    { name: "admin" },
    { name: "alice", roles: ["dev"] },
    { name: "bot", sponsor: "alice" },
  ]);
  expect((await admin.documents.export({})).text).toContain("# You confirm your own agent's call.");
  expect((await admin.approvals.list({})).items).toMatchObject([{ stage: "used", decidedBy: "admin" }]);
  const [{ id }] = (await admin.sessions.list({ user: "alice" })).items;
  expect((await admin.sessions.transcript({ id })).items).toMatchObject([{ text: "Ship it." }]);

  cpSync(fixture("machine"), machine.state, { recursive: true });
  const enrolment = join(machine.state, "enrolment.json");
  writeFileSync(
    enrolment,
    JSON.stringify({ ...JSON.parse(readFileSync(enrolment, "utf8")), server: server.url }),
  );
  await machine.flush();
  expect((await admin.audit.search({ text: "still spooled" })).items).toMatchObject([
    { user: "alice", session: id },
  ]);
  expect((await admin.machines.list({})).items).toMatchObject([{ recordsMissing: 0 }]);
  // A restore ends the stored session. Otherwise it renews, under a key that was rotated since.
  const session = what === "backup" ? await machine.started() : machine.session("stored");
  expect((await session.shell("git push -f")).reason).toBe(
    "Force pushes are denied. Push a new commit instead.",
  );

  let verdict;
  for await (verdict of await admin.chain.verify({}));
  expect(verdict).toMatchObject({ ok: true });
});
