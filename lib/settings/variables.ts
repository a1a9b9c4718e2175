import { closest } from "fastest-levenshtein";
import { parse } from "yaml";
import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import type { JsonObject } from "@/lib/base/json";
import { settingsSchema } from "./schema";

type JsonSchema = z.core.JSONSchema.JSONSchema;

export interface SettingKey {
  path: string[];
  /** `server.publicUrl` is `STRAZA_SERVER_PUBLIC_URL`. */
  variable: string;
  schema: JsonSchema;
}

function keysUnder(path: string[], schema: JsonSchema): SettingKey[] {
  if (schema.properties) {
    return Object.entries(schema.properties).flatMap(([key, child]) =>
      keysUnder([...path, key], child as JsonSchema),
    );
  }
  const variable = ["STRAZA", ...path]
    .join("_")
    .replace(/(?<=[a-z])(?=[A-Z])/g, "_")
    .toUpperCase();
  return [{ path, variable, schema }];
}

export const SETTING_KEYS = keysUnder([], z.toJSONSchema(settingsSchema, { io: "input" }));

/** These look like settings of a section, and are read elsewhere. */
const NOT_SETTINGS = new Set(["STRAZA_ADMIN_PASSWORD"]);

function refuseMisspelt(names: string[]): void {
  const known = SETTING_KEYS.map((key) => key.variable);
  const sections = SETTING_KEYS.filter((key) => key.path.length > 1).map((key) =>
    key.variable.split("_", 2).join("_"),
  );
  for (const name of names) {
    if (known.includes(name) || NOT_SETTINGS.has(name)) continue;
    if (sections.some((section) => name.startsWith(`${section}_`))) {
      throw new Refusal("BAD_REQUEST", `${name} is not a setting. Did you mean ${closest(name, known)}?`);
    }
  }
}

function parseVariable({ schema, variable }: SettingKey, text: string): unknown {
  if (schema.type === "string") return text;
  try {
    return parse(schema.type === "array" && !text.startsWith("[") ? `[${text}]` : text);
  } catch {
    throw new Refusal("BAD_REQUEST", `${variable} is not valid YAML. Write it as you would in straza.yaml.`);
  }
}

/** One partial settings object for each variable that is set. */
export function settingsFromVariables(env: Partial<NodeJS.ProcessEnv>): JsonObject[] {
  refuseMisspelt(Object.keys(env));
  return SETTING_KEYS.flatMap((key) => {
    const text = env[key.variable];
    if (!text) return [];
    return [
      key.path.reduceRight<unknown>(
        (value, name) => ({ [name]: value }),
        parseVariable(key, text),
      ) as JsonObject,
    ];
  });
}
