import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { App } from "@/lib/documents/kinds/app";
import type { Config } from "@/lib/live/config";
import { mayCall } from "@/lib/policy/decide";
import type { Subject } from "@/lib/policy/types";
import { GATEWAY_SERVER } from "@/lib/protocol/mcp/names";
import type { BuiltInTool } from "@/lib/sessions/built-in-tool";
import type { Parts, Viewpoint } from "../parts";
import { abilitiesAt, type Profile, STATELESS } from "../profile";
import { type Access, accessOf } from "./access";
import { stemOf } from "./names";
import { entryOf, everAccepted, type Offering, offeringOf, type Tool } from "./offering";

/** The Apps that an endpoint serves this agent, with what the agent's roles reach of each. */
export function accessAt({ agent, state, app }: Viewpoint): Access {
  const access = accessOf(state.config, agent.subject.roles);
  if (app === undefined) return access;
  const grant = access.get(app);
  return new Map(grant && [[app, grant]]);
}

/** What the user's running server offers, or else what the catalog remembers. It starts nothing. */
function offeringFor({ pool, catalogs }: Parts, app: App, user: string, client: Profile): Offering {
  const { name } = app.metadata;
  const upstream = app.spec.shared ? undefined : pool.peek(app, user, client);
  const running = upstream?.link && upstream.tools;
  // A shared server is told of every ability, but a client is listed only what suits its own.
  const profile =
    app.spec.shared && client !== STATELESS ? abilitiesAt(app.spec, client) : pool.profileFor(app, client);
  return offeringOf(name, catalogs.of(name), running || profile);
}

export interface FoundTool {
  app: App;
  tool: Tool;
}

/** The accepted tool that goes by this name at the endpoint, whether or not the agent may call it. */
export function findTool(parts: Parts, at: Viewpoint, client: Profile, name: string): FoundTool | undefined {
  const apps = at.state.config.documents.App;
  const { user } = at.agent.subject;
  const merged = at.app === undefined;
  const named = apps.get(at.app ?? name.slice(0, name.indexOf("__")));
  // A very long App's name is cut along with its tools' names.
  const candidates = named ? [named] : merged ? [...apps.values()] : [];
  for (const app of candidates) {
    if (merged && !name.startsWith(stemOf(app.metadata.name))) continue;
    const lookUp = (offering: Offering): Tool | undefined =>
      (merged ? offering.byGatewayName : offering.byName).get(name);
    // A tool that went missing may be back, which the server itself is asked before any call.
    const tool =
      lookUp(offeringFor(parts, app, user, client)) ??
      lookUp(everAccepted(app.metadata.name, parts.catalogs.of(app.metadata.name)));
    if (tool) return { app, tool };
  }
  return undefined;
}

const filtered = new WeakMap<Config, WeakMap<Offering, LRUCache<string, readonly Tool[]>>>();

function visibleOf(parts: Parts, at: Viewpoint, app: string, offering: Offering): readonly Tool[] {
  const { config } = at.state;
  const { subject } = at.agent;
  const byOffering = filtered.get(config) ?? new WeakMap<Offering, LRUCache<string, readonly Tool[]>>();
  const bySubject = byOffering.get(offering) ?? new LRUCache({ max: 500 });
  filtered.set(config, byOffering.set(offering, bySubject));

  const key = JSON.stringify(subject);
  const grants = accessOf(config, subject.roles).get(app)?.tools;
  const { policyFilter } = parts.core.settings.apps.catalog;
  const isListed = ({ name: toolName }: Tool): boolean =>
    !!grants?.(toolName) &&
    (!policyFilter || mayCall(config.policy, subject, { app, toolName, granted: true }));
  const tools = bySubject.get(key) ?? offering.tools.filter(isListed);
  bySubject.set(key, tools);
  return tools;
}

export const builtInName = ({ name }: BuiltInTool): string => `${GATEWAY_SERVER}__${name}`;

export const holdsRoleOf = ({ role }: BuiltInTool, { roles }: Subject): boolean =>
  role !== undefined && roles.includes(role);

/** A role stands in for an access row. A tool without one is reached only by a rule that allows it. */
export function listsBuiltIn(parts: Parts, { agent, state, app }: Viewpoint, tool: BuiltInTool): boolean {
  const granted = holdsRoleOf(tool, agent.subject);
  if (app !== undefined || (tool.role !== undefined && !granted)) return false;
  if (granted && !parts.core.settings.apps.catalog.policyFilter) return true;
  return mayCall(state.config.policy, agent.subject, { app: GATEWAY_SERVER, toolName: tool.name, granted });
}

const builtInEntries = new WeakMap<BuiltInTool, string>();

function builtInEntry(tool: BuiltInTool): string {
  const entry =
    builtInEntries.get(tool) ??
    JSON.stringify({
      name: builtInName(tool),
      description: tool.description,
      inputSchema: z.toJSONSchema(tool.input, { io: "input", unrepresentable: "any" }),
    });
  builtInEntries.set(tool, entry);
  return entry;
}

/** The tools that this agent's client sees at the endpoint, as a JSON array. */
export function toolListText(parts: Parts, at: Viewpoint, client: Profile): string {
  const entries = parts.builtIns.filter((tool) => listsBuiltIn(parts, at, tool)).map(builtInEntry);
  for (const [name, grant] of accessAt(at)) {
    const app = at.state.config.documents.App.get(name);
    if (!app || !grant.tools) continue;
    for (const tool of visibleOf(parts, at, name, offeringFor(parts, app, at.agent.subject.user, client))) {
      entries.push(entryOf(tool, at.app === undefined, client === STATELESS));
    }
  }
  return `[${entries.join()}]`;
}
