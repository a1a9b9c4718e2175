import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { document } from "@/e2e/support/documents";
import { newId } from "@/lib/base/id";
import { apiClient } from "@/lib/cli/api-client";
import { browserApi } from "@/lib/devices/testing/browser";
import { ask } from "@/lib/machine/server";
import { finishRestore } from "@/lib/ops/after-restore";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { resetPassword } from "./password-changes";

const password = "correct horse battery";

describe.each(TEST_DIALECTS)("on %s", (dialect) => {
  let server: TestServer;
  let stranger;
  beforeAll(async () => {
    server = await startTestServer({ dialect });
    stranger = apiClient(server.url);
    await server.admin.documents.apply({
      text: document("Flow", "wait", { steps: [{ id: "ask", approval: {} }] }),
    });
    await server.admin.users.create({ name: "spare", consoleRole: "admin", password });
  });
  afterAll(() => server.close());

  const works = (call) => call.then(Boolean, () => false);

  async function confirmedCode(browser, purpose, user?) {
    const { code, secret } = await stranger.pairings.start({ purpose, label: "" });
    await browser.pairings.confirm({ code, user });
    return { secret };
  }

  async function enrol(token) {
    const place = { server: server.url };
    const { credential } = await ask(place, "enroll", { token, name: "laptop", platform: "linux" });
    return () => works(ask({ ...place, credential }, "check-in", { attestation: "none" }));
  }

  /** An admin who has added one of everything, and a way to see which of those still work. */
  async function busyAdmin(name) {
    const terminal = await server.addUser({ name, password, consoleRole: "admin" });
    await server.admin.users.create({ name: `${name}-bot`, type: "agent", sponsor: name });
    const browser = await browserApi(server, name);
    const paired = async (user?) =>
      enrol((await stranger.pairings.collect(await confirmedCode(browser, "enroll", user))).token);
    const [machine, agentsMachine] = [await paired(), await paired(`${name}-bot`)];
    const givenMachine = await enrol(
      (await server.admin.tokens.create({ user: name, kind: "enroll" })).secret,
    );
    const token = apiClient(server.url, (await browser.tokens.create({ user: "admin", kind: "api" })).secret);
    const device = {
      id: newId(),
      user: name,
      kind: "browser",
      name: "key",
      publicKey: "",
      admittedAt: new Date(),
    };
    await server.core.db.device.create({ data: device });
    const working = async () => ({
      machine: await machine(),
      agentsMachine: await agentsMachine(),
      token: await works(token.auth.me()),
      device: !(await server.core.db.device.findUniqueOrThrow({ where: { id: device.id } })).revokedAt,
    });
    return { terminal, working, givenMachine };
  }
  const all = (value) => ({ machine: value, agentsMachine: value, token: value, device: value });

  test("a reset revokes what the old password could have added, and nothing that another person gave", async () => {
    const { working, givenMachine } = await busyAdmin("robbed");
    expect(await working()).toEqual(all(true));
    await resetPassword(server.core, "robbed", "a new password");
    expect(await working()).toEqual(all(false));
    expect(await givenMachine()).toBe(true);
    for (const [kind, count] of [
      ["machine.disabled", 2],
      ["token.revoked", 1],
      ["device.revoked", 1],
    ])
      expect((await server.admin.audit.search({ kind })).items).toHaveLength(count);
  });

  test("all of it stays for a password that was only forgotten", async () => {
    const { working } = await busyAdmin("forgetful");
    await server.admin.users.change({ name: "forgetful", password, keepAccess: true });
    expect(await working()).toEqual(all(true));
  });

  test("a change of your own password revokes it when you ask", async () => {
    const { terminal, working } = await busyAdmin("careful");
    await terminal.auth.changePassword({ current: password, password });
    expect(await working()).toEqual(all(true));
    await terminal.auth.changePassword({ current: password, password, revokeAccess: true });
    expect(await working()).toEqual(all(false));
    expect(await works(terminal.auth.me())).toBe(true);
  });

  /** Lets a reset overtake the next request, after its checks and just before its transaction. */
  function overtake(name) {
    const { audit } = server.core;
    const spy = vi.spyOn(audit, "transaction").mockImplementationOnce(async (work) => {
      await server.admin.users.change({ name, password: null });
      return audit.transaction(work);
    });
    onTestFinished(() => spy.mockRestore());
  }

  test.each(["login", "enroll"])("a code to %s that a reset overtakes yields nothing", async (purpose) => {
    await server.addUser({ name: purpose });
    const code = await confirmedCode(await browserApi(server, purpose), purpose);
    overtake(purpose);
    await expect(stranger.pairings.collect(code)).rejects.toThrow("unknown, used or expired");
  });

  test.each(
    Object.entries({
      confirm: (browser) => confirmedCode(browser, "login"),
      token: (browser) => browser.tokens.create({ user: "admin", kind: "api" }),
      user: (browser) => browser.users.create({ name: "back-door", consoleRole: "admin" }),
      flow: (browser) => browser.flows.start({ name: "wait" }),
      change: (browser) => browser.users.change({ name: "change", password }),
    }),
  )("a request that a reset overtakes adds no way back in: %s", async (name, request) => {
    await server.addUser({ name, consoleRole: "admin" });
    const browser = await browserApi(server, name);
    overtake(name);
    await expect(request(browser)).rejects.toThrow("This sign-in has ended");
  });

  test("a code that a backup held as confirmed yields nothing after a restore", async () => {
    const code = await confirmedCode(await browserApi(server, "spare"), "login");
    await server.core.db.workspace.updateMany({ data: { restoring: true } });
    await finishRestore(server.core);
    await expect(stranger.pairings.collect(code)).rejects.toThrow("unknown, used or expired");
  });
});
