import { z } from "zod";
import { GATEWAY_SERVER } from "@/lib/protocol/mcp/names";
import { envelope } from "./envelope";

const appName = z
  .string()
  .regex(/^[A-Za-z0-9][A-Za-z0-9-]{0,62}$/, "use up to 63 letters, digits and dashes, and no underscore")
  .refine((value) => value !== GATEWAY_SERVER, "straza is the name of the built-in server; choose another");

export const secretName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,127}$/, "use up to 128 letters, digits, dots, dashes and underscores");

/** `${secret:NAME}` or `${userSecret:NAME}`. */
export interface SecretReference {
  kind: "secret" | "userSecret";
  name: string;
}

const REFERENCE = /\$\{(secret|userSecret):([A-Za-z0-9][\w.-]{0,127})\}/g;

export function fillReferences(text: string, fill: (reference: SecretReference) => string): string {
  return text.replace(REFERENCE, (_, kind, name) => fill({ kind, name }));
}

const plain = z.string().regex(/^[^\0]*$/, "remove the NUL character");
const hasNoReference = (text: string): boolean => !/\$\{\s*(?:user)?secret\b/i.test(text);
const template = plain.refine(
  (text) => hasNoReference(text.replace(REFERENCE, "")),
  "write a secret as ${secret:NAME} or ${userSecret:NAME}",
);
const literal = plain.min(1).refine(hasNoReference, "a secret may go in args, env, url or headers only");

const fields = z.strictObject({
  command: literal.optional().describe("The program of a stdio server."),
  args: z.array(template).default([]),
  env: z.record(z.string().regex(/^[^=\0]+$/), template).default({}),
  cwd: literal.optional(),
  shared: z.boolean().default(false).describe("One process for all users instead of one each."),
  roots: z
    .boolean()
    .default(false)
    .describe("Gives the server each client's roots, to which it may widen its reach."),
  url: template
    .regex(
      /^https?:\/\/[^/?#@$\s]+(?:[/?]\S*)?$/i,
      "give an http or https URL, with no secret before its path",
    )
    .refine((url) => URL.canParse(url), "this is not a valid URL")
    .optional()
    .describe("The endpoint of a Streamable HTTP server."),
  headers: z.record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/), template).default({}),
  limits: z
    .strictObject({
      rps: z.number().positive().optional().describe("Calls a second for each user on each replica."),
      timeoutSeconds: z.number().positive().max(86_400).default(60).describe("How long a call may run."),
    })
    .prefault({}),
});

export type AppSpec = z.output<typeof fields>;

/** Each secret that an App names, once. */
export function referencesIn({ args, env, url = "", headers }: AppSpec): SecretReference[] {
  const text = [...args, ...Object.values(env), url, ...Object.values(headers)].join("\n");
  const found = [...text.matchAll(REFERENCE)].map(
    ([whole, kind, name]) => [whole, { kind, name } as SecretReference] as const,
  );
  return [...new Map(found).values()];
}

export const needsUserSecret = (app: AppSpec): boolean =>
  referencesIn(app).some(({ kind }) => kind === "userSecret");

const isEmpty = (value: object): boolean => Object.keys(value).length === 0;

const spec = fields
  .refine((app) => (app.command === undefined) !== (app.url === undefined), "give either command or url")
  .refine((app) => !app.url || (isEmpty(app.args) && isEmpty(app.env) && !app.cwd), {
    path: ["url"],
    error: "args, env and cwd belong to a command; with a url, use headers",
  })
  .refine((app) => !app.command || isEmpty(app.headers), {
    path: ["headers"],
    error: "headers belong to a url; with a command, use env",
  })
  .refine((app) => !(app.shared && needsUserSecret(app)), {
    path: ["shared"],
    error:
      "a shared server would act for everyone with one user's secret; remove shared or use ${secret:NAME}",
  })
  .refine((app) => !(app.shared && app.roots), {
    path: ["roots"],
    error: "a shared server would apply one client's roots to everyone; remove shared or roots",
  });

export const appSchema = envelope("App", spec, appName);
export type App = z.output<typeof appSchema>;

/** An App's command line or URL as it was published, with its secrets unfilled. */
export function targetOf({ spec }: App): string {
  return spec.url ?? [spec.command, ...spec.args].join(" ");
}
