import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { ask } from "./server";

const PATIENCE = { firstMs: 500 };

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  return { server: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

test("time in which this process could not run is not held against the server", async () => {
  const address = await serve((_, response) => {
    response.end('{"key":"k"}\n');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PATIENCE.firstMs + 100);
  });
  expect(await ask(address, "key", {}, PATIENCE)).toEqual({ key: "k" });
});

test("a server that says nothing is given up on", async () => {
  await expect(ask(await serve(() => {}), "key", {}, PATIENCE)).rejects.toThrow("no answer within 0.5 s");
});
