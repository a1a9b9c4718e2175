import { spawn } from "node:child_process";
import { once } from "node:events";
import { apiClient } from "@/lib/cli/api-client";
import { expect, signIn, test } from "./support/browser";
import { STRAZACTL, scratchHome, succeed } from "./support/commands";
import { startIdentityProvider } from "./support/identity-provider";
import { PASSWORD, spawnServer, startServer } from "./support/server";

const heading = (page, name) => page.getByRole("heading", { name, level: 1 });

async function answerProvider(page, login) {
  await page.getByPlaceholder("Enter any login").fill(login);
  await page.getByPlaceholder("and password").fill("any");
  await page.getByRole("button", { name: "Sign-in" }).click();
  await page.getByRole("button", { name: "Continue" }).click();
}

async function signOut(page) {
  await page.getByRole("button", { name: "Account menu" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(heading(page, "Sign in")).toBeVisible();
}

test("the link of a first start creates the admin and signs them in, once", async ({ page }) => {
  const home = scratchHome();
  const server = await spawnServer(["--listen", "127.0.0.1:0"], home.env);
  const [link] = /http\S+\/setup#\S+/.exec(server.output())!;
  async function createAdmin(name) {
    await page.goto(link);
    await page.getByLabel("Username").fill(name);
    await page.getByLabel("Password").fill(PASSWORD);
    await page.getByRole("button", { name: "Create admin" }).click();
  }
  try {
    await createAdmin("ada");
    await expect(heading(page, "Overview")).toBeVisible();
    await signOut(page);
    await createAdmin("mallory");
    await expect(page.getByText("already used")).toBeVisible();
    expect(server.output()).not.toContain(PASSWORD);
  } finally {
    await server.kill();
    home.remove();
  }
});

test("a password opens the page that was asked for, and confirms a terminal's code", async ({
  page,
  server,
}) => {
  await page.goto(`${server.publicUrl}/console/users?type=human`);
  await page.getByLabel("Username").fill("admin");
  await page.getByLabel("Password").fill("not the password");
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByText("The name or the password is wrong")).toBeVisible();
  await page.getByLabel("Password").fill(PASSWORD);
  const answer = page.waitForResponse(/callback\/credentials/);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`${server.publicUrl}/console/users?type=human`);

  await test.step("the secret and the browser's mark are in no part of an address that a proxy logs", async () => {
    const { searchParams, hash } = new URL((await (await answer).headerValue("location"))!);
    expect([...searchParams.keys()]).toEqual(["next"]);
    expect(hash).toMatch(/^#secret=.+&mark=.+/);
  });

  await test.step("strazactl login is confirmed in the browser", async () => {
    const home = scratchHome();
    const login = spawn(process.execPath, [STRAZACTL, "login", "--server", server.url], { env: home.env });
    const exited = once(login, "close");
    const [, url, code] = /Open (\S+) and confirm the code (\S+)\./.exec(
      String(await once(login.stderr, "data")),
    )!;
    await page.goto(url);
    await expect(page.getByText(code)).toBeVisible();
    await page.getByRole("button", { name: "Confirm" }).click();
    expect((await exited)[0]).toBe(0);
    expect(await succeed(home.strazactl(["users", "list"]))).toContain("admin");
    home.remove();
  });

  await test.step("a link cannot end the sign-in, or lead from it to another site", async () => {
    await page.goto(`${server.publicUrl}/sign-in/complete#secret=made-up`);
    await expect(page.getByText("did not finish in this browser")).toBeVisible();
    await page.goto(`${server.publicUrl}/console`);
    await expect(heading(page, "Overview")).toBeVisible();
    await signIn(page, server, "admin", `//127.0.0.1:${new URL(server.url).port}/console/users`);
    await expect(page).toHaveURL(`${server.publicUrl}/console`);
  });

  await test.step("a stranger's wrong passwords do not keep this browser out", async () => {
    const guess = () => apiClient(server.url).auth.login({ name: "admin", password: "a guess" });
    await Promise.allSettled(Array.from({ length: 5 }, guess));
    await expect(guess()).rejects.toThrow("Too many wrong passwords");
    await signOut(page);
    await signIn(page, server, "admin");
    await expect(heading(page, "Overview")).toBeVisible();
  });

  await test.step("a body past the limit is refused unread", async () => {
    const body = JSON.stringify({ name: "x".repeat(2 ** 20) });
    const response = await fetch(`${server.url}/api/auth/callback/credentials`, { method: "POST", body });
    expect(response.status).toBe(413);
  });

  await test.step("a member lands on self-service, changes their password, and is out once disabled", async () => {
    await server.admin.users.create({ name: "mia", password: PASSWORD });
    await signIn(page, server, "mia");
    await page.getByRole("link", { name: "Account" }).click();
    await page.getByLabel("Current password").fill(PASSWORD);
    await page.getByLabel("New password").fill("another good password");
    await page.getByRole("button", { name: "Change password" }).click();
    await expect(page.getByText("Your password is changed")).toBeVisible();
    await server.admin.users.change({ name: "mia", disabled: true });
    await expect(heading(page, "Sign in")).toBeVisible();
  });
});

test("the enterprise profile signs people in through a provider, with roles from their groups", async ({
  page,
}) => {
  const groups = { ana: ["security", "engineering"] };
  const provider = await startIdentityProvider(groups);
  const server = await startServer({
    env: {
      STRAZA_PROFILE: "enterprise",
      // As another project may have left it in the shell.
      NEXTAUTH_URL: `${provider.issuer}/another-project`,
      STRAZA_SIGN_IN_OIDC_ISSUER: provider.issuer,
      STRAZA_SIGN_IN_OIDC_CLIENT_SECRET: provider.clientSecret,
      STRAZA_SIGN_IN_OIDC_ADMIN_GROUPS: "security",
      STRAZA_SIGN_IN_OIDC_ROLES: "{ developer: [engineering] }",
    },
  });
  provider.serve(server.publicUrl);
  const name = "ana@example.com";
  const viaProvider = () => page.getByRole("button", { name: "Continue with single sign-on" }).click();
  try {
    await page.goto(`${server.publicUrl}/console/settings`);
    await viaProvider();
    await answerProvider(page, "ana");
    await expect(page.getByText("signIn.oidc.clientSecret")).toBeVisible();
    await expect(page.getByText(provider.clientSecret)).toHaveCount(0);
    expect(await server.admin.users.get({ name })).toMatchObject({
      roles: ["developer"],
      consoleRole: "admin",
    });

    const provedAt = async () => {
      const { items } = await server.admin.audit.search({ kind: "sign-in.succeeded", user: name });
      return (await server.admin.audit.get({ id: items[0].id })).details.provedAt;
    };
    const typedPasswordAt = await provedAt();

    groups.ana = [];
    await signOut(page);
    await viaProvider();
    await expect(page).toHaveURL(`${server.publicUrl}/self-service`);
    expect(await server.admin.users.get({ name })).toMatchObject({ roles: [], consoleRole: null });
    // The provider asked for nothing this time, so the sign-in is no fresher than the first.
    expect(await provedAt()).toBe(typedPasswordAt);
    expect(Date.parse(typedPasswordAt)).toBeGreaterThan(0);

    await server.admin.users.change({ name, disabled: true });
    await viaProvider();
    await expect(page.getByText("Your account is disabled")).toBeVisible();

    await page.goto(`${server.publicUrl}/api/auth/callback/oidc?code=made-up`);
    await expect(page.getByText("the server's log says why")).toBeVisible();
    await expect.poll(server.output).toContain("state value could not be parsed");

    await page.getByText("Use the break-glass account").click();
    await page.getByLabel("Username").fill("admin");
    await page.getByLabel("Password").fill(PASSWORD);
    await page.getByRole("button", { name: "Sign in" }).click();
    await expect(heading(page, "Overview")).toBeVisible();

    await page.goto(`${server.publicUrl}/console/users/${encodeURIComponent(name)}`);
    await page.getByRole("button", { name: "More actions" }).click();
    await page.getByRole("menuitem", { name: "Unlink from provider" }).click();
    await page.getByLabel("Keep the machines").check();
    await page.getByRole("button", { name: "Unlink from provider" }).click();
    await expect.poll(async () => (await server.admin.users.get({ name })).linked).toBe(false);
    const [changed] = (await server.admin.audit.search({ kind: "user.changed" })).items;
    expect((await server.admin.audit.get({ id: changed.id })).details.keepAccess).toBe(true);
  } finally {
    await server.close();
    provider.close();
  }
});

/** Starts a sign-in at a server whose settings for the provider differ by these variables. */
async function withProvider(page, variables, check, registration?) {
  const provider = await startIdentityProvider({});
  const env = {
    STRAZA_SIGN_IN_OIDC_ISSUER: provider.issuer,
    STRAZA_SIGN_IN_OIDC_CLIENT_SECRET: provider.clientSecret,
    ...variables(provider),
  };
  const server = await startServer({ env });
  provider.serve(server.publicUrl, registration);
  try {
    await page.goto(`${server.publicUrl}/sign-in`);
    await page.getByRole("button", { name: "Continue with single sign-on" }).click();
    await check(server, provider);
  } finally {
    await server.close();
    provider.close();
  }
}

test("a client can be registered to post its secret", ({ page }) =>
  withProvider(
    page,
    () => ({ STRAZA_SIGN_IN_OIDC_CLIENT_AUTHENTICATION: "client_secret_post" }),
    async (server) => {
      await answerProvider(page, "ana");
      await expect(page).toHaveURL(`${server.publicUrl}/self-service`);
    },
    { token_endpoint_auth_method: "client_secret_post" },
  ));

test("the log says that the provider refused the client's secret", ({ page }) =>
  withProvider(
    page,
    () => ({ STRAZA_SIGN_IN_OIDC_CLIENT_SECRET: "an expired secret" }),
    async (server) => {
      await answerProvider(page, "ana");
      await expect.poll(server.output).toContain("/token answered 401 invalid_client");
    },
  ));

test("the log says why the provider sent the browser back", ({ page }) =>
  withProvider(
    page,
    () => ({}),
    async (server) => {
      await page.getByRole("link", { name: "Cancel" }).click();
      await expect.poll(server.output).toContain("The provider answered access_denied");
    },
  ));

test("the log names the issuer that the provider goes by", ({ page }) =>
  withProvider(
    page,
    ({ issuer }) => ({ STRAZA_SIGN_IN_OIDC_ISSUER: issuer.replace("127.0.0.1", "localhost") }),
    (server, { issuer }) => expect.poll(server.output).toContain(`the provider calls itself ${issuer}`),
  ));
