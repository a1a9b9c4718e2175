import { z } from "zod";
import { approvalSettings, privacySettings } from "./sections/approvals";
import { appSettings } from "./sections/apps";
import { auditSettings } from "./sections/audit";
import { modelSettings } from "./sections/models";
import { notifySettings } from "./sections/notify";
import { adminSettings, policySettings } from "./sections/publishing";
import { serverSettings } from "./sections/server";
import { sessionSettings } from "./sections/sessions";
import { signInSettings } from "./sections/sign-in";

export const settingsSchema = z.strictObject({
  listen: z
    .string()
    .refine(
      (text) => /:\d+$/.test(text) && URL.canParse(`http://${text}`),
      "write HOST:PORT, such as 127.0.0.1:8420",
    )
    .default("127.0.0.1:8420")
    .describe("The address to serve on."),
  dataDir: z
    .string()
    .optional()
    .describe("Holds the key file and SQLite. By default, `$STRAZA_HOME/server`."),
  databaseUrl: z
    .url({ protocol: /^postgres(ql)?$/, error: "write a postgresql:// URL, or leave it out for SQLite" })
    .optional()
    .describe("A PostgreSQL database, instead of SQLite."),
  keyFile: z
    .string()
    .optional()
    .describe("The master key's file. By default, `master.key` in the data directory."),
  profile: z.enum(["standalone", "enterprise"]).default("standalone").describe("Picks a set of defaults."),
  server: serverSettings.prefault({}),
  signIn: signInSettings.prefault({}),
  sessions: sessionSettings.prefault({}),
  policy: policySettings.prefault({}),
  admin: adminSettings.prefault({}),
  approval: approvalSettings.prefault({}),
  privacy: privacySettings.prefault({}),
  notify: notifySettings.prefault({}),
  apps: appSettings.prefault({}),
  models: modelSettings.prefault({}),
  audit: auditSettings.prefault({}),
});

export type SettingsInput = z.input<typeof settingsSchema>;
type Parsed = z.output<typeof settingsSchema>;

/** With the data directory made absolute, and the file that was read, if one was. */
export type LoadedSettings = Parsed & { dataDir: string; file?: string };

/** Once the port is known, so is the public URL. It has no trailing slash. */
export type Settings = LoadedSettings & { server: { publicUrl: string } };

/** Where the enterprise profile's defaults differ. */
export const ENTERPRISE_DEFAULTS: SettingsInput = {
  signIn: { passwords: "breakGlass" },
  sessions: { offlineGraceSeconds: 0, minAttestation: "managed" },
  policy: { localDefault: "deny", starter: false },
};
