import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { isRunning, textOf } from "@/e2e/support/mcp";
import { type GatewayServer, startGatewayServer } from "./testing/gateway";
import { scriptedServer } from "./testing/http-server";

const SECRET = 'sesame/"open"-4711';

let server: GatewayServer;
beforeAll(async () => {
  server = await startGatewayServer();
});
afterAll(() => server.close());

const said = async (tool: string, args?: object, agent = server.alice) =>
  textOf((await agent.call(tool, args)).result);

async function scripted(handlers?: Parameters<typeof scriptedServer>[0]) {
  const upstream = await scriptedServer(handlers);
  onTestFinished(upstream.close);
  return upstream;
}

test("a secret reaches its server, and no result, error, notice, log, record or file", async () => {
  vi.stubEnv("STRAZA_OWN_CREDENTIAL", "not for children");
  await server.admin.secrets.set({ name: "token", value: SECRET });
  await server.counting("leaky", { env: { TOKEN: "${secret:token}" } });
  const { env } = JSON.parse(await said("leaky__whoami"));
  expect(env.TOKEN).toBe("[redacted]");
  expect(Object.keys(env).filter((name) => /STRAZA|VITEST|NODE/.test(name))).toEqual([]);

  const escaped = [...SECRET]
    .map((letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .join("");
  const calls: [string, object][] = [
    ["verbatim", { json: `{"content":[],"structuredContent":{"${escaped}":"${escaped}"}}` }],
    [
      "verbatim",
      { member: "error", json: JSON.stringify({ code: 1, message: `bad ${SECRET}`, data: [SECRET] }) },
    ],
    ["echo", { message: `https://example.test/?key=${encodeURIComponent(SECRET)}` }],
    ["slow", { ms: 0, message: SECRET }],
    ["log", { message: SECRET }],
  ];
  for (const [tool, args] of calls) {
    const params = { name: `leaky__${tool}`, arguments: args, _meta: { progressToken: 1 } };
    const everything = JSON.stringify(
      (await server.alice.post({ id: 1, method: "tools/call", params })).messages,
    );
    expect(everything).toContain("[redacted]");
    expect(everything).not.toContain("4711");
  }

  const logs = async () => JSON.stringify(await server.admin.apps.logs({ name: "leaky" }));
  await expect.poll(logs).toContain("TOKEN is [redacted]");
  const { dataDir } = server.core.settings;
  const files = readdirSync(dataDir, { withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ name }) => readFileSync(join(dataDir, name), "latin1")).join();
  expect(stored).toContain("leaky__whoami");
  expect(stored + (await logs()) + JSON.stringify(await server.admin.secrets.list())).not.toContain("sesame");
});

test("a server gets its own headers, and never the caller's token", async () => {
  const upstream = await scripted({
    "tools/call": (_message, { headers }) => ({ content: [{ text: headers.authorization?.slice(7) }] }),
  });
  await server.admin.secrets.set({ name: "header", value: "Bearer upstream-token" });
  await server.publish("remote", { url: upstream.url, headers: { Authorization: "${secret:header}" } });
  expect(await said("remote__run")).toBe("[redacted]");
  expect(new Set(upstream.seen.map(({ authorization }) => authorization))).toEqual(
    new Set(["Bearer upstream-token"]),
  );
  expect(JSON.stringify(upstream.seen)).not.toContain(server.alice.token);
});

test("a redirect is followed within a server, and never to another", async () => {
  const elsewhere = await scripted();
  let location = "/moved";
  const upstream = await scripted({
    "tools/call": (_message, { url }, response) =>
      url === location ? { content: [{ text: "ran" }] } : void response.writeHead(307, { location }).end(),
  });
  await server.publish("moving", { url: upstream.url });
  expect(await said("moving__run")).toBe("ran");
  location = elsewhere.url;
  expect(await said("moving__run")).toMatch(/did not run: it redirects to another address/);
  expect(elsewhere.seen).toEqual([]);
});

test("a secret is withheld from another App and from a new URL, until an admin releases it", async () => {
  const [first, second] = [await scripted(), await scripted()];
  const headers = { "x-key": "${secret:key}" };
  expect((await server.publish("holder", { url: first.url, headers })).warnings[0]).toContain(
    "strazactl secrets set key",
  );
  expect(await server.admin.secrets.set({ name: "key", value: "the-only-key" })).toEqual({
    holder: "App/holder",
    warnings: [],
  });
  expect(await said("holder__run")).toBe("ran");

  expect((await server.publish("other", { url: second.url, headers })).warnings[0]).toContain(
    "belongs to App/holder",
  );
  await server.publish("holder", { url: second.url, headers });
  expect(await said("holder__run")).toMatch(
    /command or URL of App\/holder changed.*strazactl secrets bind key/,
  );
  expect(second.seen).toEqual([]);

  await server.admin.secrets.release({ name: "key" });
  expect(await said("holder__run")).toBe("ran");
  const states = (await server.admin.secrets.list()).filter(({ name }) => name === "key");
  expect(states).toMatchObject([
    { wantedBy: "App/holder", state: "ready" },
    { wantedBy: "App/other", state: "withheld" },
  ]);
});

test("a process does not outlive the secret that it was started with", async () => {
  await server.admin.secrets.set({ name: "brief", value: "first value" });
  await server.counting("rotated", { env: { TOKEN: "${secret:brief}" } });
  const pid = async () => JSON.parse(await said("rotated__whoami")).pid;
  const first = await pid();
  await server.admin.secrets.set({ name: "brief", value: "second value" });
  const second = await pid();
  await server.admin.secrets.remove({ name: "brief" });
  await expect.poll(() => [first, second].filter(isRunning)).toEqual([]);
  expect(await said("rotated__echo")).toContain('needs the secret "brief", which is not set');
});

test("each user's call carries their own secret, and only to where they entered it for", async () => {
  const upstream = await scripted({
    "tools/call": (_message, { headers }) => ({ content: [{ text: String(headers["x-key"]).slice(0, 3) }] }),
  });
  const spec = { url: upstream.url, headers: { "x-key": "${userSecret:pat}" } };
  await server.publish("personal", spec);
  expect(await said("personal__run")).toMatch(
    /needs your own secret "pat"\. Enter it at http.*\/self-service\/secrets$/,
  );
  const id = { app: "personal", name: "pat" };
  await server.alice.api.secrets.setMine({ ...id, value: "alice's token" });
  await server.bob.api.secrets.setMine({ ...id, value: "bob's token" });
  expect([await said("personal__run"), await said("personal__run", {}, server.bob)]).toEqual(["ali", "bob"]);
  await expect(server.admin.secrets.setMine({ ...id, user: "alice", value: "not hers" })).rejects.toThrow(
    /your own secrets/,
  );

  const [{ destination }] = await server.alice.api.secrets.mine();
  await server.publish("personal", { ...spec, url: `${upstream.url}/v2` });
  expect(await said("personal__run")).toContain("changed after you entered your secret");
  expect(await server.alice.api.secrets.mine()).toMatchObject([{ ...id, state: "moved" }]);
  await expect(
    server.alice.api.secrets.setMine({ ...id, value: "a new token", destination: destination! }),
  ).rejects.toThrow(/just changed/);
});

test("a value too short to be kept out of results is not taken as a secret", async () => {
  const short = { name: "pin", value: "47110" };
  await expect(server.admin.secrets.set(short)).rejects.toThrow("use at least 6 characters");
  await expect(server.alice.api.secrets.setMine({ ...short, app: "personal" })).rejects.toThrow(
    "use at least 6 characters",
  );
});

test("a server that lists nothing without a user's secret has its tools held back once one is entered", async () => {
  const upstream = await scripted();
  const { initialize } = upstream.handlers;
  upstream.handlers.initialize = (message, request, response) =>
    request.headers["x-key"] === "a real key"
      ? initialize(message, request, response)
      : void response.writeHead(401).end();
  await server.publish("strict", { url: upstream.url, headers: { "x-key": "${userSecret:key}" } });
  await server.bob.api.secrets.setMine({ app: "strict", name: "key", value: "a real key" });
  await expect
    .poll(() => server.admin.apps.get({ name: "strict" }))
    .toMatchObject({ toolCount: 0, held: [{ name: "run" }] });
});

test("a shared server cannot ask for a user's secret", async () => {
  const spec = { command: "x", shared: true, env: { TOKEN: "${userSecret:pat}" } };
  await expect(server.publish("mixed", spec)).rejects.toThrow(/one user's secret/);
});
