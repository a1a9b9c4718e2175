import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import { isObject, type JsonObject } from "@/lib/base/json";
import { stateDirectory } from "@/lib/base/state-directory";
import { formatProblem, readYaml } from "@/lib/yaml/read";
import { ENTERPRISE_DEFAULTS, type LoadedSettings, type SettingsInput, settingsSchema } from "./schema";
import { SETTING_KEYS, settingsFromVariables } from "./variables";

export type Flags = SettingsInput & { config?: string };

/** Every name that a setting or a section has. */
const NAMES = new Set(SETTING_KEYS.flatMap((key) => key.path));

/** Lays one partial settings object over another. A section left empty in YAML changes nothing. */
function overlay(under: JsonObject, over: JsonObject): JsonObject {
  const merged = new Map(Object.entries(under));
  for (const [key, value] of Object.entries(over)) {
    const below = merged.get(key);
    if (isObject(value)) merged.set(key, overlay(isObject(below) ? below : {}, value));
    else if (value !== undefined && (value !== null || !NAMES.has(key))) merged.set(key, value);
  }
  return Object.fromEntries(merged);
}

function readFile(file: string): string {
  if (existsSync(file)) return readFileSync(file, "utf8");
  throw new Refusal(
    "NOT_FOUND",
    `The settings file ${file} does not exist. Check --config and STRAZA_CONFIG.`,
  );
}

/** A fault in the merged settings, named by the place where it was written. */
function refusalFor(issue: z.core.$ZodIssue): string {
  const name = issue.path.join(".");
  const variable = SETTING_KEYS.find((key) => key.path.join(".") === name)?.variable;
  return `The setting ${name}${variable ? ` (${variable})` : ""} is wrong: ${issue.message}`;
}

/** Flags override `STRAZA_*` variables, which override straza.yaml, which overrides the profile's defaults. */
export function loadSettings(
  { config, ...flags }: Flags,
  env: Partial<NodeJS.ProcessEnv> = process.env,
): LoadedSettings {
  const overrides = [...settingsFromVariables(env), flags].reduce(overlay, {});
  const defaultDataDir = join(stateDirectory(env), "server");
  const usualFiles = ["straza.yaml", join(String(overrides.dataDir ?? defaultDataDir), "straza.yaml")];
  const file = config ?? (env.STRAZA_CONFIG || usualFiles.find(existsSync));

  let written = overrides;
  if (file) {
    const text = readFile(file);
    const { documents, problems } = readYaml(text, z.looseObject({}));
    if (documents.length > 1)
      throw new Refusal("BAD_REQUEST", `${file} holds several YAML documents. Keep one.`);
    written = overlay(overlay({}, documents[0]?.value ?? {}), overrides);
    // The file is judged with the overrides laid over it, since a variable may supply a required value.
    if (!settingsSchema.safeParse(written).success) {
      problems.splice(0, problems.length, ...readYaml(text, settingsSchema).problems);
    }
    if (problems.length > 0) {
      throw new Refusal("BAD_REQUEST", problems.map((problem) => formatProblem(file, problem)).join("\n"));
    }
  }

  const parsed = settingsSchema.safeParse(
    written.profile === "enterprise" ? overlay(ENTERPRISE_DEFAULTS, written) : written,
  );
  if (!parsed.success) throw new Refusal("BAD_REQUEST", parsed.error.issues.map(refusalFor).join("\n"));
  return {
    ...parsed.data,
    dataDir: resolve(parsed.data.dataDir ?? defaultDataDir),
    file: file && resolve(file),
  };
}
