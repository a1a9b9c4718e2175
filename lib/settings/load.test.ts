import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { loadSettings } from "./load";

const dataDir = mkdtempSync(join(tmpdir(), "settings-"));
afterAll(() => rmSync(dataDir, { recursive: true }));

function load(yaml: string, env = {}, flags = {}) {
  writeFileSync(join(dataDir, "straza.yaml"), yaml);
  return loadSettings({ dataDir, ...flags }, env);
}

test("flags override variables, which override the file, which overrides the profile", () => {
  const settings = load(
    "profile: enterprise\nlisten: a:1\npolicy: { localDefault: observe }\napproval: { gatewayHoldSeconds: 3, retentionDays: 2 }",
    {
      STRAZA_LISTEN: "b:2",
      STRAZA_APPROVAL_GATEWAY_HOLD_SECONDS: "4",
      STRAZA_SERVER_ALLOWED_HOSTS: "x.test, y.test",
    },
    { listen: "c:3" },
  );
  expect(settings).toMatchObject({
    listen: "c:3",
    approval: { gatewayHoldSeconds: 4, retentionDays: 2 },
    policy: { localDefault: "observe", starter: false },
    sessions: { minAttestation: "managed", offlineGraceSeconds: 0 },
    server: { allowedHosts: ["x.test", "y.test"] },
  });
});

test.each(["", "# nothing yet\n", "\uFEFF---\r\nserver:\r\n  # publicUrl: https://x.test\r\n"])(
  "a file with nothing set, %j, gives the defaults",
  (yaml) => expect(load(yaml).approval.gatewayHoldSeconds).toBe(120),
);

test("a secret may come from a variable while the rest of its section is in the file", () => {
  const { audit } = load("audit: { sink: { url: https://siem.test } }", {
    STRAZA_AUDIT_SINK_SECRET: "0123456789012345",
  });
  expect(audit.sink).toEqual({ url: "https://siem.test", secret: "0123456789012345" });
});

test("an unknown key stops the start, and is named with its line and the nearest key", () => {
  expect(() => load("approval:\n  gatewayHoldSecs: 3")).toThrow(
    /straza\.yaml:2:3.*gatewayHoldSecs.*gatewayHoldSeconds/,
  );
  expect(() => load("aproval:\n")).toThrow(/aproval.*approval/);
  expect(() => load("", { STRAZA_PRIVACY_ARGUMENT: "onMachine" })).toThrow(
    "Did you mean STRAZA_PRIVACY_ARGUMENTS?",
  );
});

test("a wrong value names its setting and its variable", () => {
  expect(() => load("", { STRAZA_ADMIN_SECOND_PERSON: "maybe" })).toThrow(
    "admin.secondPerson (STRAZA_ADMIN_SECOND_PERSON)",
  );
});
