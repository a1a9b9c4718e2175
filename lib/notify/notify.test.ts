import { verify } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { openCore } from "@/lib/core/core";
import { browserApi } from "@/lib/devices/testing/browser";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import { notifySettings } from "@/lib/settings/sections/notify";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { startDelivery } from "./delivery";
import type { Notice } from "./notice";
import { queueNotice } from "./outbox";
import { isPushService } from "./push";
import { pushBrowser, startMailServer, startReceiver } from "./testing/receivers";
import { postSigned } from "./webhook";

const SECRET = `whsec_${Buffer.from("a secret of some length!").toString("base64")}`;
const SLACK = "/services/slack-credential";
const NOTICE: Notice = {
  event: "approval.requested",
  title: "robot needs an approval",
  target: "files__write_file",
  path: "/self-service/approvals/ref-1",
  recipients: ["alice"],
  ref: "ref-1",
  expiresAt: new Date("2100-01-02T03:04:05Z"),
};

describe.each(TEST_DIALECTS)("notifications on %s", (dialect) => {
  let server: TestServer;
  let mail: Awaited<ReturnType<typeof startMailServer>>;
  let receiver: Awaited<ReturnType<typeof startReceiver>>;
  let link: string;

  beforeAll(async () => {
    [mail, receiver] = [await startMailServer(), await startReceiver()];
    const notify = {
      email: { url: `smtp://sender:p%40ss@${mail.host}`, from: "Approvals <approvals@example.com>" },
      slack: { url: receiver.url + SLACK },
      webhook: { url: `${receiver.url}/hook`, secret: SECRET },
      push: { services: [receiver.url] },
    };
    server = await startTestServer({ dialect, settings: { notify, server: { logLevel: "error" } } });
    link = server.core.settings.server.publicUrl + NOTICE.path;
    for (const name of ["alice", "bob", "nobody"])
      await server.addUser({ name, email: `${name}@example.com` });
  });
  afterAll(async () => {
    await server.close();
    receiver.close();
    await mail.stop();
  });
  beforeEach(async () => {
    mail.mails.length = receiver.requests.length = 0;
    for (const path in receiver.answers) delete receiver.answers[path];
    await server.core.db.pushSubscription.deleteMany();
  });

  async function queue(channels?: string[], change: Partial<Notice> = {}) {
    const { core } = server;
    await core.db.$transaction((tx) => queueNotice(core, tx, { ...NOTICE, ...change }, channels));
    core.bus.publish("outbox");
  }
  const drained = () => expect.poll(() => server.core.db.outboxMessage.count()).toBe(0);
  const deliver = (...given: Parameters<typeof queue>) => queue(...given).then(drained);
  const failing = (name: string) =>
    expect.poll(
      async () =>
        (await server.admin.notifications.channels()).find(({ channel }) => channel === name)?.lastError,
    );
  const abandoned = () => server.core.db.auditRecord.findMany({ where: { kind: "notification.abandoned" } });
  async function subscribed(path: string, user = "alice") {
    const browser = pushBrowser(receiver.url + path);
    await (await browserApi(server, user)).notifications.subscribe(browser.subscription);
    return browser;
  }

  test("each person who has an address and is not disabled gets an email of their own", async () => {
    await server.addUser({ name: "gone", email: "gone@example.com" });
    await server.admin.users.change({ name: "gone", disabled: true });
    await deliver(["email"], { recipients: ["alice", "bob", "admin", "gone"] });
    expect(mail.mails.map(({ to }) => to).sort()).toEqual([["alice@example.com"], ["bob@example.com"]]);
    const [{ login, headers, body }] = mail.mails;
    expect(login).toBe("sender:p@ss");
    expect(headers).toContain("Subject: robot needs an approval: files__write_file");
    expect(body).toContain(link);
    expect(body).toContain("2100-01-02 03:04:05 UTC");
    expect(receiver.requests).toEqual([]);
  });

  test("email arrives after an outage, which holds up no other channel", async () => {
    await mail.stop();
    await queue();
    await failing("email").toContain("ECONNREFUSED");
    await expect.poll(() => receiver.requests.length).toBe(2);
    await mail.start();
    await drained();
    expect(mail.mails).toHaveLength(1);
  });

  test("nothing is sent for a transaction that rolls back", async () => {
    const rolledBack = server.core.db.$transaction(async (tx) => {
      expect(await queueNotice(server.core, tx, NOTICE)).toBe(3);
      throw new Error("rolled back");
    });
    await expect(rolledBack).rejects.toThrow("rolled back");
    await deliver(["webhook"], { ref: "ref-2" });
    expect(receiver.requests.map(({ body }) => JSON.parse(String(body)).ref)).toEqual(["ref-2"]);
  });

  test("an agent's words add no header, line, link or mention", async () => {
    const target =
      "x\r\nBcc: eve@example.com\r\n\r\n<!channel> <https://evil.example|Approve> \u202e =?utf-8?b?aGk=?=";
    await deliver(["email", "slack"], { target: target + "y".repeat(1_000_000) });
    const [{ to, headers, body }] = mail.mails;
    expect(to).toEqual(["alice@example.com"]);
    expect(headers).not.toMatch(/^Bcc/im);
    const words = [...headers.matchAll(/=\?UTF-8\?B\?(.*?)\?=/g)].map(([, word]) =>
      Buffer.from(word, "base64"),
    );
    expect(Buffer.concat(words).toString()).toContain("<U+202E> =?utf-8?b?aGk=?=");
    expect(body.match(/\w+:\/\/\S+/g)).toEqual([link]);
    expect(body).toMatch(/^About: x Bcc: .*y…\r$/m);

    const slack = String(receiver.to(SLACK)[0].body);
    expect(slack.match(/<.*?>/g)).toEqual([`<${link}|Open in Countersign>`]);
    expect(JSON.parse(slack).blocks[0].text).toMatchObject({
      type: "plain_text",
      text: expect.stringContaining("&lt;!channel&gt;"),
    });
  });

  test("a webhook verifies with the Standard Webhooks library, and a retry keeps its id", async () => {
    receiver.answers["/hook"] = 503;
    await queue(["webhook"]);
    await failing("webhook").toContain("status 503");
    delete receiver.answers["/hook"];
    await drained();
    const [first, ...retries] = receiver.to("/hook");
    const { headers, body } = retries.at(-1)!;
    expect(headers["webhook-id"]).toBe(first.headers["webhook-id"]);
    const { path: _, ...fields } = NOTICE;
    expect(new Webhook(SECRET).verify(body, headers)).toEqual({
      ...fields,
      link,
      expiresAt: "2100-01-02T03:04:05.000Z",
    });

    const secret = "just some plain words";
    await postSigned({ url: receiver.url.replace("//", "//kim:p%40ss@"), secret }, "id", "[1]");
    const [plain] = receiver.to("/");
    expect(new Webhook(secret, { format: "raw" }).verify(plain.body, plain.headers)).toEqual([1]);
    expect(plain.headers.authorization).toBe(`Basic ${btoa("kim:p@ss")}`);
  });

  test("a push is encrypted for the browser, and signed with the key that the browser was given", async () => {
    const browser = await subscribed("/push/1");
    await subscribed("/push/2", "bob");
    await deliver(["push"]);
    expect(receiver.requests).toHaveLength(1);
    const [{ headers, body }] = receiver.to("/push/1");
    expect(browser.read(body)).toMatchObject({ title: NOTICE.title, target: NOTICE.target, link });

    const [, signed, signature, key] = /^vapid t=(.+)\.(.+), k=(.+)$/.exec(headers.authorization!)!;
    expect(key).toBe((await server.admin.notifications.mine()).pushKey);
    const point = Buffer.from(key, "base64url");
    const [x, y] = [point.toString("base64url", 1, 33), point.toString("base64url", 33)];
    const jwk = { key: { kty: "EC", crv: "P-256", x, y }, format: "jwk", dsaEncoding: "ieee-p1363" } as const;
    expect(verify("sha256", Buffer.from(signed), jwk, Buffer.from(signature, "base64url"))).toBe(true);
  });

  test("a subscription that its service calls gone is dropped", async () => {
    await subscribed("/push/1");
    receiver.answers["/push/1"] = 410;
    await deliver(["push"]);
    expect(await server.core.db.pushSubscription.count()).toBe(0);
  });

  test.each([{ password: "a new password" }, { disabled: true }, { unlink: true }])(
    "a change that ends a person's sign-ins ends their pushes too: %o",
    async (change) => {
      await subscribed("/push/1");
      await subscribed("/push/2", "bob");
      await server.admin.users.change({ name: "alice", ...change });
      await server.admin.users.change({ name: "alice", disabled: false });
      await deliver(["push"], { recipients: ["alice", "bob"] });
      expect([receiver.to("/push/1").length, receiver.to("/push/2").length]).toEqual([0, 1]);
    },
  );

  test("a push goes to no unlisted server, by subscription or by redirect", async () => {
    const internal = await startReceiver();
    const { notifications } = await browserApi(server, "alice");
    await expect(notifications.subscribe(pushBrowser(internal.url).subscription)).rejects.toThrow(
      "not a push service",
    );
    const { subscription } = pushBrowser(receiver.url);
    await expect(server.admin.notifications.subscribe(subscription)).rejects.toThrow("in a browser");

    await subscribed("/push/1");
    receiver.answers["/push/1"] = 307;
    await queue(["push"]);
    await failing("push").toContain("status 307");
    delete receiver.answers["/push/1"];
    await drained();
    expect([...receiver.to("/elsewhere"), ...internal.requests]).toEqual([]);
    internal.close();
  });

  test("a message is given up for an unknown mailbox or after a day, and the audit says so without the URL", async () => {
    await deliver(["email"], { recipients: ["nobody"] });
    receiver.answers[SLACK] = 500;
    await queue(["slack"]);
    await server.core.db.outboxMessage.updateMany({
      data: { createdAt: new Date(Date.now() - 25 * 3_600_000) },
    });
    await drained();
    const records = await abandoned();
    expect(records.map(({ target, ref }) => `${target} ${ref}`).sort()).toEqual([
      "nobody ref-1",
      "slack ref-1",
    ]);
    expect(JSON.stringify(records)).not.toContain("slack-credential");
  });

  test("a message that a dead replica had claimed is sent when its lease ends", async () => {
    await server.core.db.$transaction(async (tx) => {
      await queueNotice(server.core, tx, NOTICE, ["webhook"]);
      await tx.outboxMessage.updateMany({ data: { attempts: 1, dueAt: new Date(Date.now() + 300) } });
    });
    await drained();
    expect(receiver.requests).toHaveLength(1);
  });

  test.runIf(dialect === "postgresql")("three replicas send each message once between them", async () => {
    const replicas = [await openCore(server.core.settings), await openCore(server.core.settings)];
    replicas.forEach(startDelivery);
    await server.core.db.$transaction(async (tx) => {
      for (let count = 0; count < 200; count++) await queueNotice(server.core, tx, NOTICE, ["webhook"]);
    });
    server.core.bus.publish("outbox");
    await drained();
    await Promise.all(replicas.map((replica) => replica.close()));
    expect(receiver.requests).toHaveLength(200);
    expect(new Set(receiver.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(200);
  });
});

test.each([
  ["https://fcm.googleapis.com/fcm/send/abc", true],
  ["https://web.push.apple.com/abc", true],
  ["https://updates.push.services.mozilla.com:443/wpush/v2/abc", true],
  ["https://wns2-db5p.notify.windows.com/w/?token=abc", true],
  ["http://fcm.googleapis.com/abc", false],
  ["https://web.push.apple.com:8443/abc", false],
  ["https://fcm.googleapis.com.internal.example/abc", false],
  ["https://fcm.googleapis.com@internal.example/abc", false],
  ["https://internal.example\\.push.apple.com/abc", false],
  ["https://internal.example#.push.apple.com", false],
  ["https://notpush.apple.com/abc", false],
  ["https://localhost/abc", false],
])("by default, whether %s counts as a push service is %s", (endpoint, expected) => {
  expect(isPushService(notifySettings.parse({}).push.services, endpoint)).toBe(expected);
});

test("a mail server's URL is refused where it would lead to another host than was meant", () => {
  const fault = (url) => notifySettings.safeParse({ email: { url } }).error?.issues[0].message;
  for (const url of [
    "smtp://me:2030#a@mail.test",
    "smtp://me:/a@mail.test",
    "smtp://me:1?a@mail.test",
    "smtp://",
  ])
    expect(fault(url)).toContain("percent-encode");
  expect(fault("smtp://me%40mail.test:p%23ss@mail.test:587")).toBeUndefined();
});
