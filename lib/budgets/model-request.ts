import { modelAnswers } from "@/lib/answers/models";
import { isRefusal, Refusal } from "@/lib/base/errors";
import { type JsonObject, parseJson, stringifyJson } from "@/lib/base/json";
import type { ModelProvider } from "@/lib/documents/kinds/model-provider";
import { countOf, objectOf, textOf, tokensIn } from "./usage";

export type Api = ModelProvider["spec"]["api"];

/** The model calls of each API, below its `/v1`. Nothing else of a provider can be reached. */
export const OPERATIONS: Record<Api, readonly string[]> = {
  anthropic: ["messages"],
  openai: ["chat/completions", "responses"],
};

/** What the proxy needs to know of a call. */
export interface ModelRequest {
  model: string;
  /** The name that its price goes by. */
  pricedAs: string;
  serviceTier?: string;
  /** What to forward. */
  body: Buffer;
  /** The proxy asked for a usage chunk that the caller does not expect. */
  addedUsageChunk: boolean;
  /** A guess from the size of the request. */
  inputTokens: number;
  /** The provider adds input that it stored earlier, of a size that the request does not show. */
  continues: boolean;
  outputTokens: number;
}

export const FAST_SUFFIX = ":fast";
const MODEL_NAME = /^[!-~]{1,200}$/;

/** Duplicate keys are refused, or the provider might read another model than the one that was priced. */
function readObject(text: string): JsonObject {
  try {
    return objectOf(parseJson(text));
  } catch (error) {
    throw isRefusal(error) ? new Refusal("BAD_REQUEST", modelAnswers.unreadable(error.message)) : error;
  }
}

const USAGE_OPTION = Buffer.from('{"stream_options":{"include_usage":true},');

function askingForUsage(bytes: Buffer, options: unknown): Buffer {
  if (options === undefined) return Buffer.concat([USAGE_OPTION, bytes.subarray(bytes.indexOf("{") + 1)]);
  const stream_options = { ...objectOf(options), include_usage: true };
  return Buffer.from(stringifyJson({ ...readObject(bytes.toString()), stream_options }));
}

export function readModelRequest(operation: string, bytes: Buffer, assumedOutput: number): ModelRequest {
  // All that is read here is ASCII, and decoding a long prompt as UTF-8 would take longer than parsing it.
  const call = readObject(bytes.toString("latin1"));
  const model = textOf(call.model) ?? "";
  if (!MODEL_NAME.test(model)) throw new Refusal("BAD_REQUEST", modelAnswers.noModel);
  if (call.background) throw new Refusal("BAD_REQUEST", modelAnswers.background);

  // A chat stream reports its usage only when asked to.
  const options = call.stream_options;
  const addedUsageChunk =
    operation === "chat/completions" && Boolean(call.stream) && objectOf(options).include_usage !== true;

  const maxima = [call.max_tokens, call.max_completion_tokens, call.max_output_tokens].map(countOf);
  return {
    model,
    pricedAs: call.speed === "fast" ? model + FAST_SUFFIX : model,
    serviceTier: textOf(call.service_tier),
    body: addedUsageChunk ? askingForUsage(bytes, options) : bytes,
    addedUsageChunk,
    inputTokens: tokensIn(bytes.length),
    continues: Boolean(call.previous_response_id ?? call.conversation ?? call.thread),
    outputTokens: countOf((Math.max(...maxima) || assumedOutput) * (countOf(call.n) || 1)),
  };
}
