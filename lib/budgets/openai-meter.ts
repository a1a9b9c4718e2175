import { isObject, type JsonObject } from "@/lib/base/json";
import { countOf, listOf, type Meter, objectOf, textOf, tokensStreamed, type Usage } from "./usage";

/** Chat Completions and Responses, which report the same counts under two sets of names. */
export class OpenAiMeter implements Meter {
  complete = false;
  streamedTokens = 0;
  #usage?: Usage;

  read(event: JsonObject): void {
    const choices = listOf(event.choices);
    this.streamedTokens += tokensStreamed([event.delta, ...choices.map(({ delta }) => delta)]);

    const answer = isObject(event.response) ? event.response : event;
    const usage = objectOf(answer.usage);
    const input = usage.input_tokens ?? usage.prompt_tokens;
    if (typeof input !== "number") return;
    const inputParts = objectOf(usage.input_tokens_details ?? usage.prompt_tokens_details);
    this.#usage = {
      input: countOf(input),
      // Some compatible servers leave reasoning out of the output, and count it only in the total.
      output: Math.max(
        countOf(usage.output_tokens ?? usage.completion_tokens),
        countOf(usage.total_tokens) - countOf(input),
      ),
      cacheRead: countOf(inputParts.cached_tokens),
      cacheWrite: countOf(inputParts.cache_write_tokens),
      audioInput: countOf(inputParts.audio_tokens),
      audioOutput: countOf(objectOf(usage.completion_tokens_details).audio_tokens),
      webSearches: listOf(answer.output).filter(({ type }) => type === "web_search_call").length,
      model: textOf(answer.model),
      serviceTier: textOf(answer.service_tier),
    };
    // Others put a running count on every chunk.
    this.complete ||= choices.every((choice) => !choice.delta || choice.finish_reason);
  }

  reported(): Usage[] {
    return this.#usage ? [this.#usage] : [];
  }
}

/** Whether a line of a chat stream is the closing chunk that carries the usage and nothing else. */
export function isUsageChunk(line: string): boolean {
  return line.startsWith("data:") && /"choices":\s*\[\s*\]/.test(line) && /"usage":\s*\{/.test(line);
}
