import { once } from "node:events";
import { get } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startTestServer, type TestServer } from "./testing/server";

let server: TestServer;
let headers: Record<string, string>;

beforeAll(async () => {
  server = await startTestServer({ settings: { server: { allowedHosts: ["Metrics.internal"] } } });
  const { secret } = await server.admin.tokens.create({ user: "admin", kind: "api" });
  headers = { authorization: `Bearer ${secret}`, "content-type": "application/json" };
});
afterAll(() => server.close());

/** `fetch` does not let a caller choose Host. */
async function status(path: string, more: object) {
  const [response] = await once(
    get(server.url + path, { headers: { ...headers, ...more }, agent: false }),
    "response",
  );
  return response.resume().statusCode;
}

test("the REST API reads typed query values, and its OpenAPI file lists the operation", async () => {
  const page = await (
    await fetch(`${server.url}/api/v1/audit?limit=1&from=2020-01-01T00:00:00Z`, { headers })
  ).json();
  expect(page.items).toMatchObject([{ kind: "token.created" }]);
  const { paths } = await (await fetch(`${server.url}/api/v1/openapi.json`)).json();
  expect(paths["/audit"].get.parameters.map((parameter) => parameter.name)).toContain("limit");
});

test("bad input names the field, and an unknown operation points to the OpenAPI file", async () => {
  const wrong = await fetch(`${server.url}/api/v1/audit?limit=0`, { headers });
  expect([wrong.status, (await wrong.json()).message]).toEqual([400, expect.stringMatching(/^limit: /)]);
  const unknown = await fetch(`${server.url}/api/v1/nothing`, { headers });
  expect([unknown.status, (await unknown.json()).message]).toEqual([
    404,
    expect.stringContaining("openapi.json"),
  ]);
});

test("a foreign Host or Origin is refused on every route but the probes", async () => {
  for (const path of ["/api/v1/me", "/mcp", "/console", "/metrics"]) {
    expect(await status(path, { host: "rebound.example" })).toBe(403);
    expect(await status(path, { origin: "http://localhost:3000" })).toBe(403);
  }
  expect(await status("/api/v1/me", { host: "metrics.internal:80" })).toBe(200);
  expect(await status("/api/v1/me", { origin: server.url })).toBe(200);
  expect(await status("/healthz", { host: "any.name" })).toBe(200);
  expect(await status("/readyz", { host: "any.name" })).toBe(200);
});

test("metrics need a console role, and count what was recorded", async () => {
  await server.addUser({ name: "kim" });
  const { secret } = await server.admin.tokens.create({ user: "kim", kind: "api" });
  expect((await fetch(`${server.url}/metrics`)).status).toBe(401);
  expect(await status("/metrics", { authorization: `Bearer ${secret}` })).toBe(403);
  await server.core.audit.record({ kind: "decision", source: "gateway", effect: "deny" });
  const text = await (await fetch(`${server.url}/metrics`, { headers })).text();
  expect(text).toContain('countersign_decisions_total{source="gateway",effect="deny"} 1');
});
