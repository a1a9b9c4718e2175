import { applyEdits, format } from "jsonc-parser";
import { z } from "zod";
import { type App, needsUserSecret, targetOf } from "@/lib/documents/kinds/app";
import { type Catalog, heldBack, wasReached } from "./catalog/catalog";
import { offeringOf } from "./catalog/offering";
import { publishedApp } from "./catalog/review";
import type { Parts } from "./parts";
import { ALL_ABILITIES } from "./profile";

/** What the console and strazactl show of Apps. Health and processes are those of the replica that answers. */

export const appSummarySchema = z.object({
  name: z.string(),
  description: z.string().nullable(),
  transport: z.enum(["stdio", "http"]),
  target: z.string(),
  shared: z.boolean(),
  /** `idle`: not contacted since the server started. `unreached`: its tools have never been read. */
  health: z.enum(["healthy", "failing", "idle", "unreached"]),
  error: z.string().nullable(),
  lastContactAt: z.date().nullable(),
  /** Processes or upstream sessions. */
  running: z.int(),
  toolCount: z.int(),
  heldCount: z.int(),
});
export type AppSummary = z.infer<typeof appSummarySchema>;

const heldToolSchema = z.object({
  name: z.string(),
  digest: z.string(),
  /** The accepted definition, as indented JSON. Null for a new tool. */
  before: z.string().nullable(),
  after: z.string(),
});
export type HeldTool = z.infer<typeof heldToolSchema>;

export const appDetailSchema = appSummarySchema.extend({
  server: z.string().nullable(),
  roles: z.array(z.string()),
  usesUserSecrets: z.boolean(),
  rps: z.number().nullable(),
  timeoutSeconds: z.number(),
  tools: z.array(z.object({ name: z.string(), gatewayName: z.string(), description: z.string().nullable() })),
  held: z.array(heldToolSchema),
});
export type AppDetail = z.infer<typeof appDetailSchema>;

function summaryOf({ catalogs, monitor, pool }: Parts, app: App): AppSummary {
  const { name, description = null } = app.metadata;
  const catalog = catalogs.of(name);
  const contact = monitor.lastContact(name);
  const untried = wasReached(catalog) ? "idle" : "unreached";
  return {
    name,
    description,
    transport: app.spec.url ? "http" : "stdio",
    target: targetOf(app),
    shared: app.spec.shared,
    health: !contact ? untried : contact.error ? "failing" : "healthy",
    error: contact?.error ?? null,
    lastContactAt: contact?.at ?? null,
    running: pool.of(name).filter(({ link }) => link).length,
    toolCount: offeringOf(name, catalog, ALL_ABILITIES).tools.length,
    heldCount: heldBack(catalog).length,
  };
}

export async function listApps(parts: Parts): Promise<AppSummary[]> {
  const { documents } = (await parts.core.live.current()).config;
  return [...documents.App.values()].map((app) => summaryOf(parts, app));
}

/** Indents without reading numbers, so that a difference in one's text still shows. */
function indented(json: string): string {
  return applyEdits(json, format(json, undefined, { insertSpaces: true, tabSize: 2, eol: "\n" }));
}

function heldTools(catalog: Catalog): HeldTool[] {
  const accepted = catalog.accepted.flatMap((digest) => catalog.definitions[digest] ?? []);
  const earlier = new Map(accepted.toReversed().map(({ name, json }) => [name, json]));
  return heldBack(catalog).map(({ name, digest, json }) => {
    const before = earlier.get(name);
    return { name, digest, before: before ? `${indented(before)}\n` : null, after: `${indented(json)}\n` };
  });
}

export async function describeApp(parts: Parts, name: string): Promise<AppDetail> {
  const app = await publishedApp(parts, name);
  const { documents } = (await parts.core.live.current()).config;
  const catalog = parts.catalogs.of(name);
  const info = catalog.greeting?.info;
  const roles = [...documents.Role].filter(([, role]) => role.spec.access.some((row) => row.app === name));
  return {
    ...summaryOf(parts, app),
    server: info ? `${info.name} ${info.version}` : null,
    roles: roles.map(([role]) => role),
    usesUserSecrets: needsUserSecret(app.spec),
    rps: app.spec.limits.rps ?? null,
    timeoutSeconds: app.spec.limits.timeoutSeconds,
    tools: offeringOf(name, catalog, ALL_ABILITIES).tools.map(({ name, gatewayName, definition }) => ({
      name,
      gatewayName,
      description: typeof definition.description === "string" ? definition.description : null,
    })),
    held: heldTools(catalog),
  };
}
