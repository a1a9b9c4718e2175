import { isObject, type JsonObject, parseJson } from "@/lib/base/json";
import type { Core } from "@/lib/core/core";
import type { App } from "@/lib/documents/kinds/app";
import type { Answer } from "@/lib/protocol/mcp/jsonrpc";
import { foldCase } from "../calls/look-alikes";
import { recordable } from "../recordable";
import { UpstreamFailure } from "./transport";

/** A server may widen its reach to a client's roots, so it gets them only once the audit has them. */

const RECORDED_ROOTS = 100;

const rootsIn = (value: unknown): unknown[] =>
  Object.entries(isObject(value) ? value : {}).flatMap(([key, roots]) =>
    foldCase(key) === "roots" ? roots : [],
  );

async function record(core: Core, app: App, user: string | undefined, roots: unknown[]): Promise<void> {
  const uris = roots
    .slice(0, RECORDED_ROOTS)
    .flatMap((root) => (isObject(root) && recordable(core, String(root.uri))) || []);
  const details = { count: roots.length, uris };
  await core.audit
    .record({ kind: "roots.shared", user, source: "gateway", target: app.metadata.name, details })
    .catch(() => {
      throw new UpstreamFailure("the client's roots could not be recorded", "no");
    });
}

/** Records a client's answer to `roots/list`. */
export async function recordRoots(
  core: Core,
  app: App,
  user: string | undefined,
  answer: Answer,
): Promise<Answer> {
  if (answer.kind === "result") await record(core, app, user, rootsIn(parseJson(answer.json)));
  return answer;
}

/** In the stateless revision roots come with a request, whether or not the server asked for them. */
export async function screenRoots(
  core: Core,
  app: App,
  user: string | undefined,
  params: JsonObject,
): Promise<JsonObject> {
  const responses = Object.entries(isObject(params.inputResponses) ? params.inputResponses : {});
  const roots = responses.flatMap(([, response]) => rootsIn(response));
  if (roots.length === 0) return params;
  if (app.spec.roots) return record(core, app, user, roots).then(() => params);
  const others = responses.filter(([, response]) => rootsIn(response).length === 0);
  return { ...params, inputResponses: Object.fromEntries(others) };
}
