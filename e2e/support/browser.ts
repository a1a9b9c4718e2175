import { test as base, expect, type Page } from "@playwright/test";
import { PASSWORD, type Server, startServer } from "./server";

export { expect };

/** Playwright's `test`, with a server of its own for each test. */
export const test = base.extend<{ server: Server; serverEnv: Record<string, string> }>({
  serverEnv: [{}, { option: true }],
  async server({ serverEnv }, use) {
    const server = await startServer({ env: serverEnv });
    await use(server);
    await server.close();
  },
});

/** Opens a page as a person would: through the sign-in form. */
export async function signIn(page: Page, server: Server, name = "admin", path = "/console") {
  await page.goto(`${server.publicUrl}/sign-in?${new URLSearchParams({ next: path })}`);
  await page.getByLabel("Username").fill(name);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Sign in", exact: true }).click();
  await page.waitForURL((url) => !url.pathname.startsWith("/sign-in"));
}
