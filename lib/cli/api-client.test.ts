import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { download } from "./api-client";

async function downloadFrom(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  return text(download(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, "token", "/file"));
}

test("a download keeps a character that arrives in two pieces", async () => {
  const bytes = Buffer.from("→");
  const whole = await downloadFrom((_, response) =>
    response.write(bytes.subarray(0, 1), () => setTimeout(() => response.end(bytes.subarray(1)), 20)),
  );
  expect(whole).toBe("→");
});

test("a download that breaks off or is refused fails with the cause", async () => {
  await expect(
    downloadFrom((_, response) => response.write("a\n", () => setTimeout(() => response.destroy(), 20))),
  ).rejects.toThrow("stopped before it had finished");
  await expect(
    downloadFrom((_, response) => response.writeHead(403).end('{"code":"FORBIDDEN","message":"No role."}')),
  ).rejects.toMatchObject({ code: "FORBIDDEN", message: "No role." });
  await expect(downloadFrom((_, response) => response.writeHead(502).end("<html>"))).rejects.toThrow(
    "status 502",
  );
});
