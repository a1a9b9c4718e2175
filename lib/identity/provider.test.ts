import { afterAll, beforeAll, expect, test } from "vitest";
import { newId } from "@/lib/base/id";
import { apiClient } from "@/lib/cli/api-client";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import { signInSettings } from "@/lib/settings/sections/sign-in";
import { activeAccount } from "./accounts";
import { mergedClaims, providerIdOf } from "./claims";
import { startSignInSweep } from "./logins";
import { hashPassword } from "./passwords";

const iss = "https://id.example.com";
const password = "correct horse battery";

let server: TestServer;
beforeAll(async () => {
  const oidc = {
    issuer: iss,
    roles: { developer: ["eng"], oncall: ["sre"] },
    adminGroups: ["sec"],
    viewerGroups: ["eng"],
  };
  server = await startTestServer({ settings: { profile: "enterprise", signIn: { oidc } } });
});
afterAll(() => server.close());

const admit = (sub, claims = {}) =>
  server.signIn.admit({ iss, sub, email: `${sub}@example.com`, email_verified: true, ...claims });
const user = (sub) => server.admin.users.get({ name: `${sub}@example.com` });

test("groups do not demote the last admin who can sign in, until there is another", async () => {
  await admit("zoe", { groups: ["sec", "sre"] });
  await admit("zoe", { groups: ["eng"] });
  expect(await user("zoe")).toMatchObject({ roles: ["developer"], consoleRole: "admin" });
  expect((await server.admin.audit.search({ kind: "user.kept-admin" })).items).toHaveLength(1);

  await admit("yan", { groups: ["sec"] });
  await admit("zoe", { groups: ["eng"] });
  expect(await user("zoe")).toMatchObject({ consoleRole: "viewer" });
});

test("an address counts as verified only where the provider said so of that address", () => {
  const verified = { email: "a@example.com", email_verified: true };
  expect(mergedClaims(verified, { email: "boss@example.com" }).email_verified).toBeUndefined();
  expect(
    mergedClaims({ email: "boss@example.com" }, { email_verified: true }).email_verified,
  ).toBeUndefined();
  expect(mergedClaims(verified, { email: "a@example.com" })).toEqual(verified);
  expect(mergedClaims(verified, {})).toEqual(verified);
});

test("a provider on another host must have TLS", () => {
  const fault = (issuer) => signInSettings.safeParse({ oidc: { issuer } }).error?.issues[0].message;
  expect(fault("http://id.example.com")).toContain("use https");
  expect(fault("no address")).toContain("URL");
  expect([fault(iss), fault("http://localhost:9000")]).toEqual([undefined, undefined]);
});

test("a sign-in that the provider vouched for does not outlive an unlinking that overtook it", async () => {
  await admit("xia");
  await server.admin.users.change({ name: "xia@example.com", unlink: true });
  const proof = { user: "xia@example.com", providerId: providerIdOf({ iss, sub: "xia" }) };
  await expect(server.signIn.start(proof)).rejects.toThrow("The account has just changed");
});

test("groups grant and take away the mapped roles, and leave the others alone", async () => {
  await admit("ana", { groups: ["eng", "sec"] });
  expect(await user("ana")).toMatchObject({ roles: ["developer"], consoleRole: "admin", linked: true });

  await server.admin.users.change({ name: "ana@example.com", grant: ["by-hand"] });
  await admit("ana", { groups: "sre" });
  expect(await user("ana")).toMatchObject({ roles: ["by-hand", "oncall"], consoleRole: null });
});

test("a person is known by their subject, so a name that changes hands takes no account with it", async () => {
  await admit("ben");
  expect(await admit("ben", { email: "benjamin@example.com" })).toEqual({ name: "ben@example.com" });
  expect(await admit("newcomer", { email: "Ben@example.com" })).toEqual({ failure: "taken" });

  await server.admin.users.change({ name: "ben@example.com", unlink: true });
  expect(await admit("newcomer", { email: "ben@example.com" })).toEqual({ name: "ben@example.com" });
});

