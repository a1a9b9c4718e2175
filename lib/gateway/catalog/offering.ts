import { LRUCache } from "lru-cache";
import { type JsonObject, parseJson, stringifyJson } from "@/lib/base/json";
import { type MirroredArgument, mirroredArguments } from "@/lib/protocol/mcp/headers";
import type { Profile } from "../profile";
import { toolForClient } from "../translate";
import { type Catalog, type ToolList, viewOf } from "./catalog";
import { namesAtGateway } from "./names";

/** An accepted definition that its server offers. */
export interface Tool {
  name: string;
  /** Its name at `/mcp`. */
  gatewayName: string;
  digest: string;
  definition: JsonObject;
  mirrored: readonly MirroredArgument[];
  /** Its entry in a list, for each way of listing it that has been asked for. */
  entries: string[];
}

export interface Offering {
  tools: readonly Tool[];
  byName: ReadonlyMap<string, Tool>;
  byGatewayName: ReadonlyMap<string, Tool>;
}

function build(app: string, catalog: Catalog, digests: readonly string[]): Offering {
  const accepted = new Set(catalog.accepted);
  // Names come from all that is accepted, so that a tool's name does not depend on who asks.
  const names = new Set(catalog.accepted.flatMap((digest) => catalog.definitions[digest]?.name ?? []));
  const gatewayNames = namesAtGateway(app, [...names].sort());
  const tools = digests.flatMap((digest): Tool | [] => {
    const known = accepted.has(digest) && catalog.definitions[digest];
    if (!known) return [];
    const definition = parseJson(known.json) as JsonObject;
    const mirrored = mirroredArguments(definition.inputSchema);
    const gatewayName = gatewayNames.get(known.name) ?? "";
    return { name: known.name, gatewayName, digest, definition, mirrored, entries: [] };
  });
  return {
    tools,
    byName: new Map(tools.map((tool) => [tool.name, tool])),
    byGatewayName: new Map(tools.map((tool) => [tool.gatewayName, tool])),
  };
}

const offerings = new WeakMap<Catalog, LRUCache<string, Offering>>();

/** The accepted tools among those that a running server has, or that such a client was last offered. */
export function offeringOf(app: string, catalog: Catalog, source: ToolList | Profile): Offering {
  let known = offerings.get(catalog);
  if (!known) {
    known = new LRUCache({ max: 32 });
    offerings.set(catalog, known);
  }
  const key = typeof source === "string" ? source : source.key;
  let offering = known.get(key);
  if (!offering) {
    offering = build(app, catalog, typeof source === "string" ? viewOf(catalog, source) : source.digests);
    known.set(key, offering);
  }
  return offering;
}

/** Every accepted tool, including those that were missing when the server was last seen. */
export function everAccepted(app: string, catalog: Catalog): Offering {
  return offeringOf(app, catalog, { key: "accepted", digests: catalog.accepted });
}

export function entryOf(tool: Tool, merged: boolean, stateless: boolean): string {
  const way = Number(merged) * 2 + Number(stateless);
  const name = merged ? tool.gatewayName : tool.name;
  tool.entries[way] ??= stringifyJson({ ...toolForClient(tool.definition, stateless), name });
  return tool.entries[way];
}
