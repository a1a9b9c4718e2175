import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createServer } from "node:https";
import { freePort } from "@/scripts/postgres";
import { expect, signIn, test } from "./support/browser";
import { startServer } from "./support/server";

test.use({ ignoreHTTPSErrors: true });

test("behind a TLS proxy that rewrites Host, sign-in works, the cookie is secure and pages stay live", async ({
  page,
}) => {
  const port = await freePort();
  const server = await startServer({ env: { STRAZA_SERVER_PUBLIC_URL: `https://localhost:${port}` } });
  const selfSigned = [
    "req",
    "-x509",
    "-newkey",
    "rsa:2048",
    "-nodes",
    "-subj",
    "/CN=localhost",
    "-keyout",
    "-",
    "-out",
    "-",
  ];
  const pem = execFileSync("openssl", selfSigned, { stdio: "pipe" });
  const proxy = createServer({ key: pem, cert: pem }, (incoming, outgoing) => {
    const headers = { ...incoming.headers, host: new URL(server.url).host };
    const upstream = request(server.url + incoming.url, { method: incoming.method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
    );
    incoming.pipe(upstream.on("error", () => outgoing.destroy()));
  });
  await once(proxy.listen(port, "127.0.0.1"), "listening");
  try {
    await signIn(page, server, "admin", "/console/users");
    await expect(page).toHaveURL(`${server.publicUrl}/console/users`);
    const cookies = await page.context().cookies();
    expect(cookies.filter(({ name }) => name.startsWith("__Host-countersign"))).toMatchObject([
      { secure: true, httpOnly: true },
    ]);
    await expect(page.getByRole("table")).toBeVisible();
    await server.admin.users.create({ name: "arrives-live" });
    await expect(page.getByText("arrives-live")).toBeVisible();
    await page.goto(`${server.publicUrl}/`);
    await expect(page).toHaveURL(`${server.publicUrl}/console`);
  } finally {
    proxy.close().closeAllConnections();
    await server.close();
  }
});
