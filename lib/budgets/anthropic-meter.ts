import type { JsonObject } from "@/lib/base/json";
import { countOf, listOf, type Meter, objectOf, textOf, tokensStreamed, type Usage } from "./usage";

/** Iterations that are billed, and that the top-level counts leave out. */
const BILLED_APART: unknown[] = ["compaction", "advisor_message"];
/** Blocks whose deltas are all that the model writes for them. */
const SHOWN: unknown[] = ["text", "tool_use"];
const REASONING: unknown[] = ["thinking", "redacted_thinking"];

function toUsage(usage: JsonObject, model: string | undefined): Usage {
  const cacheRead = countOf(usage.cache_read_input_tokens);
  const cacheWrite = countOf(usage.cache_creation_input_tokens);
  return {
    // Here, unlike at OpenAI, `input_tokens` leaves the cached ones out.
    input: countOf(usage.input_tokens) + cacheRead + cacheWrite,
    output: countOf(usage.output_tokens),
    cacheRead,
    cacheWrite,
    cacheWriteHour: countOf(objectOf(usage.cache_creation).ephemeral_1h_input_tokens),
    webSearches: countOf(objectOf(usage.server_tool_use).web_search_requests),
    model: textOf(usage.model) ?? model,
    speed: textOf(usage.speed),
  };
}

/** Messages. A stream reports its input at the start, and running totals near the end. */
export class AnthropicMeter implements Meter {
  complete = false;
  failed = false;
  hiding = false;
  ranTools = false;
  streamedTokens = 0;
  #usage: JsonObject = {};
  #model?: string;

  read(event: JsonObject): void {
    if (event.type === "content_block_delta") this.streamedTokens += tokensStreamed(event.delta);
    else if (event.type === "content_block_start") {
      const { type } = objectOf(event.content_block);
      this.hiding = !SHOWN.includes(type);
      this.ranTools ||= this.hiding && !REASONING.includes(type);
    } else if (event.type === "error") this.failed = true;
    else {
      const opening = event.type === "message_start";
      const message = opening ? objectOf(event.message) : event;
      const counts = Object.entries(objectOf(message.usage)).filter(([, value]) => value !== null);
      this.#usage = { ...this.#usage, ...Object.fromEntries(counts) };
      this.#model ??= textOf(message.model);
      if (!opening && counts.length > 0) this.complete = true;
    }
  }

  reported(): Usage[] {
    if (this.#usage.input_tokens === undefined) return [];
    const iterations = listOf(this.#usage.iterations);
    const { server_tool_use, speed } = this.#usage;
    // After a fallback the totals belong to no one model, so each attempt is charged by itself.
    const parts = iterations.some(({ type }) => type === "fallback_message")
      ? iterations.map((it) => (it.type === "fallback_message" ? { ...it, server_tool_use, speed } : it))
      : [this.#usage, ...iterations.filter(({ type }) => BILLED_APART.includes(type))];
    return parts.map((usage) => toUsage(usage, this.#model));
  }
}
