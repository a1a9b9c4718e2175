import { pipeline, Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import type { Dispatcher } from "undici";
import { modelAnswers } from "@/lib/answers/models";
import { messageOf } from "@/lib/base/errors";
import { readText } from "@/lib/base/http";
import { neverConnected } from "@/lib/gateway/upstream/address-guard";
import { AnthropicMeter } from "./anthropic-meter";
import type { Ending } from "./estimate";
import { ANSWER_BYTES, feedMeter, relayEvents } from "./event-stream";
import { answerHeaders } from "./headers";
import { type ModelRequest, pointsToInput } from "./model-request";
import { isUsageChunk, OpenAiMeter } from "./openai-meter";
import { BAD_GATEWAY, errorEvent, type Failure, providerError } from "./provider-errors";
import type { Upstream } from "./providers";
import { sizeOf } from "./request-body";

export interface Exchange {
  upstream: Upstream;
  url: URL;
  headers: Record<string, string>;
  call: ModelRequest;
  /** Aborts when the caller has gone away. That ends a stream whose cost can be guessed; any other answer is awaited. */
  callerGone: AbortSignal;
  /** Called once, however the exchange ends. */
  onEnd(ending: Ending): void;
}

const DECODERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

/** Longer than either SDK waits for an answer, and than the hour for which Anthropic works on one. */
const SILENCE_MS = 65 * 60_000;

/** Providers are asked not to compress, and some gateways in front of them do so anyway. */
function decoded({ headers, body }: Dispatcher.ResponseData): Readable {
  const encoding = String(headers["content-encoding"] ?? "identity").toLowerCase();
  if (encoding === "identity") return body;
  const decoder = DECODERS.get(encoding);
  // An error reaches whoever reads the decoder.
  if (decoder) return pipeline(body, decoder(), () => {});
  void body.dump();
  throw new Error(`it is compressed with ${encoding}`);
}

const withoutUsageChunk = (lines: string): string =>
  lines.includes('"prompt_tokens"')
    ? lines.replace(/^data:.*(\r?\n){0,2}/gm, (line) => (isUsageChunk(line) ? "" : line))
    : lines;

/** Sends a call to its provider, and answers with what comes back. It never rejects. */
export async function forward(client: Dispatcher, exchange: Exchange): Promise<Response> {
  const { upstream, url, headers, call, callerGone, onEnd } = exchange;
  const { api, name, hideKey } = upstream;
  const meter = api === "anthropic" ? new AnthropicMeter() : new OpenAiMeter();
  const broken = (error: unknown): Failure => ({
    status: BAD_GATEWAY,
    message: modelAnswers.unreachable(name, hideKey(messageOf(error))),
  });
  let ending: Ending = { billed: true, meter, hiddenMs: 0 };
  const sentAt = performance.now();
  let relaying = false;

  try {
    const answer = await client.request({
      ...{ origin: url.origin, path: url.pathname + url.search, method: "POST" },
      headers: { ...headers, "content-length": String(sizeOf(call.body)) },
      body: call.body.length === 1 ? call.body[0] : Readable.from(call.body),
      ...{ headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS },
    });
    const status = answer.statusCode;
    const init = { status, headers: answerHeaders(answer.headers, hideKey) };
    if (status >= 300) ending = { billed: false };
    else if (/^text\/event-stream/i.test(init.headers["content-type"] ?? "")) {
      const events = relayEvents({
        source: decoded(answer),
        meter,
        rewrite: call.addedUsageChunk ? (lines) => hideKey(withoutUsageChunk(lines)) : hideKey,
        describeBreak: (error) => errorEvent(api, broken(error)),
        signal: callerGone,
        sentAt,
        needsUsage: () => meter.ranTools || (meter.reported().length === 0 && pointsToInput(call)),
        onEnd: (hiddenMs) => onEnd({ billed: true, meter, hiddenMs }),
      });
      relaying = true;
      return new Response(events, init);
    } else ending = { billed: true, meter, hiddenMs: "all" };

    const text = await readText(decoded(answer), ANSWER_BYTES);
    // A client would follow a redirect with its own credential.
    if (status >= 300 && status < 400) {
      return providerError(api, { status: BAD_GATEWAY, message: modelAnswers.redirected(name) });
    }
    feedMeter(meter, text);
    return new Response(text ? hideKey(text) : null, init);
  } catch (error) {
    if (neverConnected(error)) ending = { billed: false };
    return providerError(api, broken(error));
  } finally {
    if (!relaying) onEnd(ending);
  }
}
