import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { postMcp } from "@/e2e/support/mcp";
import { newId } from "@/lib/base/id";
import { Live } from "@/lib/live/live";
import { ask } from "@/lib/machine/server";
import { readSessionToken } from "@/lib/protocol/session-token";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { authenticateAgent } from "./authenticate";

describe.each(TEST_DIALECTS)("on %s", (dialect) => {
  let server: TestServer;
  let machine;
  beforeAll(async () => {
    server = await startTestServer({ dialect });
    const { secret: token } = await server.admin.tokens.create({ user: "admin", kind: "enroll" });
    const { credential } = await ask({ server: server.url }, "enroll", {
      token,
      name: "a",
      platform: "linux",
    });
    machine = { server: server.url, credential };
  });
  afterAll(() => server.close());

  async function checkIn() {
    const { token, key } = await ask(machine, "check-in", { attestation: "none" });
    return { token, session: readSessionToken(token, key)!.session };
  }

  test("an ended session's token stops at once, and the other sessions still need no read", async () => {
    const { core } = server;
    const [ending, staying] = [await checkIn(), await checkIn()];
    const ping = async ({ token }) =>
      (await postMcp(`${server.url}/mcp`, token, { id: 1, method: "ping" })).answer;
    expect(await ping(ending)).toHaveProperty("result");
    const agent = await authenticateAgent(core, staying.token);

    await ask(machine, "end", { session: ending.session });
    expect((await ping(ending)).error.message).toContain("The session has ended");
    expect(await authenticateAgent(core, staying.token)).toBe(agent);

    // This drops all that is cached, and with it the list of ended sessions.
    await server.admin.users.create({ name: "anyone" });
    expect((await ping(ending)).error.message).toContain("The session has ended");
  });

  test("a replica that missed the notice of an ending finds it at its next check", async () => {
    const { core } = server;
    const { config } = await core.live.current();
    const replica = { ...core, live: new Live(core.db, async () => config) };
    const { token, session } = await checkIn();
    await authenticateAgent(replica, token);

    await ask(machine, "end", { session });
    await replica.live.refresh();
    await expect(authenticateAgent(replica, token)).rejects.toThrow("The session has ended");
  });

  test("a record that is sent again, under its own number or another, hides no gap", async () => {
    const spool = newId();
    const decision = { source: "hook", effect: "allow", details: {} };
    const record = () => JSON.stringify({ id: newId(), at: 1, decision });
    const upload = async (records, through) =>
      (await ask(machine, "upload", { spool, records, through })).missing;
    const text = record();
    const twice = [
      { seq: 1, text },
      { seq: 2, text },
    ];

    expect(await upload(twice, 2)).toBe(0);
    expect(await upload([...twice, { seq: 4, text: record() }], 4)).toBe(1);
    expect(await upload(twice, 2)).toBe(1);
    expect((await server.admin.audit.search({ kind: "decision" })).items).toHaveLength(2);
    expect((await server.admin.audit.search({ kind: "spool.gap" })).items).toHaveLength(1);
    expect(await upload([{ seq: 3, text: record() }], 4)).toBe(0);
  });
});