test.each([false, true])(
  "unlinking revokes what the person added, unless it is kept: %s",
  async (keepAccess) => {
    const sub = `leaver-${keepAccess}`;
    await admit(sub);
    const { name } = await user(sub);
    const data = {
      id: newId(),
      user: name,
      kind: "browser",
      name: "key",
      publicKey: "",
      admittedAt: new Date(),
    };
    await server.core.db.device.create({ data });
    await server.admin.users.change({ name, unlink: true, keepAccess });
    const { revokedAt } = await server.core.db.device.findUniqueOrThrow({ where: { id: data.id } });
    expect(revokedAt === null).toBe(keepAccess);
  },
);

test("groups that the provider left out for their number take no role away", async () => {
  await admit("eve", { groups: ["eng"] });
  expect(await admit("eve", { _claim_names: { groups: "src1" } })).toEqual({ failure: "groups" });
  expect(await user("eve")).toMatchObject({ roles: ["developer"], consoleRole: "viewer" });
});

test("a user made ahead of time is taken only with a verified address, and an agent never", async () => {
  await server.admin.users.create({ name: "cy@example.com", roles: ["by-hand"] });
  await server.admin.users.create({ name: "bot@example.com", type: "agent", sponsor: "admin" });
  expect(await admit("cy", { email_verified: undefined })).toEqual({ failure: "unverified" });
  expect(await admit("cy", { email: undefined })).toEqual({ failure: "unnamed" });
  expect(await admit("bot")).toEqual({ failure: "taken" });

  await admit("cy");
  expect(await user("cy")).toMatchObject({ roles: ["by-hand"], linked: true });
});

test("a disabled person is not let in", async () => {
  await admit("dee");
  await server.admin.users.change({ name: "dee@example.com", disabled: true });
  expect(await admit("dee")).toEqual({ failure: "disabled" });
});

test("a person who stays away from the provider stops, with their agents, until they sign in again", async () => {
  const name = "eve@example.com";
  await admit("eve");
  await server.admin.users.create({ name: "eves-bot", type: "agent", sponsor: name });
  const script = apiClient(
    server.url,
    (await server.admin.tokens.create({ user: name, kind: "api" })).secret,
  );
  await server.core.db.user.update({ where: { name }, data: { signInDueAt: new Date(Date.now() - 1) } });

  await expect(script.auth.me()).rejects.toThrow("has not signed in through the identity provider");
  await expect(activeAccount(server.core.db, "eves-bot")).rejects.toThrow(`"${name}" has not signed in`);
  await admit("eve");
  expect((await script.auth.me()).name).toBe(name);
});

test("under the enterprise profile only the break-glass account uses a password", async () => {
  const login = (name) => apiClient(server.url).auth.login({ name, password });
  await expect(server.admin.users.create({ name: "fay", password })).rejects.toThrow(
    "Only the break-glass account",
  );

  await server.admin.users.create({ name: "older" });
  const passwordHash = await hashPassword(password);
  await server.core.db.user.updateMany({
    where: { name: { in: ["older", "admin"] } },
    data: { passwordHash },
  });
  await expect(login("older")).rejects.toThrow("The name or the password is wrong");
  expect(await login("admin")).toHaveProperty("token");
});

test("a start gives a deadline to those who were here before the provider, and to nobody with a password to use", async () => {
  const { user } = server.core.db;
  const passwordHash = "any";
  const person = { type: "human", agencyMode: "interactive" };
  const far = new Date("2999-01-01");
  await user.createMany({
    data: [
      { ...person, name: "before" },
      { ...person, name: "before-far", signInDueAt: far },
      { ...person, name: "before-password", passwordHash },
    ],
  });
  await user.update({ where: { name: "admin" }, data: { passwordHash, signInDueAt: far } });

  startSignInSweep(server.core);
  const due = { name: { startsWith: "before" }, signInDueAt: { lt: far } };
  await expect.poll(() => user.count({ where: due })).toBe(3);
  expect(await server.admin.auth.me()).toMatchObject({ signInDueAt: null });
});
