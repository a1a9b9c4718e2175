import AxeBuilder from "@axe-core/playwright";
import { expect, signIn, test } from "./support/browser";
import { openPhone } from "./support/phone";
import { PASSWORD } from "./support/server";

test("a phone's passkey is admitted from the laptop, and after the last revocation by an admin", async ({
  page,
  browser,
  server,
}) => {
  await server.admin.users.create({ name: "alice", password: PASSWORD });
  await signIn(page, server, "alice", "/self-service/devices");
  await page.getByRole("button", { name: "Add a device" }).click();
  await page.getByLabel("Device name").fill("Laptop");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await page.getByRole("button", { name: "Add device" }).click();
  await expect(page.getByRole("row", { name: /Laptop.*This browser.*Active/ })).toBeVisible();
  await page.getByRole("button", { name: "Use your phone" }).click();
  await expect(
    page.getByRole("img", { name: `QR code for ${server.publicUrl}/self-service/devices` }),
  ).toBeVisible();

  const { page: phone } = await openPhone(browser);
  await signIn(phone, server, "alice", "/self-service/devices");
  await phone.getByRole("button", { name: "Add a device" }).click();
  await expect(phone.getByRole("radio", { name: "A passkey" })).toBeChecked();
  await phone.getByRole("button", { name: "Add device" }).click();
  const code = await phone.getByLabel("Device code").innerText();

  await page.getByRole("dialog").getByRole("button", { name: "Admit Passkey on Android" }).click();
  await expect(page.getByLabel("Device code")).toHaveText(code);
  await page.getByRole("button", { name: "Admit device" }).click();
  await phone.getByRole("button", { name: "Continue" }).click();
  await expect(phone.getByRole("row", { name: /Passkey on Android.*Active/ })).toBeVisible();

  for (const { id } of JSON.parse(await server.ctl(["devices", "list", "--user", "alice", "--json"]))) {
    expect(await server.ctl(["devices", "revoke", id])).toContain("Revoked");
  }
  await page.reload();
  await page.getByRole("button", { name: "Add a device" }).click();
  await page.getByLabel("Device name").fill("New laptop");
  await page.getByRole("button", { name: "Add device" }).click();
  await expect(page.getByText("You have no other active device, so ask an admin.")).toBeVisible();

  const admin = await browser.newPage();
  await signIn(admin, server, "admin", "/console/devices");
  await admin.getByRole("button", { name: "Admit New laptop" }).click();
  await admin.getByRole("button", { name: "Admit device" }).click();
  await page.getByRole("button", { name: "Continue" }).click();
  expect(await server.ctl(["devices", "list"])).toMatch(/alice +New laptop +browser +active/);
});
