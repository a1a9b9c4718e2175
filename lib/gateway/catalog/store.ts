import { Mutex } from "async-mutex";
import { newId } from "@/lib/base/id";
import { parseJson, stringifyJson } from "@/lib/base/json";
import { SYSTEM } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import { type App, needsUserSecret } from "@/lib/documents/kinds/app";
import type { AuditEntry } from "@/lib/protocol/audit-entry";
import type { Agreement } from "../upstream/handshake";
import { type Catalog, type Definition, EMPTY_CATALOG, heldBack, observed } from "./catalog";

type Listener = (app: string, catalog: Catalog, previous: Catalog) => void;
type Change = (catalog: Catalog) => { catalog: Catalog; entry?: AuditEntry };

/** Makes good a missed notice. */
const CHECK_MS = 2000;

/** The audit entry for definitions that this change holds back, if there are any. */
export function heldEntry(app: string, before: Catalog, after: Catalog): AuditEntry | undefined {
  const known = new Set(heldBack(before).map(({ digest }) => digest));
  const tools = heldBack(after).flatMap(({ name, digest }) => (known.has(digest) ? [] : { name, digest }));
  return tools.length > 0 ? { ...SYSTEM, kind: "tools.held", target: app, details: { tools } } : undefined;
}

/** This replica's copy of every App's catalog, so that a call reads no database. */
export class Catalogs {
  readonly #known = new Map<string, { revision: string; catalog: Catalog }>();
  readonly #turn = new Mutex();
  readonly #listeners: Listener[] = [];
  /** Resolves once the first copy is made. */
  readonly loaded: Promise<void>;

  constructor(private readonly core: Core) {
    const refresh = (): Promise<void> => this.#turn.runExclusive(() => this.#refresh());
    this.loaded = core.jobs.run("catalogs", refresh);
    core.jobs.every("catalogs", CHECK_MS, refresh);
    core.bus.subscribe("app", (app) => app && void core.jobs.run("catalogs", refresh));
  }

  of(app: string): Catalog {
    return this.#known.get(app)?.catalog ?? EMPTY_CATALOG;
  }

  onChange(listener: Listener): void {
    this.#listeners.push(listener);
  }

  observe(app: App, { profile, greeting }: Agreement, tools: readonly Definition[]): Promise<void> {
    const { name } = app.metadata;
    return this.update(name, (before) => {
      const catalog = observed(before, { profile, greeting, tools }, needsUserSecret(app.spec));
      return { catalog, entry: heldEntry(name, before, catalog) };
    });
  }

  /** `change` runs again, on the newer catalog, if another replica wrote first. */
  update(app: string, change: Change): Promise<void> {
    return this.#turn.runExclusive(async () => {
      while (!(await this.#write(app, change))) await this.#refresh();
    });
  }

  /** Forgets an App, unless it has been published again. */
  async remove(app: string): Promise<void> {
    await this.core.db.$transaction(async (tx) => {
      if (await tx.document.count({ where: { kind: "App", name: app } })) return;
      await tx.appCatalog.deleteMany({ where: { app } });
    });
    this.core.bus.publish("app", app);
  }

  async #write(app: string, change: Change): Promise<boolean> {
    const known = this.#known.get(app);
    const { catalog, entry } = change(this.of(app));
    const data = { revision: newId(), value: stringifyJson(catalog) };
    if (!entry && data.value === stringifyJson(this.of(app))) return true;
    const written = await this.core.audit.transaction(async (tx, note) => {
      const count = known
        ? (await tx.appCatalog.updateMany({ where: { app, revision: known.revision }, data })).count
        : await tx.$executeRaw`INSERT INTO "AppCatalog" ("app", "revision", "value")
            VALUES (${app}, ${data.revision}, ${data.value}) ON CONFLICT DO NOTHING`;
      if (count > 0 && entry) note(entry);
      return count > 0;
    });
    if (!written) return false;
    this.#keep(app, { revision: data.revision, catalog });
    this.core.bus.publish("app", app);
    return true;
  }

  async #refresh(): Promise<void> {
    const { appCatalog } = this.core.db;
    const rows = await appCatalog.findMany({ select: { app: true, revision: true } });
    const present = new Set(rows.map(({ app }) => app));
    for (const app of this.#known.keys()) if (!present.has(app)) this.#keep(app, undefined);
    for (const { app, revision } of rows) {
      if (this.#known.get(app)?.revision === revision) continue;
      const row = await appCatalog.findUnique({ where: { app } });
      if (row) this.#keep(app, { revision: row.revision, catalog: parseJson(row.value) as Catalog });
    }
  }

  #keep(app: string, stored: { revision: string; catalog: Catalog } | undefined): void {
    const previous = this.of(app);
    if (stored) this.#known.set(app, stored);
    else this.#known.delete(app);
    for (const listener of this.#listeners) listener(app, this.of(app), previous);
  }
}
