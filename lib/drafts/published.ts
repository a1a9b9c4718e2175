import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import { DOCUMENT_KINDS, type Document } from "@/lib/documents/kinds";
import type { Config } from "@/lib/live/config";
import { type DocumentId, idOf, joinSources, keyOf } from "./keys";

export interface LiveDocument extends DocumentId {
  value: Document;
  source: string;
  version: number;
  updatedBy: string;
  updatedAt: Date;
}

/** What is live, with each document as its author wrote it. */
export interface Published {
  config: Config;
  documents: ReadonlyMap<string, LiveDocument>;
}

const cache = new WeakMap<Config, Published>();

/** Includes every publication that ended before this call, on any replica. */
export async function readPublished(core: Core): Promise<Published> {
  const { config } = await core.live.refresh();
  const cached = cache.get(config);
  if (cached) return cached;

  const rows = await core.db.document.findMany();
  if ((await core.live.refresh()).config !== config) return readPublished(core);
  const documents = rows
    .map((row): LiveDocument => {
      const value: Document = JSON.parse(row.value);
      return { ...row, ...idOf(value), value };
    })
    .sort(
      (a, b) => DOCUMENT_KINDS.indexOf(a.kind) - DOCUMENT_KINDS.indexOf(b.kind) || (a.name < b.name ? -1 : 1),
    );
  const published = { config, documents: new Map(documents.map((document) => [keyOf(document), document])) };
  cache.set(config, published);
  return published;
}

export async function listDocuments(core: Core, only: Partial<DocumentId> = {}): Promise<LiveDocument[]> {
  const { documents } = await readPublished(core);
  return [...documents.values()].filter(
    ({ kind, name }) => kind === (only.kind ?? kind) && name === (only.name ?? name),
  );
}

export async function getDocument(core: Core, id: DocumentId): Promise<LiveDocument> {
  const document = (await readPublished(core)).documents.get(keyOf(id));
  if (document) return document;
  throw new Refusal("NOT_FOUND", `${keyOf(id)} is not published. See what is with: strazactl export`);
}

/** A file that `apply` takes back without changing anything. */
export async function exportDocuments(core: Core, only: Partial<DocumentId>): Promise<string> {
  return joinSources((await listDocuments(core, only)).map(({ source }) => source));
}
