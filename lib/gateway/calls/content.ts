import { unknownPrompt, unknownResource } from "@/lib/answers/gateway";
import { isObject } from "@/lib/base/json";
import { compileGlob } from "@/lib/policy/match/glob";
import { type Answer, failure, RPC_ERROR } from "@/lib/protocol/mcp/jsonrpc";
import { gatewayNames, stemOf } from "../catalog/names";
import { accessAt } from "../catalog/visible";
import type { ClientRequest, Parts } from "../parts";
import { listOf, listOrNone } from "./lists";
import { admit, pass, recordUse, type Use } from "./relay";

type Owner = Pick<Required<Use>, "app" | "name">;

async function findPrompt(parts: Parts, request: ClientRequest, given: string): Promise<Owner | undefined> {
  for (const [app, { prompts: grants }] of accessAt(request)) {
    if (!grants) continue;
    if (request.app !== undefined) return grants(given) ? { app, name: given } : undefined;
    if (!given.startsWith(stemOf(app))) continue;
    // A shortened name can only be looked up.
    const shortened = /_[0-9a-f]{8}$/.test(given);
    const listed = shortened ? await listOf(parts, request, app, "prompts").catch(() => []) : [];
    const names = gatewayNames(
      app,
      listed.map(({ name }) => String(name)),
    );
    const name = names.get(given) ?? (given.startsWith(`${app}__`) ? given.slice(app.length + 2) : undefined);
    if (name !== undefined && grants(name)) return { app, name };
  }
  return undefined;
}

/** URIs are never renamed, since results link to them. Where several Apps could have one, their lists decide. */
async function findResource(parts: Parts, request: ClientRequest, uri: string): Promise<Owner | undefined> {
  const offers = (app: string): boolean => !!parts.catalogs.of(app).greeting?.capabilities.resources;
  const apps = [...accessAt(request)].flatMap(([app, { resources }]) =>
    resources?.(uri) && offers(app) ? app : [],
  );
  if (apps.length <= 1) return apps[0] === undefined ? undefined : { app: apps[0], name: uri };
  const fits = (template: unknown): boolean => compileGlob(String(template).replace(/\{[^{}]*\}/g, "*"))(uri);
  for (const field of ["resources", "resourceTemplates"] as const) {
    const lists = await Promise.all(apps.map((app) => listOrNone(parts, request, app, field)));
    const app = apps.find((_, index) =>
      lists[index]?.some((item) => (field === "resources" ? item.uri === uri : fits(item.uriTemplate))),
    );
    if (app) return { app, name: uri };
  }
  return undefined;
}

/** Finds, counts and records the use of a prompt or resource. Returns its owner, or the refusal. */
export async function use(
  parts: Parts,
  request: ClientRequest,
  kind: Use["kind"],
  wanted: { prompt: unknown } | { uri: unknown },
): Promise<Owner | Answer> {
  const isPrompt = "prompt" in wanted;
  const name = isPrompt ? wanted.prompt : wanted.uri;
  if (typeof name !== "string") {
    return failure(
      RPC_ERROR.invalidParams,
      `${request.method} needs a ${isPrompt ? "name" : "uri"}, as a string`,
    );
  }
  const owner = await (isPrompt ? findPrompt : findResource)(parts, request, name);
  if (owner) return (await admit(parts, request, { ...owner, kind })) ?? owner;
  const reason = isPrompt ? unknownPrompt(name) : unknownResource(name);
  await recordUse(parts, request, { kind, name }, reason);
  return failure(
    isPrompt || request.stateless ? RPC_ERROR.invalidParams : RPC_ERROR.resourceNotFound,
    reason,
  );
}

export async function getPrompt(parts: Parts, request: ClientRequest): Promise<Answer> {
  const { params } = request;
  const owner = await use(parts, request, "prompt.requested", { prompt: params.name });
  return "json" in owner ? owner : pass(parts, request, owner.app, { ...params, name: owner.name });
}

export async function readResource(parts: Parts, request: ClientRequest): Promise<Answer> {
  const owner = await use(parts, request, "resource.read", { uri: request.params.uri });
  return "json" in owner ? owner : pass(parts, request, owner.app, request.params);
}

export async function complete(parts: Parts, request: ClientRequest): Promise<Answer> {
  const { params } = request;
  const given = isObject(params.ref) ? params.ref : {};
  const isPrompt = given.type === "ref/prompt";
  const owner = await use(
    parts,
    request,
    "completion.requested",
    isPrompt ? { prompt: given.name } : { uri: given.uri },
  );
  if ("json" in owner) return owner;
  // Only what was decided is sent, so that no second field can name something else.
  const ref = isPrompt ? { type: "ref/prompt", name: owner.name } : { type: "ref/resource", uri: owner.name };
  return pass(parts, request, owner.app, { ...params, ref });
}
