import { LIMITS, MiB } from "@/lib/base/limits";
import { ENTERPRISE_DEFAULTS } from "@/lib/settings/schema";
import { SETTING_KEYS, type SettingKey } from "@/lib/settings/variables";
import { code, page, table } from "./markdown";

const shown = (value: unknown): string => code(typeof value === "string" ? value : JSON.stringify(value));

function rowFor({ path, variable, schema }: SettingKey): string[] {
  const enterprise = path.reduce<unknown>(
    (section, key) => section && Reflect.get(Object(section), key),
    ENTERPRISE_DEFAULTS,
  );
  const usual = schema.default === undefined ? "" : shown(schema.default);
  const choices = schema.enum ? ` One of ${schema.enum.map(shown).join(", ")}.` : "";
  return [
    `${code(path.join("."))}<br>${code(variable)}`,
    enterprise === undefined ? usual : `${usual}<br>enterprise: ${shown(enterprise)}`,
    `${schema.description ?? ""}${choices}`,
  ];
}

export function settingsPage(): string {
  return page("Settings", [
    "Flags override variables, which override `straza.yaml`, which overrides the profile. The file is the one that `--config` or `STRAZA_CONFIG` names, or else the one in the working directory or the data directory. An unknown key stops the start and is named. In a variable, write a list or a map as in YAML.",
    table(["Key and variable", "Default", "Meaning"], SETTING_KEYS.map(rowFor)),
    "Two variables have no key: `STRAZA_ADMIN_PASSWORD` creates the user `admin` on a first start, and `STRAZA_MASTER_KEY` replaces the key file.",
    "## Limits",
    "Past a limit, the answer is quick and names it.",
    table(
      ["What", "Limit"],
      [
        ["A document", `${LIMITS.documentBytes / MiB} MiB`],
        ["A hook payload or an MCP message", `${LIMITS.messageBytes / MiB} MiB`],
        ["A shell command", `${LIMITS.commandBytes / MiB} MiB`],
        ["Nesting, in JSON, YAML or a shell line", `${LIMITS.nestingDepth} deep`],
        ["Calls that wait for a person, in one session", `${LIMITS.waitingCallsPerSession}`],
        ["Pending requests of one user", `${LIMITS.pendingRequestsPerUser}`],
        ["A user's streams at the gateway, on each replica", `${LIMITS.streamsPerUser}`],
        ["A user's subscriptions at one MCP server", `${LIMITS.subscriptionsPerUser}`],
        ["A user's unfinished MCP tasks, on each replica", `${LIMITS.unfinishedTasksPerUser}`],
        ["A user's processes or sessions of one App, on each replica", `${LIMITS.serversPerUserAndApp}`],
        ["A decider's reason", `${LIMITS.deciderReasonLength} characters`],
        ["A hook's wait for the server's first word", `${LIMITS.hookServerTimeoutMs / 1000} s`],
      ],
    ),
  ]);
}
