import { z } from "zod";
import type { Core } from "@/lib/core/core";
import { DRAFT_ROLE } from "@/lib/documents/kinds/role";
import { accessOf } from "@/lib/gateway/catalog/access";
import type { Parts } from "@/lib/gateway/parts";
import { describeApp } from "@/lib/gateway/report";
import type { DocumentsByKind } from "@/lib/live/config";
import type { Rule } from "@/lib/policy/policy-set";

const names = z.array(z.string());

/** A role, with everything published that names it. */
export const roleReach = z.object({
  name: z.string(),
  description: z.string().nullable(),
  kind: z
    .enum(["application", "approver", "builtIn", "label"])
    .describe(
      "A `label` has no Role document: users hold it or policies name it, and it opens no MCP server.",
    ),
  holders: z.int(),
  access: z.array(z.object({ app: z.string(), tools: names, prompts: names, resources: names })),
  policySets: names.describe("The sets that apply because of this role."),
  approves: names.describe("The rules whose requests its holders may decide, as `<set>/<rule>`."),
  knowledgePacks: names,
  modelProviders: names,
});
export type RoleReach = z.infer<typeof roleReach>;

function decidingRoles({ approve }: Rule): string[] {
  const groups = approve?.approvers?.flatMap((selector) => /^group:(.+)/.exec(selector)?.[1] ?? []);
  return [...new Set([...(approve?.roles ?? []), ...(groups ?? [])])];
}

function reachOf(documents: DocumentsByKind, holders: ReadonlyMap<string, number>): RoleReach[] {
  const roles = new Map<string, RoleReach>();
  function role(name: string): RoleReach {
    const document = documents.Role.get(name);
    const reach = roles.get(name) ?? {
      name,
      description: document?.metadata.description ?? null,
      kind: document?.spec.kind ?? (name === DRAFT_ROLE ? "builtIn" : "label"),
      holders: holders.get(name) ?? 0,
      access: document?.spec.access ?? [],
      policySets: [],
      approves: [],
      knowledgePacks: [],
      modelProviders: [],
    };
    roles.set(name, reach);
    return reach;
  }

  for (const name of [...documents.Role.keys(), ...holders.keys(), DRAFT_ROLE]) role(name);
  for (const [set, { spec }] of documents.PolicySet) {
    for (const name of spec.match?.roles ?? []) role(name).policySets.push(set);
    for (const rule of spec.rules ?? []) {
      for (const name of decidingRoles(rule)) role(name).approves.push(`${set}/${rule.id}`);
    }
  }
  for (const [pack, { spec }] of documents.KnowledgePack) {
    for (const name of spec.roles) role(name).knowledgePacks.push(pack);
  }
  for (const [provider, { spec }] of documents.ModelProvider) {
    for (const name of spec.roles) role(name).modelProviders.push(provider);
  }
  return [...roles.values()].sort((a, b) => a.name.localeCompare(b.name));
}

export async function listRoles(core: Core): Promise<RoleReach[]> {
  const { config } = await core.live.current();
  const held = await core.db.userRole.groupBy({ by: "role", _count: true });
  return reachOf(config.documents, new Map(held.map(({ role, _count }) => [role, _count])));
}

export const openedTools = z.array(z.object({ app: z.string(), tools: names }));

/** The accepted tools that a role's patterns match today, for each published App that it names. */
export async function toolsOpenedBy(parts: Parts, role: string): Promise<z.infer<typeof openedTools>> {
  const { config } = await parts.core.live.current();
  return Promise.all(
    [...accessOf(config, [role])].map(async ([app, grant]) => {
      const offered = (await describeApp(parts, app)).tools.map(({ name }) => name);
      return { app, tools: offered.filter((tool) => grant.tools?.(tool)).sort() };
    }),
  );
}

export const knowledgePack = z.object({
  name: z.string(),
  description: z.string().nullable(),
  roles: names,
  content: z.string(),
});

export async function listKnowledgePacks(core: Core): Promise<z.infer<typeof knowledgePack>[]> {
  const { config } = await core.live.current();
  return [...config.documents.KnowledgePack].map(([name, { metadata, spec }]) => ({
    name,
    description: metadata.description ?? null,
    roles: spec.roles,
    content: spec.content,
  }));
}
