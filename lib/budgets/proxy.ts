import { once } from "node:events";
import { modelAnswers } from "@/lib/answers/models";
import { isRefusal, Refusal } from "@/lib/base/errors";
import { bearerOf, type Endpoint } from "@/lib/base/http";
import type { Core } from "@/lib/core/core";
import { guardedAgent } from "@/lib/gateway/upstream/address-guard";
import { Admission } from "./admission";
import { identifyModelCaller } from "./callers";
import { chargeInFull } from "./charges";
import { chargeFor } from "./estimate";
import { forward } from "./forward";
import { upstreamHeaders } from "./headers";
import { forgetOldCalls } from "./history";
import { Ledger } from "./ledger";
import { type Api, OPERATIONS, readModelRequest } from "./model-request";
import { failureOf, providerError } from "./provider-errors";
import { openUpstream, upstreamUrl } from "./providers";
import { watchRaises } from "./raises";
import { readPieces } from "./request-body";

const PATH = /^\/llm\/([^/]+)\/(?:v1\/)?(.*)$/;
const TIDY_MS = 3_600_000;
/** When the server stops, calls in flight get this long to finish, and then this long to be charged. */
const FINISH_MS = 9000;
const CUT_OFF_MS = 1000;

/** An SDK says how long it will wait. The hold ends before that, or the SDK would give up and retry. */
function holdMs({ settings }: Core, { headers }: Request): number {
  const patience = Number(headers.get("x-stainless-timeout")) || Infinity;
  // Node's own fetch gives up after 300 seconds, which is also the default hold.
  return Math.min(settings.models.holdSeconds, patience) * 990;
}

/** `/llm/<provider>/…`. */
export function modelProxy(core: Core): Endpoint {
  const client = guardedAgent();
  const ledger = new Ledger(core);
  const admission = new Admission(core, ledger);
  watchRaises(core);
  core.jobs.every("model calls", TIDY_MS, () => forgetOldCalls(core));
  void core.jobs.run("model proxy", async () => {
    await once(core.jobs.stopping, "abort");
    await ledger.drain(FINISH_MS);
    await client.destroy();
    await ledger.drain(CUT_OFF_MS);
  });

  async function serve(request: Request, name: string, operation: string, query: string): Promise<Response> {
    const credentials = [bearerOf(request), request.headers.get("x-api-key")];
    // An SDK may send a key from its environment beside the one that it was given.
    const credential = credentials.find((given) => given?.startsWith("cs_")) ?? credentials.find(Boolean);
    if (!credential) throw new Refusal("UNAUTHORIZED", modelAnswers.noCredential);
    const caller = await identifyModelCaller(core, credential);
    const upstream = await openUpstream(core, name, caller.agent);
    const operations = OPERATIONS[upstream.api];
    if (request.method !== "POST" || !operations.includes(operation)) {
      throw new Refusal("NOT_FOUND", modelAnswers.notAModelCall(operations.map((path) => `/v1/${path}`)));
    }
    if (request.headers.has("content-encoding")) throw new Refusal("BAD_REQUEST", modelAnswers.compressed);
    const body = await readPieces(request);
    const call = readModelRequest(operation, body, core.settings.models.assumedOutputTokens);

    if (core.jobs.stopping.aborted) throw new Refusal("SERVICE_UNAVAILABLE", modelAnswers.stopping);
    const { signal } = request;
    const verdict = await admission.admit({ caller, upstream, call, signal, holdMs: holdMs(core, request) });
    if ("status" in verdict) return providerError(upstream.api, verdict);
    const { reservation, upstream: current } = verdict;
    return forward(client, {
      upstream: current,
      url: upstreamUrl(current.document, operation, query),
      headers: upstreamHeaders(current.api, request.headers, credential, current.key),
      call,
      callerGone: signal,
      onEnd(ending) {
        try {
          ledger.charge(chargeFor(reservation, call, current.prices, ending), reservation);
        } catch (err) {
          core.log.error({ err, model: call.model }, "A model call could not be priced");
          ledger.charge(chargeInFull(reservation), reservation);
        }
      },
    });
  }

  return async (request) => {
    const { pathname, search } = new URL(request.url);
    const [, name = "", operation = ""] = PATH.exec(pathname) ?? [];
    try {
      return await serve(request, name, operation, search);
    } catch (err) {
      if (!isRefusal(err) && !request.signal.aborted) core.log.error({ err }, "A model call failed");
      const api: Api =
        request.headers.has("anthropic-version") || operation === "messages" ? "anthropic" : "openai";
      return providerError(
        api,
        failureOf(isRefusal(err) ? err : new Refusal("SERVICE_UNAVAILABLE", modelAnswers.failed)),
      );
    }
  };
}
