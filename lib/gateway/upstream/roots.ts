import { messageOf } from "@/lib/base/errors";
import { isObject, type JsonObject, parseJson } from "@/lib/base/json";
import type { Core } from "@/lib/core/core";
import { type Answer, failure, RPC_ERROR } from "@/lib/protocol/mcp/jsonrpc";
import type { Question } from "../caller";
import { foldCase } from "../calls/look-alikes";
import { orAfter } from "../or-after";
import { recordable } from "../recordable";
import { UpstreamFailure } from "./transport";

const RECORDED_ROOTS = 100;
/** How long a server's first call waits for the client's answer. */
const WAIT_MS = 3000;

const rootsIn = (value: unknown): unknown[] =>
  Object.entries(isObject(value) ? value : {}).flatMap(([key, roots]) =>
    foldCase(key) === "roots" ? roots : [],
  );

/** A server may widen its reach to a client's roots, so it gets them only once the audit has them. */
export class Roots {
  #asked?: Promise<Answer>;

  constructor(
    private readonly core: Core,
    private readonly app: string,
    private readonly user: string | undefined,
    private readonly allowed: boolean,
  ) {}

  /** The client's answer to `roots/list`. */
  from({ answer }: Question): Promise<Answer> {
    this.#asked = answer
      .then(async (given) => {
        if (given.kind === "result") await this.#record(rootsIn(parseJson(given.json)));
        return given;
      })
      .catch((error) => failure(RPC_ERROR.internal, messageOf(error)));
    return this.#asked;
  }

  /** A server that asks as it starts would otherwise judge its first call without them. */
  async answered(): Promise<void> {
    if (this.#asked) await orAfter(WAIT_MS, this.#asked);
  }

  /** In the stateless revision roots come with a request, whether or not the server asked for them. */
  async screen(params: JsonObject): Promise<JsonObject> {
    const responses = Object.entries(isObject(params.inputResponses) ? params.inputResponses : {});
    const roots = responses.flatMap(([, response]) => rootsIn(response));
    if (roots.length === 0) return params;
    if (this.allowed) return this.#record(roots).then(() => params);
    const others = responses.filter(([, response]) => rootsIn(response).length === 0);
    return { ...params, inputResponses: Object.fromEntries(others) };
  }

  async #record(roots: unknown[]): Promise<void> {
    const { core, app: target, user } = this;
    const uris = roots
      .slice(0, RECORDED_ROOTS)
      .flatMap((root) => (isObject(root) && recordable(core, String(root.uri))) || []);
    const details = { count: roots.length, uris };
    await core.audit.record({ kind: "roots.shared", user, source: "gateway", target, details }).catch(() => {
      throw new UpstreamFailure("the client's roots could not be recorded", "no");
    });
  }
}
