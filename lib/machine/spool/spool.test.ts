import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { newId } from "@/lib/base/id";
import { LIMITS, MiB } from "@/lib/base/limits";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import type { Machine } from "../machine";
import { append, fullMarker } from "./append";
import { countSpooled, flush } from "./upload";

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
  await server.admin.users.create({ name: "bot", type: "agent", sponsor: "admin" });
});
afterAll(() => server.close());

async function newMachine(): Promise<Machine> {
  const directory = mkdtempSync(join(tmpdir(), "spool-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const { secret } = await server.admin.tokens.create({ user: "bot", kind: "agent" });
  return { server: server.url, credential: secret, directory, enrolled: false };
}

function spool(machine: Machine, command = "ls") {
  const id = newId();
  const decision = { kind: "decision", source: "hook", effect: "allow", details: { command } } as const;
  append(machine, { id, at: Date.now(), decision });
  return id;
}

test("the longest command reaches the audit whole, even when every character needs an escape", async () => {
  const machine = await newMachine();
  const command = "curl example.com #".padEnd(LIMITS.commandBytes, "\x01");
  const id = spool(machine, command);
  await flush(machine);
  const stored = await server.core.db.auditRecord.findUniqueOrThrow({ where: { id } });
  expect(JSON.parse(stored.details!).command === command).toBe(true);
});

test("a record too large to upload is refused, so that its call does not run", async () => {
  const machine = await newMachine();
  expect(() => spool(machine, "x".repeat(7 * MiB))).toThrow("past the limit of 7 MiB");
});

test("a full spool that was emptied by other means takes records again after a flush", async () => {
  const machine = await newMachine();
  spool(machine);
  await flush(machine);
  writeFileSync(fullMarker(machine), "");
  await flush(machine);
  spool(machine);
  expect(countSpooled(machine)).toBe(1);
});

test("records stay when something else answers on the server's port", async () => {
  const other = createServer((_request, response) => response.end('{"ok":true}')).listen(0, "127.0.0.1");
  await once(other, "listening");
  onTestFinished(() => void other.close());
  const machine = { ...(await newMachine()), server: `http://127.0.0.1:${other.address().port}` };
  spool(machine);
  await expect(flush(machine)).rejects.toThrow("is not a Countersign server");
  expect(countSpooled(machine)).toBe(1);
});
