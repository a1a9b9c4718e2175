import { z } from "zod";
import { isObject } from "@/lib/base/json";
import type { Settings } from "@/lib/settings/schema";
import { SETTING_KEYS, type SettingKey } from "@/lib/settings/variables";

export const shownSetting = z.object({
  key: z.string(),
  variable: z.string(),
  description: z.string(),
  state: z
    .enum(["unset", "default", "changed", "hidden"])
    .describe("`hidden` is set, and may hold a secret."),
  value: z.string().nullable(),
});
type ShownSetting = z.infer<typeof shownSetting>;

/** Free text is hidden unless it is named here, so that a new secret setting is safe without a thought. */
const PLAIN_TEXT =
  /^(listen|dataDir|server\.(publicUrl|allowedHosts)|signIn\.(breakGlassUser|oidc\.(issuer|clientId|label|scope|\w+Claim|roles|\w+Groups)))$/;

const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

function show(settings: Settings, { path, variable, schema }: SettingKey): ShownSetting {
  const key = path.join(".");
  const named = { key, variable, description: schema.description ?? "" };
  const value = path.reduce<unknown>((under, name) => (isObject(under) ? under[name] : undefined), settings);
  if (value === undefined) return { ...named, state: "unset", value: null };
  if (asText(value) === asText(schema.default)) return { ...named, state: "default", value: asText(value) };
  const harmless =
    typeof value === "number" || typeof value === "boolean" || schema.enum || PLAIN_TEXT.test(key);
  return harmless
    ? { ...named, state: "changed", value: asText(value) }
    : { ...named, state: "hidden", value: null };
}

export function showSettings(settings: Settings): ShownSetting[] {
  return SETTING_KEYS.map((key) => show(settings, key));
}
