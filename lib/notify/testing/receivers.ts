import { createDecipheriv, createECDH, hkdfSync, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer, text } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";

/** An HTTP server that keeps each request. Set a path's `answers` to a status to change it. */
export async function startReceiver() {
  const requests: { path: string; headers: IncomingHttpHeaders; body: Buffer }[] = [];
  const answers: Record<string, number> = {};
  const server = createServer(async (request, response) => {
    const path = request.url!;
    const answer = answers[path] ?? 200;
    requests.push({ path, headers: request.headers, body: await buffer(request) });
    response.writeHead(answer, { location: "/elsewhere" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    answers,
    to: (path: string) => requests.filter((request) => request.path === path),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** A real SMTP server, which can go down and come back on its port. It has no mailbox for `nobody@`. */
export async function startMailServer() {
  const mails: { to: string[]; login?: string; headers: string; body: string }[] = [];
  let server: SMTPServer;
  let port = 0;

  async function start() {
    server = new SMTPServer({
      authOptional: true,
      allowInsecureAuth: true,
      disabledCommands: ["STARTTLS"],
      disableReverseLookup: true,
      onAuth: ({ username, password }, _session, done) => done(null, { user: `${username}:${password}` }),
      onRcptTo: ({ address }, _session, done) =>
        done(address.startsWith("nobody@") ? new Error("5.1.1 No such mailbox") : null),
      async onData(stream, { envelope, user }, done) {
        const [headers, ...rest] = (await text(stream)).split("\r\n\r\n");
        const quoted = rest.join("\r\n\r\n").replaceAll("=\r\n", "");
        const body = /quoted-printable/.test(headers)
          ? decodeURIComponent(quoted.replaceAll("%", "%25").replaceAll("=", "%"))
          : quoted;
        mails.push({ to: envelope.rcptTo.map(({ address }) => address), login: user, headers, body });
        done();
      },
    });
    await once(server.listen(port, "127.0.0.1"), "listening");
    port = (server.server.address() as AddressInfo).port;
  }
  await start();
  return {
    host: `127.0.0.1:${port}`,
    mails,
    start,
    stop: () => new Promise<void>((done) => server.close(done)),
  };
}

/** A browser's side of Web Push: its keys, and the decryption of RFC 8291. */
export function pushBrowser(endpoint: string) {
  const pair = createECDH("prime256v1");
  const [publicKey, auth] = [pair.generateKeys(), randomBytes(16)];
  const derive = (key, salt, info, length) => Buffer.from(hkdfSync("sha256", key, salt, info, length));
  return {
    subscription: {
      endpoint,
      keys: { p256dh: publicKey.toString("base64url"), auth: auth.toString("base64url") },
    },
    read(body: Buffer) {
      const [salt, sender, sealed] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
      const info = Buffer.concat([Buffer.from("WebPush: info\0"), publicKey, sender]);
      const secret = derive(pair.computeSecret(sender), auth, info, 32);
      const decipher = createDecipheriv(
        "aes-128-gcm",
        derive(secret, salt, "Content-Encoding: aes128gcm\0", 16),
        derive(secret, salt, "Content-Encoding: nonce\0", 12),
      ).setAuthTag(sealed.subarray(-16));
      const padded = Buffer.concat([decipher.update(sealed.subarray(0, -16)), decipher.final()]);
      return JSON.parse(padded.subarray(0, padded.lastIndexOf(2)).toString());
    },
  };
}
