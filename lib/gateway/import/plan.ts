import { z } from "zod";
import { messageOf } from "@/lib/base/errors";
import { appSchema } from "@/lib/documents/kinds/app";
import { API_VERSION } from "@/lib/documents/kinds/envelope";
import { maskSecrets } from "@/lib/masking/mask";
import { isSecretName } from "@/lib/masking/values";
import { GATEWAY_SERVER } from "@/lib/protocol/mcp/names";
import { SHORTEST_SECRET } from "@/lib/secrets/scrub";

const texts = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String));

/** What Claude Code, Gemini CLI, Cursor and VS Code write. */
const entrySchema = z.looseObject({
  type: z.string().optional(),
  command: z.string().optional(),
  args: z.array(z.string()).default([]),
  env: texts.default({}),
  cwd: z.string().optional(),
  url: z.string().optional(),
  httpUrl: z.string().optional(),
  serverUrl: z.string().optional(),
  headers: texts.default({}),
  timeout: z.coerce.number().positive().nullish(),
  includeTools: z.array(z.string()).default(["*"]),
  excludeTools: z.array(z.string()).default([]),
});
type Entry = z.output<typeof entrySchema>;

export interface PlannedApp {
  kind: "app";
  /** As the file has it. */
  server: string;
  name: string;
  document: object;
  secrets: Map<string, string>;
  /** The tools that its harness was given. */
  tools: string[];
  /** Its URL, if it sends no credential and so may rely on OAuth. */
  openUrl?: string;
}

export type Planned = PlannedApp | { kind: "direct"; server: string; why: string };

export const NEEDS_OAUTH = "it needs an OAuth sign-in, which the gateway cannot do for a user";

type Variables = Record<string, string | undefined>;

function whyDirect(server: string, entry: Entry): string | undefined {
  const { type, args, command } = entry;
  if (server === GATEWAY_SERVER) return "it is the gateway itself";
  if (entry.disabled === true) return "it is disabled";
  const proxied = [command, ...args].some((word) => /(?:^|\/)mcp-remote(?:@|$)/.test(word ?? ""));
  const signsIn =
    entry.oauth || entry.auth || entry.authProviderType || (proxied && !args.includes("--header"));
  if (signsIn) return NEEDS_OAUTH;
  if (entry.excludeTools.length > 0)
    return "it excludes tools, and importing it would open them; deny them with a rule, then remove excludeTools";
  if (entry.headersHelper || entry.envFile) return "it reads its credentials from a helper or a file";
  if (type === "sse" || type === "ws")
    return `it uses the ${type} transport, and the gateway speaks stdio and Streamable HTTP`;
  return undefined;
}

/** Fills in `${NAME}`, `${env:NAME}` and `${NAME:-default}`, and a value that is just `$NAME`, as harnesses do. */
function expand(text: string, variables: Variables): string {
  return text.replace(
    /\$\{(?:env:)?([\w:.-]+?)(?::-([^}]*))?\}|^\$([A-Z_][A-Z\d_]*)$/g,
    (_, braced, fallback, bare) => {
      const value = variables[braced ?? bare] ?? fallback;
      if (value === undefined)
        throw new Error(`it needs the variable ${braced ?? bare}, which is not set here`);
      return value;
    },
  );
}

/** Wider than what masking goes by, since a short value cannot look like a secret by itself. */
const SOUNDS_SECRET =
  /pass|pwd|secret|credential|token(?!s)|key(?![a-z])|(?<![a-z])(?:pw|pin|auth)(?![a-z])/i;
const SWITCH = /^(?:[01]?|true|false|yes|no|on|off|none)$/i;

/** Such as `DEBUG=1`: too short to be stored as a secret, and not named like one. */
const isShortSetting = (name: string, value: string): boolean =>
  value.length < SHORTEST_SECRET && (SWITCH.test(value) || !SOUNDS_SECRET.test(name));

