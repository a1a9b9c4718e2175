import { verify } from "node:crypto";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { apiClient } from "@/lib/cli/api-client";
import { SYSTEM } from "@/lib/core/change";
import { SIGN_IN_HEADER } from "@/lib/identity/sign-in-header";
import { mintToken } from "@/lib/identity/tokens";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { issueChallenge } from "./challenges";
import { verifyDecision } from "./signatures";
import { browserApi } from "./testing/browser";
import { browserKey, passkey, type TestKey } from "./testing/keys";

const DECISION = { ref: "ref-1", digest: "digest-1", verdict: "approve" } as const;

/** Self-signed, and it names http://localhost/crl as its revocation list. */
const CERTIFICATE = Buffer.from(
  `MIIBBDCBt6ADAgECAhRLNSQANyAH7UluPCiFeohznjk5+DAFBgMrZXAwDDEKMAgGA1UEAwwBdDAgFw0yNzAxMDIxMTE0NDNaGA8y
  MTI2MTIwOTExMTQ0M1owDDEKMAgGA1UEAwwBdDAqMAUGAytlcAMhAO7BhWFe8UxnO/2AUsQXhrMaA6jBihT47q5NekEDYDeVoykw
  JzAlBgNVHR8EHjAcMBqgGKAWhhRodHRwOi8vbG9jYWxob3N0L2NybDAFBgMrZXADQQBtBncSoVfHxdMW2Zp4t+SMjREugoAzVdLZ
  dpdZ5xNCgRsC2VPmeySsb6WgATxuBT/XHGuqOHC4Pme/XQv9Zs0L`,
  "base64",
);

