import { expect, test } from "vitest";
import { type PlannedApp, planServer } from "./plan";
import { readServersFile } from "./servers-file";

const TOKEN = `ghp_${"a1B2".repeat(9)}`;

test("values of env and headers become secrets, with variables filled in", () => {
  const entry = {
    httpUrl: "https://mcp.example.test/v1",
    headers: { Authorization: "Bearer ${KEY}", "X-Team": "${TEAM:-platform}" },
  };
  const { document, secrets, openUrl } = planServer("My Tracker", entry, { KEY: "abc" }) as PlannedApp;
  expect(document).toMatchObject({
    metadata: { name: "My-Tracker" },
    spec: { headers: { Authorization: "${secret:My-Tracker-authorization}" } },
  });
  expect([[...secrets.values()], openUrl]).toEqual([["Bearer abc", "platform"], undefined]);
});

test("a setting too short to be a secret stays in the document", () => {
  const env = { DEBUG: "1", LOG_LEVEL: "info", USE_AUTH: "false", API_KEY: "", MAX_TOKENS: "4096" };
  const { document, secrets } = planServer("app", { command: "server", env }, {}) as PlannedApp;
  expect([document.spec.env, secrets.size]).toEqual([env, 0]);
});

test.each([
  [
    { command: "server", args: ["--api-key", "hunter2-hunter2", "--root", "/srv"] },
    "hunter2-hunter2",
    "/srv",
  ],
  [
    { command: "server", args: ["postgres://app:hunter22@db/app", "--read-only"] },
    "postgres://app:hunter22@db/app",
    "--read-only",
  ],
  [{ url: "https://example.test/mcp?api_key=hunter22&mode=read" }, "hunter22", "mode=read"],
  [{ url: `https://example.test/${TOKEN}/mcp` }, TOKEN, "}/mcp"],
])("a credential in %j is kept out of the document too", (entry, credential, kept) => {
  const { document, secrets } = planServer("app", entry, {}) as PlannedApp;
  expect([...secrets.values()]).toEqual([credential]);
  expect(JSON.stringify(document)).toContain(kept);
  expect(JSON.stringify(document)).not.toContain(credential);
});

test.each([
  [{ url: "https://example.test/mcp", oauth: { clientId: "x" } }, /OAuth/],
  [{ command: "npx", args: ["-y", "mcp-remote@latest", "https://example.test/mcp"] }, /OAuth/],
  [{ command: "server", excludeTools: ["delete"] }, /excludes tools/],
  [{ type: "sse", url: "https://example.test/sse" }, /sse transport/],
  [{ command: "server", env: { KEY: "${MISSING}" } }, /variable MISSING/],
  [{ command: "server", env: { PGPASSWORD: "root" } }, /PGPASSWORD looks like a credential/],
  [{ command: "server", env: { DOOR_PIN: "4711" } }, /DOOR_PIN looks like a credential/],
  [{ url: "https://example.test/mcp?token=s3cr3" }, /token looks like a credential/],
  [{ command: "server", env: { DB_PW: "123" } }, /DB_PW looks like a credential/],
  [{ command: "server", env: { SMTP_PASSWORD_PROD: "a.b" } }, /PROD looks like a credential/],
  [{ command: "server", args: ["--password", "root"] }, /arg2 looks like a credential/],
  [{ command: "server", args: "--flag" }, /^args: /],
  [{}, /command or url/],
])("%j is left direct, with the reason", (entry, why) => {
  expect(planServer("app", entry, {})).toMatchObject({ kind: "direct", why: expect.stringMatching(why) });
});

test.each([
  ['{"mcpServers": {\n"a": {}\n"b": {}}}', /mcp.json:3: this is not valid JSON/],
  ['{"mcpServers": {"a": {},\n"a": {}}}', /mcp.json:2: the key "a" appears twice/],
  ["", /no "mcpServers" object/],
])("the file %j is refused with the cause", (text, message) => {
  expect(() => readServersFile("mcp.json", text)).toThrow(message);
});