function specOf(app: string, entry: Entry, variables: Variables, secrets: Map<string, string>): object {
  function hide(label: string, value: string): string {
    if (value.length < SHORTEST_SECRET) {
      throw new Error(
        `its ${label} looks like a credential, and one under ${SHORTEST_SECRET} characters cannot be kept out of results; lengthen it, or write the App by hand if it is a setting`,
      );
    }
    const stem = `${app}-${label.toLowerCase().replace(/[^\w.-]+/g, "-")}`.slice(0, 120);
    const name = secrets.has(stem) ? `${stem}-${secrets.size}` : stem;
    secrets.set(name, value);
    return `\${secret:${name}}`;
  }
  const hideAll = (values: Record<string, string>): object | undefined => {
    const hidden = Object.entries(values).map(([key, given]) => {
      const value = expand(given, variables);
      return [key, isShortSetting(key, value) ? value : hide(key, value)];
    });
    return hidden.length > 0 ? Object.fromEntries(hidden) : undefined;
  };
  // Documents are shown to every viewer, so a credential elsewhere is taken out as well.
  const isCredential = (lead: string, text: string): boolean => maskSecrets(lead + text) !== lead + text;
  const limits = entry.timeout ? { timeoutSeconds: Math.ceil(entry.timeout / 1000) } : undefined;

  const address = entry.httpUrl ?? entry.url ?? entry.serverUrl;
  if (address !== undefined) {
    const url = expand(address, variables).replace(
      /(?<=[^/]\/|[?&]([^=&]+)=)[^/?&=#]+(?![^/?&#]*=)/g,
      (part, key) =>
        isCredential(key ? `${key}=` : "", part) ? hide(key ?? "url", decodeURIComponent(part)) : part,
    );
    return { url, headers: hideAll(entry.headers), limits };
  }
  const args = entry.args.map((given, index) => {
    const arg = expand(given, variables);
    const flag = entry.args[index - 1]?.startsWith("-") ? `${entry.args[index - 1]} ` : "";
    const isShortCredential =
      isSecretName(flag.trim()) && /^[^-]/.test(arg) && arg.length < SHORTEST_SECRET && !SWITCH.test(arg);
    return isShortCredential || isCredential("", arg) || (!isCredential("", flag) && isCredential(flag, arg))
      ? hide(`arg${index + 1}`, arg)
      : arg;
  });
  const [command, cwd] = [entry.command, entry.cwd].map((text) => text && expand(text, variables));
  return { command, args: args.length > 0 ? args : undefined, env: hideAll(entry.env), cwd, limits };
}

const firstIssue = ({ issues: [issue] }: z.ZodError): string =>
  `${issue?.path.join(".") || "its entry"}: ${issue?.message}`;

/** What importing one entry would publish, or why it stays with its harness. */
export function planServer(server: string, given: unknown, variables: Variables): Planned {
  const direct = (why: string): Planned => ({ kind: "direct", server, why });
  const { data: entry, error } = entrySchema.safeParse(given);
  if (error) return direct(firstIssue(error));
  const why = whyDirect(server, entry);
  if (why) return direct(why);

  const name = server.replace(/[^A-Za-z0-9-]+/g, "-").replace(/^-+|-+$/g, "");
  const secrets = new Map<string, string>();
  let spec: object;
  try {
    spec = specOf(name, entry, variables, secrets);
  } catch (error) {
    return direct(messageOf(error));
  }
  const document = { apiVersion: API_VERSION, kind: "App", metadata: { name }, spec };
  const checked = appSchema.safeParse(document);
  if (checked.error) return direct(firstIssue(checked.error));
  const hasCredential = [...secrets.keys()].some((secret) =>
    /auth|key|token|secret|url/.test(secret.slice(name.length)),
  );
  const openUrl = hasCredential ? undefined : checked.data.spec.url;
  return { kind: "app", server, name, document, secrets, tools: entry.includeTools, openUrl };
}
