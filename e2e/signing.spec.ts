import type { Page } from "@playwright/test";
import Database from "better-sqlite3";
import { sqliteFile } from "@/lib/store/open";
import { expect, signIn, test } from "./support/browser";
import { aliceConfirms } from "./support/own-call";
import { openPhone } from "./support/phone";
import { PASSWORD, type Server } from "./support/server";

// Otherwise Chromium would call its maker's push service.
test.use({ serverEnv: { STRAZA_NOTIFY_PUSH_SERVICES: "[]" } });

async function press(page: Page, name: string) {
  const button = page.getByRole("button", { name, exact: true });
  await expect(button).toBeEnabled();
  await button.click();
}

async function proofOf(server: Server, ref: string) {
  const records = (await server.ctl(["audit", "export"])).split("\n").map((line) => JSON.parse(line));
  const { details } = records.find((record) => record.ref === ref && record.details?.proof);
  return { kind: details.proof.kind, ...JSON.parse(details.proof.statement) };
}

function ageSignIns(server: Server) {
  const database = new Database(sqliteFile(server.dataDir));
  database.exec(`UPDATE "Token" SET "createdAt" = 0 WHERE "kind" = 'browser'`);
  database.close();
}

test("a person sets This browser up on the request's page, and it signs their decisions", async ({
  page,
  server,
}) => {
  const alice = await aliceConfirms(server);
  const first = await alice.call("first");
  const unsigned = (await server.apiAs("alice")).approvals.decide({ ref: first.ref, verdict: "approve" });
  await expect(unsigned).rejects.toThrow("must be signed");

  await signIn(page, server, "alice", `/self-service/approvals/${first.ref}`);
  ageSignIns(server);
  await press(page, "Approve");
  await expect(page.getByRole("radio", { name: "This browser" })).toBeChecked();
  await page.getByLabel("Your password").fill("not the password");
  await press(page, "Set up and sign");
  await expect(page.getByText("The name or the password is wrong")).toBeVisible();
  await page.getByLabel("Your password").fill(PASSWORD);
  const sent = page.waitForRequest("**/approvals/decide");
  await press(page, "Set up and sign");
  expect(await first.answer).toContain("first");
  const { digest } = await server.admin.approvals.get({ ref: first.ref });
  expect(await proofOf(server, first.ref)).toMatchObject({
    kind: "browser",
    ref: first.ref,
    digest,
    verdict: "approve",
  });

  const extractable = await page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await done(indexedDB.open("keyval-store"));
    return (await done(database.transaction("keyval").objectStore("keyval").getAll())).map(
      (key) => key.extractable,
    );
  });
  expect(extractable).toEqual([false]);

  // The same call again has the same digest, and still the old signature is of no use.
  const second = await alice.call("first");
  const request = await sent;
  const replay = await page.request.post(request.url(), {
    headers: request.headers(),
    data: request.postData()!.replace(first.ref, second.ref),
  });
  expect(await replay.text()).toContain("already used");

  await page.goto(`${server.publicUrl}/self-service/approvals/${second.ref}`);
  await press(page, "Approve");
  expect(await second.answer).toContain("first");
  expect(alice.app.calls("echo")).toHaveLength(2);
  await alice.agent.close();
});

test("on a phone, a passkey signs a call that requires one, only when it has verified its user", async ({
  browser,
  server,
}) => {
  const alice = await aliceConfirms(server, { requirePasskey: true });
  const { page, skipVerification } = await openPhone(browser);
  // A denial needs no passkey, and the key that signs it then admits one on the spot.
  const denied = await alice.call("denied");
  await signIn(page, server, "alice", `/self-service/approvals/${denied.ref}`);
  await press(page, "Deny");
  await page.getByRole("radio", { name: "This browser" }).check();
  await press(page, "Set up and sign");
  expect(await denied.answer).toContain("approval denied by alice");

  const first = await alice.call("first");
  await page.goto(`${server.publicUrl}/self-service/approvals/${first.ref}`);
  await press(page, "Approve");
  await press(page, "Set up and sign");
  await press(page, "Admit it from here");
  expect(await first.answer).toContain("first");
  expect(await proofOf(server, first.ref)).toMatchObject({ kind: "passkey", ref: first.ref });

  const second = await alice.call("second");
  await page.goto(`${server.publicUrl}/self-service/approvals/${second.ref}`);
  await skipVerification(true);
  await press(page, "Approve");
  await expect(page.getByText("user could not be verified")).toBeVisible();
  expect(alice.app.calls("echo")).toHaveLength(1);
  await skipVerification(false);
  await press(page, "Approve");
  expect(await second.answer).toContain("second");
  await alice.agent.close();
});

test("self-service can be installed, and shows notifications from an open page and from a push", async ({
  page,
  context,
  server,
}) => {
  const alice = await aliceConfirms(server);
  await context.grantPermissions(["notifications"]);
  await signIn(page, server, "alice", "/self-service/");
  const cdp = await context.newCDPSession(page);
  const registered = new Promise<string>((resolve) =>
    cdp.on(
      "ServiceWorker.workerRegistrationUpdated",
      ({ registrations: [first] }) => first && resolve(first.registrationId),
    ),
  );
  await cdp.send("ServiceWorker.enable");
  const { installabilityErrors } = await cdp.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);

  const listed = page.waitForResponse((response) => /"waiting"/.test(response.request().postData() ?? ""));
  await press(page, "Turn on notifications");
  await listed;
  const shown = () =>
    page.evaluate(async () => {
      const notifications = await (await navigator.serviceWorker.ready).getNotifications();
      return notifications.map(({ title, body, data }) => ({ title, body, link: data }));
    });
  const { ref } = await alice.call("a private argument");
  const link = `${server.publicUrl}/self-service/approvals/${ref}`;
  await expect
    .poll(shown)
    .toEqual([{ title: "alice needs an approval for a call", body: "counting__echo", link }]);
  await server.admin.approvals.withdraw({ ref });
  await expect.poll(shown).toEqual([]);

  await cdp.send("ServiceWorker.deliverPushMessage", {
    origin: server.publicUrl,
    registrationId: await registered,
    data: JSON.stringify({ title: "Pushed", target: "shell.exec", link, ref }),
  });
  await expect.poll(shown).toEqual([{ title: "Pushed", body: "shell.exec", link }]);
  await alice.agent.close();
});
