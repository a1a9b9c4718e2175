import { encode } from "next-auth/jwt";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { apiClient } from "@/lib/cli/api-client";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { sessionCookie } from "./cookie";
import { confirmPairing } from "./pairing";
import { resetPassword } from "./password-changes";
import { prepareSetup } from "./setup";
import { SIGN_IN_HEADER } from "./sign-in-header";

const password = "correct horse battery";

describe.each(TEST_DIALECTS)("on %s", (dialect) => {
  let server: TestServer;
  let stranger;
  const login = async (name, given = password) =>
    apiClient(server.url, (await stranger.auth.login({ name, password: given })).token);

  beforeAll(async () => {
    server = await startTestServer({ dialect });
    stranger = apiClient(server.url);
  });
  afterAll(() => server.close());

  test("many guesses at once get five tries, and then even the right password waits", async () => {
    await server.addUser({ name: "guessed", password });
    const guesses = await Promise.all(
      Array.from({ length: 12 }, (_, n) => login("guessed", `guess ${n}`).catch((e) => e.code)),
    );
    expect(guesses.filter((code) => code === "UNAUTHORIZED")).toHaveLength(5);
    await expect(login("Guessed")).rejects.toThrow(/Try again in \d+ seconds/);

    await server.core.db.signInFailure.updateMany({ data: { lastAt: new Date(Date.now() - 31_000) } });
    expect((await (await login(" Guessed ")).auth.me()).name).toBe("guessed");
  });

  test("a stranger's guesses hold up neither a known browser nor a signed-in terminal, which are counted too", async () => {
    const name = "besieged";
    const terminal = await server.addUser({ name, password });
    const mark = server.signIn.markFor((await server.signIn.checkPassword({ name, password })).passwordHash);
    const inBrowser = (more) => server.signIn.checkPassword({ name, password, mark, ...more });
    const fifthGuess = async (guess) => {
      await expect(guess()).rejects.toThrow("is wrong");
      await server.core.db.signInFailure.updateMany({
        where: { name: { startsWith: name } },
        data: { count: 5 },
      });
    };

    await fifthGuess(() => login(name, "guess"));
    expect(await inBrowser({})).toMatchObject({ user: name });
    expect(await terminal.auth.login({ name, password, kind: "confirmation" })).toHaveProperty("token");
    // Those successes gave the stranger no new guesses, and neither does a made-up mark or another's login.
    await expect(login(name)).rejects.toThrow("Too many wrong passwords");
    await expect(inBrowser({ mark: "made up" })).rejects.toThrow("Too many wrong passwords");
    await expect(server.admin.auth.login({ name, password })).rejects.toThrow("Too many wrong passwords");

    await fifthGuess(() => inBrowser({ password: "guess" }));
    await expect(inBrowser({})).rejects.toThrow("Too many wrong passwords");

    const changed = await terminal.auth.changePassword({ current: password, password: "a new password" });
    await fifthGuess(() => login(name, "guess"));
    await expect(inBrowser({ password: "a new password" })).rejects.toThrow("Too many wrong passwords");
    expect(await inBrowser({ password: "a new password", ...changed })).toMatchObject({ user: name });
  });

  test("an unknown name gets the answer of a wrong password, and stays out of the audit", async () => {
    await expect(login("hunter2-typed-here")).rejects.toThrow("The name or the password is wrong");
    expect((await server.admin.audit.search({ text: "hunter2" })).items).toEqual([]);
  });

  test("the browser's cookie and its secret work only together", async () => {
    const { name, secret: key } = server.signIn.cookie;
    const [mine, another] = [
      await server.signIn.start({ user: "admin" }),
      await server.signIn.start({ user: "admin" }),
    ];
    const cookie = `${name}=${await encode({ token: { sub: mine.id }, secret: key, salt: name })}`;
    const status = async (headers) => (await fetch(`${server.url}/api/v1/me`, { headers })).status;

    expect(await status({ cookie, [SIGN_IN_HEADER]: mine.secret })).toBe(200);
    expect(await status({ cookie })).toBe(401);
    const withPort = sessionCookie({
      ...server.core,
      settings: { server: { publicUrl: "http://localhost:8420" } },
    });
    const noPort = sessionCookie({ ...server.core, settings: { server: { publicUrl: "http://localhost" } } });
    // next-auth would take the one server's cookie for a part of the other's.
    expect(withPort.name.startsWith(noPort.name)).toBe(false);
    expect(await status({ [SIGN_IN_HEADER]: mine.secret })).toBe(401);
    expect(await status({ authorization: `Bearer ${mine.secret}` })).toBe(401);
    expect(await status({ cookie, [SIGN_IN_HEADER]: another.secret })).toBe(401);
    expect(await status({ cookie, [SIGN_IN_HEADER]: mine.secret, origin: "http://localhost:3000" })).toBe(
      403,
    );
  });

  test("changing your password needs the current one, and ends your other sign-ins", async () => {
    const here = await server.addUser({ name: "changer", password });
    const elsewhere = await login("changer");
    await expect(here.auth.changePassword({ current: "wrong", password: "a new password" })).rejects.toThrow(
      "wrong",
    );
    await here.auth.changePassword({ current: password, password: "a new password" });

    await expect(elsewhere.auth.me()).rejects.toThrow("This sign-in has ended");
    expect((await here.auth.me()).name).toBe("changer");
    expect((await (await login("changer", "a new password")).auth.me()).name).toBe("changer");
  });

  test("no sign-in that was under way when the password changed outlives the change", async () => {
    await server.addUser({ name: "robbed", password });
    const proof = await server.signIn.checkPassword({ name: "robbed", password });
    const logins = Array.from({ length: 4 }, () => login("robbed").catch(() => stranger));
    await server.admin.users.change({ name: "robbed", password: "a new password" });

    for (const thief of await Promise.all(logins)) await expect(thief.auth.me()).rejects.toThrow();
    await expect(server.signIn.start(proof)).rejects.toThrow("The account has just changed");
  });

  test("a code is confirmed in a browser only, and yields its token once", async () => {
    const { code, secret } = await stranger.pairings.start({ purpose: "login", label: "laptop" });
    expect(await stranger.pairings.collect({ secret })).toEqual({ token: undefined });
    await expect(server.admin.pairings.confirm({ code })).rejects.toThrow("Confirm the code in the browser");

    await confirmPairing(server.core, { user: "admin", source: "console" }, code);
    const collected = await Promise.allSettled([1, 2, 3].map(() => stranger.pairings.collect({ secret })));
    const tokens = collected.flatMap(({ value }) => value?.token ?? []);
    expect(tokens).toHaveLength(1);
    expect((await apiClient(server.url, tokens[0]).auth.me()).name).toBe("admin");
  });

  test("a code that was confirmed before a password changed yields nothing after it", async () => {
    await server.addUser({ name: "phished" });
    const { code, secret } = await stranger.pairings.start({ purpose: "login", label: "laptop" });
    await confirmPairing(server.core, { user: "phished", source: "console" }, code);
    await server.admin.users.change({ name: "phished", password });
    await expect(stranger.pairings.collect({ secret })).rejects.toThrow("unknown, used or expired");
    await expect(stranger.pairings.start({ purpose: "login", label: "\0" })).rejects.toThrow(
      "control characters",
    );
  });

  test("a person enrols a machine for their own agent, and for nobody else", async () => {
    await server.addUser({ name: "owner" });
    await server.admin.users.create({ name: "owned", type: "agent", sponsor: "owner" });
    const confirm = async (by, purpose, user) => {
      const { code } = await stranger.pairings.start({ purpose, label: "" });
      return confirmPairing(server.core, { user: by, source: "console" }, code, user);
    };
    await confirm("owner", "enroll", "owned");
    await expect(confirm("admin", "enroll", "owned")).rejects.toThrow("an agent that you sponsor");
    await expect(confirm("owner", "enroll", "admin")).rejects.toThrow("an agent that you sponsor");
    await expect(confirm("owner", "login", "owned")).rejects.toThrow("an agent that you sponsor");
  });

  test("the last admin who can sign in cannot be removed, even by two changes at once", async () => {
    await server.addUser({ name: "ada", consoleRole: "admin", password });
    await server.addUser({ name: "grace", consoleRole: "admin", password });
    const results = await Promise.allSettled(
      ["ada", "grace"].map((name) => server.admin.users.change({ name, consoleRole: null })),
    );
    expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);

    const name = results[0].status === "rejected" ? "ada" : "grace";
    for (const change of [{ disabled: true }, { consoleRole: "editor" }, { password: null }]) {
      await expect(server.admin.users.change({ name, ...change })).rejects.toThrow("is the last admin");
    }
  });

  test("a reset from the server's command line lets a disabled person back in, as an admin if asked", async () => {
    await server.addUser({ name: "lost", password });
    await server.admin.users.change({ name: "lost", disabled: true });
    await expect(resetPassword(server.core, "lost", "short")).rejects.toThrow("at least 8 characters");
    await resetPassword(server.core, "lost", "found again", { admin: true });
    expect((await (await login("lost", "found again")).auth.me()).consoleRole).toBe("admin");
  });

  test("set-up links make one admin between them", async () => {
    await server.core.db.user.updateMany({ data: { consoleRole: null } });
    const tokens = [await prepareSetup(server.core), await prepareSetup(server.core)].map((link) =>
      new URL(link).hash.slice(1),
    );
    await expect(stranger.auth.setup({ token: "guess", name: "thief", password })).rejects.toThrow(
      "does not know that token",
    );

    const results = await Promise.allSettled(
      tokens.map((token, n) => stranger.auth.setup({ token, name: `first-${n}`, password })),
    );
    expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
    expect(await prepareSetup(server.core)).toBeUndefined();
  });
});
