import { expect, onTestFinished, test } from "vitest";
import { startMailServer, startReceiver } from "@/lib/notify/testing/receivers";
import { aliceConfirms } from "./support/own-call";
import { startServer } from "./support/server";

test("a held call is announced without its arguments, and its email outlasts an outage and a restart", async () => {
  const [mail, receiver] = [await startMailServer(), await startReceiver()];
  const server = await startServer({
    env: {
      STRAZA_NOTIFY_EMAIL_URL: `smtp://sender:mail-password@${mail.host}`,
      STRAZA_NOTIFY_SLACK_URL: `${receiver.url}/slack`,
      STRAZA_NOTIFY_WEBHOOK_URL: `${receiver.url}/hook`,
      STRAZA_NOTIFY_WEBHOOK_SECRET: "a secret of some length",
    },
  });
  onTestFinished(async () => {
    await server.close();
    receiver.close();
    await mail.stop();
  });
  const alice = await aliceConfirms(server, { notify: ["email", "webhook"] });

  await mail.stop();
  const { ref } = await alice.call("a private argument");
  const link = `${server.publicUrl}/self-service/approvals/${ref}`;
  await expect.poll(server.output).toContain("A notification failed and will be retried");
  await expect.poll(() => receiver.requests.length).toBe(1);
  const log = server.output();
  await alice.agent.close();
  await server.kill();
  await mail.start();
  await server.restart();

  await expect.poll(() => mail.mails.length).toBe(1);
  expect(mail.mails[0]).toMatchObject({
    to: ["alice@example.com"],
    headers: expect.stringContaining("counting__echo"),
    body: expect.stringContaining(link),
  });
  const [{ path, body }] = receiver.requests;
  expect({ path, ...JSON.parse(String(body)) }).toMatchObject({ path: "/hook", link, recipients: ["alice"] });
  expect(JSON.stringify(mail.mails) + body).not.toContain("private argument");
  expect(log).not.toContain("mail-password");

  await fetch(link);
  expect((await server.admin.approvals.get({ ref })).stage).toBe("pending");
});