describe.each(TEST_DIALECTS)("devices on %s", (dialect) => {
  let server: TestServer;
  let people = 0;
  beforeAll(async () => {
    server = await startTestServer({ dialect });
  });
  afterAll(() => server.close());

  const newPasskey = () => passkey({ origin: server.core.settings.server.publicUrl });

  async function person(fields = {}) {
    const name = `person-${++people}`;
    const cli = await server.addUser({ name, ...fields });
    const api = await browserApi(server, name);
    async function add(key: TestKey = browserKey()) {
      const device = await api.devices.add(key.register(await api.devices.challenge({ act: "add" })));
      const sign = async (claim) => key.sign(await api.devices.challenge(claim), device.id);
      return { ...device, sign, decide: () => sign({ act: "decide", ...DECISION }) };
    }
    const check = (signature, facts = {}, options = {}) =>
      server.core.db.$transaction((tx) =>
        verifyDecision(server.core, tx, { user: name, ...DECISION, ...facts }, signature, options),
      );
    return { name, cli, api, add, check };
  }

  describe.each([
    ["a browser's key", browserKey],
    ["a passkey", newPasskey],
  ])("%s", (_, newKey) => {
    test("signs one decision once, even when replays race", async () => {
      const alice = await person();
      const signature = await (await alice.add(newKey())).decide();
      const results = await Promise.allSettled(Array.from({ length: 8 }, () => alice.check(signature)));
      expect(results.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
      await expect(alice.check(signature)).rejects.toThrow("already used");
    });

    test("signs for no other request, call, verdict, challenge or person", async () => {
      const [alice, bob] = [await person(), await person()];
      const device = await alice.add(newKey());
      const signature = await device.decide();
      for (const change of [{ ref: "ref-2" }, { digest: "digest-2" }, { verdict: "deny" }]) {
        await expect(alice.check(signature, change)).rejects.toThrow("not valid");
      }
      const { challenge } = await device.decide();
      await expect(alice.check({ ...signature, challenge })).rejects.toThrow("not valid");
      await expect(bob.check(signature)).rejects.toThrow("not an active device");
      await expect(alice.check(signature)).resolves.toMatchObject({ device: device.id });
    });

    test("signs nothing once it is revoked, or its challenge has expired", async () => {
      const alice = await person();
      const device = await alice.add(newKey());
      const [late, early] = [await device.decide(), await device.decide()];
      const past = { expiresAt: new Date(Date.now() - 1000) };
      await server.core.db.deviceChallenge.update({ where: { id: late.challenge }, data: past });
      await expect(alice.check(late)).rejects.toThrow("too late");
      await alice.cli.devices.revoke({ id: device.id });
      await expect(alice.check(early)).rejects.toThrow("not an active device");
    });

    test("admits a further device, which signs nothing until then", async () => {
      const alice = await person();
      const [first, second, third] = [await alice.add(newKey()), await alice.add(), await alice.add()];
      expect([first.state, second.state]).toEqual(["active", "waiting"]);
      await expect(alice.check(await second.decide())).rejects.toThrow("not an active device");

      const admit = async (signer?, device = second.id) =>
        alice.api.devices.admit({ id: second.id, signature: await signer?.sign({ act: "admit", device }) });
      await expect(admit()).rejects.toThrow("a device that you already have, or by an admin");
      await expect(admit(second)).rejects.toThrow("not an active device");
      await expect(admit(first, third.id)).rejects.toThrow("not valid");
      expect((await admit(first)).state).toBe("active");
      await expect(alice.check(await second.decide())).resolves.toMatchObject({ device: second.id });
    });
  });

  test("a proof can be checked again with nothing but itself", async () => {
    const alice = await person();
    const proof = await alice.check(await (await alice.add()).decide());
    expect(JSON.parse(proof.statement)).toMatchObject({ ...DECISION, user: alice.name });
    const key = Buffer.from(proof.publicKey, "base64url");
    const publicKey = { key, format: "der", type: "spki", dsaEncoding: "ieee-p1363" } as const;
    const signature = Buffer.from(proof.signature, "base64url");
    expect(verify("sha256", Buffer.from(proof.statement), publicKey, signature)).toBe(true);
  });

  test("a decision without a signature is refused, as is a browser's key where a passkey is required", async () => {
    const alice = await person();
    await expect(alice.check(undefined)).rejects.toThrow("must be signed by one of your devices");
    const signature = await (await alice.add()).decide();
    await expect(alice.check(signature, {}, { requirePasskey: true })).rejects.toThrow("with a passkey");
  });

  test("a passkey must verify its user, on a page of this server and not on another port", async () => {
    const alice = await person();
    const { publicUrl } = server.core.settings.server;
    await expect(alice.add(passkey({ origin: publicUrl, verified: false }))).rejects.toThrow("verif");
    const behaviour = { origin: publicUrl, verified: true };
    const device = await alice.add(passkey(behaviour));
    behaviour.verified = false;
    await expect(alice.check(await device.decide())).rejects.toThrow("verif");
    Object.assign(behaviour, { verified: true, origin: "http://localhost:3000" });
    await expect(alice.check(await device.decide())).rejects.toThrow("origin");
  });

  test("a new passkey's certificate sends the server to no address", async () => {
    const alice = await person();
    const real = fetch;
    const fetched = [];
    vi.stubGlobal("fetch", async (target, init) =>
      target.url?.startsWith(server.url) ? real(target, init) : void fetched.push(target),
    );
    onTestFinished(() => vi.unstubAllGlobals());
    const key = passkey({ origin: server.core.settings.server.publicUrl, certificate: CERTIFICATE });
    const device = await alice.add(key).catch(() => {});
    expect(fetched).toEqual([]);
    await expect(alice.check(await device.decide())).resolves.toMatchObject({ kind: "passkey" });
  });

  test("a key is added only with proof that the caller holds it", async () => {
    const { api } = await person();
    const challenge = await api.devices.challenge({ act: "add" });
    const [mine, theirs] = [browserKey().register(challenge), browserKey().register(challenge)];
    for (const publicKey of [theirs.publicKey, "AAAA"]) {
      await expect(api.devices.add({ ...mine, publicKey })).rejects.toThrow("not valid");
    }
    await api.devices.add(mine);
    await expect(api.devices.add(theirs)).rejects.toThrow("already used");
  });

  test("a browser's key admits a person's first passkey, and no other, even once that is revoked", async () => {
    const alice = await person();
    const browser = await alice.add();
    const admit = async ({ id }, by) =>
      alice.api.devices.admit({ id, signature: await by.sign({ act: "admit", device: id }) });
    const [first, second, third] = [
      await alice.add(newPasskey()),
      await alice.add(newPasskey()),
      await alice.add(newPasskey()),
    ];

    await admit(first, browser);
    await expect(admit(second, browser)).rejects.toThrow("admitted by a passkey");
    await admit(second, first);
    for (const { id } of [first, second]) await alice.api.devices.revoke({ id });
    await expect(admit(third, browser)).rejects.toThrow("admitted by a passkey");
  });

  test("of devices that race to be a person's first, one is", async () => {
    const alice = await person();
    const added = await Promise.all(Array.from({ length: 6 }, () => alice.add()));
    expect(added.filter(({ state }) => state === "active")).toHaveLength(1);
  });

  test("revoking the last device does not make the next one a first: an admin admits it", async () => {
    const [alice, editor] = [await person(), await person({ consoleRole: "editor" })];
    const admin = await browserApi(server, "admin");
    const lost = await alice.add();
    await alice.api.devices.revoke({ id: lost.id });
    const { id, state } = await alice.add();
    expect(state).toBe("waiting");
    await expect(editor.api.devices.admit({ id })).rejects.toThrow("no device");
    await expect(server.admin.devices.admit({ id })).rejects.toThrow("in a browser");
    await expect(admin.devices.admit({ id: lost.id })).rejects.toThrow("no longer waiting");
    expect((await admin.devices.admit({ id })).state).toBe("active");

    const records = await server.core.db.auditRecord.findMany({
      where: { target: alice.name, kind: { startsWith: "device." } },
      orderBy: { seq: "asc" },
    });
    expect(records.map(({ kind, user }) => `${kind} by ${user}`)).toEqual([
      `device.added by ${alice.name}`,
      `device.revoked by ${alice.name}`,
      `device.added by ${alice.name}`,
      "device.admitted by admin",
    ]);
  });

  test("an admin admits a device of their own, unless changes need a second person", async () => {
    const admin = await person({ consoleRole: "admin" });
    await admin.add();
    const { id } = await admin.add();
    server.core.settings.admin.secondPerson = true;
    await expect(admin.api.devices.admit({ id })).rejects.toThrow("ask an admin");
    server.core.settings.admin.secondPerson = false;
    expect((await admin.api.devices.admit({ id })).state).toBe("active");
  });

  test("a sign-in from six minutes ago adds no device", async () => {
    const alice = await person();
    const createdAt = new Date(Date.now() - 6 * 60_000);
    await server.core.db.token.updateMany({ where: { user: alice.name }, data: { createdAt } });
    await expect(alice.add()).rejects.toThrow("Sign in again");
  });

  test("no token, agent, lone cookie or other site adds or admits a device", async () => {
    const alice = await person({ consoleRole: "admin" });
    await alice.add();
    const { id } = await alice.add();
    await server.addUser({ name: "robot", type: "agent", sponsor: alice.name });
    const holding = async (token) =>
      apiClient(server.url, (await mintToken(server.core.db, SYSTEM, { user: alice.name, ...token })).secret);
    const kinds = ["enroll", "gateway", "agent", "api", "setup", "login", "confirmation", "browser"];
    const callers = [
      apiClient(server.url),
      ...(await Promise.all(kinds.map((kind) => holding({ kind })))),
      await holding({ kind: "login", limited: true }),
      await holding({ kind: "api", user: "robot" }),
      await browserApi(server, "robot"),
      await browserApi(server, alice.name, { [SIGN_IN_HEADER]: "" }),
      await browserApi(server, alice.name, { origin: "http://localhost:3000" }),
    ];
    const refused = { status: expect.toBeOneOf([401, 403]) };
    for (const { devices } of callers) {
      const device = browserKey().register(await issueChallenge(server.core, alice.name, { act: "add" }));
      await expect(devices.challenge({ act: "add" })).rejects.toMatchObject(refused);
      await expect(devices.add(device)).rejects.toMatchObject(refused);
      await expect(devices.admit({ id })).rejects.toMatchObject(refused);
    }
    expect((await alice.api.devices.mine()).devices.map(({ state }) => state).sort()).toEqual([
      "active",
      "waiting",
    ]);
  });

  test("a stranger neither sees nor revokes a person's devices, and a viewer only sees them", async () => {
    const [alice, bob, viewer] = [await person(), await person(), await person({ consoleRole: "viewer" })];
    const { id } = await alice.add();
    expect(await bob.api.devices.list({})).toEqual([]);
    await expect(bob.api.devices.list({ user: alice.name })).rejects.toThrow("console role");
    expect(await viewer.api.devices.list({ user: alice.name })).toMatchObject([{ id }]);
    for (const { api } of [bob, viewer])
      await expect(api.devices.revoke({ id })).rejects.toThrow("no device");
  });
});
