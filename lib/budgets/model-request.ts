import { modelAnswers } from "@/lib/answers/models";
import { isRefusal, Refusal } from "@/lib/base/errors";
import { type JsonObject, parseJson, stringifyJson } from "@/lib/base/json";
import type { ModelProvider } from "@/lib/documents/kinds/model-provider";
import { type Body, sizeOf, withoutConversation } from "./request-body";
import { countOf, listOf, objectOf, textOf, tokensIn } from "./usage";

export type Api = ModelProvider["spec"]["api"];

/** The model calls of each API, below its `/v1`. Nothing else of a provider can be reached. */
export const OPERATIONS: Record<Api, readonly string[]> = {
  anthropic: ["messages"],
  openai: ["chat/completions", "responses", "responses/compact"],
};

/** What the proxy needs to know of a call. */
export interface ModelRequest {
  model: string;
  /** The name that its price goes by. */
  pricedAs: string;
  /** The same for each model that it may hand work to: its fallbacks and advisors. */
  helpers: string[];
  /** A tool that it offers which costs money, and whose use the provider's usage leaves out. */
  unmeteredTool?: string;
  serviceTier?: string;
  /** What to forward. */
  body: Body;
  /** The proxy asked for a usage chunk that the caller does not expect. */
  addedUsageChunk: boolean;
  /** A guess from the size of the request. */
  inputTokens: number;
  /** The provider adds input that it stored earlier, of a size that the request does not show. */
  continues: boolean;
  /** What to reserve. Unless `limitsOutput`, the answer may be longer. */
  outputTokens: number;
  limitsOutput: boolean;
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

function readSettings(body: Body): JsonObject {
  try {
    return readObject(withoutConversation(body));
  } catch {
    // This fails too, and says where in the text as it was sent.
    return readObject(Buffer.concat(body).toString("latin1"));
  }
}

const USAGE_OPTION = Buffer.from('{"stream_options":{"include_usage":true},');

function askingForUsage(body: Body, options: unknown): Body {
  const [first, ...rest] = body;
  if (options === undefined && first?.includes("{"))
    return [Buffer.concat([USAGE_OPTION, first.subarray(first.indexOf("{") + 1)]), ...rest];
  const stream_options = { ...objectOf(options), include_usage: true };
  return [Buffer.from(stringifyJson({ ...readObject(Buffer.concat(body).toString()), stream_options }))];
}

function priceNameOf({ model, speed }: JsonObject): string {
  if (typeof model !== "string" || !MODEL_NAME.test(model))
    throw new Refusal("BAD_REQUEST", modelAnswers.noModel);
  return speed === "fast" ? model + FAST_SUFFIX : model;
}

export function readModelRequest(operation: string, body: Body, assumedOutput: number): ModelRequest {
  const call = readSettings(body);
  const pricedAs = priceNameOf(call);
  if (call.background) throw new Refusal("BAD_REQUEST", modelAnswers.background);

  // A chat stream reports its usage only when asked to.
  const options = call.stream_options;
  const addedUsageChunk =
    operation === "chat/completions" && Boolean(call.stream) && objectOf(options).include_usage !== true;

  const tools = listOf(call.tools);
  const advisors = tools.filter(({ type }) => textOf(type)?.startsWith("advisor_"));
  const fallbacks = operation === "messages" ? listOf(call.fallbacks) : [];
  const maximum = Math.max(
    ...[call.max_tokens, call.max_completion_tokens, call.max_output_tokens].map(countOf),
  );
  const stored = [
    call.previous_response_id,
    call.conversation,
    call.prompt,
    objectOf(call.thread).previous_message_id,
  ];
  return {
    model: String(call.model),
    pricedAs,
    helpers: [...advisors, ...fallbacks].map(priceNameOf),
    unmeteredTool: textOf(tools.find(({ type }) => type === "image_generation")?.type),
    serviceTier: textOf(call.service_tier),
    body: addedUsageChunk ? askingForUsage(body, options) : body,
    addedUsageChunk,
    inputTokens: tokensIn(sizeOf(body)),
    continues: stored.some(Boolean),
    outputTokens: countOf((maximum || assumedOutput) * (countOf(call.n) || 1)),
    limitsOutput: maximum > 0,
  };
}

/** A key counts only with a string after it: a tool's schema may have a parameter of the same name. */
const REFERENCE = /"file_(?:id|url)"\s*:\s*"|"item_reference"|"(?:image_)?url"\s*:\s*"http/;

/** Whether the provider reads input that the request only points to. It searches the whole body. */
export function pointsToInput({ continues, body }: ModelRequest): boolean {
  return continues || REFERENCE.test(Buffer.concat(body).toString("latin1"));
}
