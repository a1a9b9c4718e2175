import { isObject, type JsonObject } from "@/lib/base/json";
import { countOf, listOf, type Meter, objectOf, textOf, tokensStreamed, type Usage } from "./usage";

/** Output items that the provider does not work on by itself. */
const NOT_RUN = /^(?:message|reasoning|(?:function|custom_tool|computer|local_shell|apply_patch)_call)$/;
/** Events that carry the answer itself. */
const SHOWN =
  /^response\.(?:output_text|refusal|reasoning_text|function_call_arguments|custom_tool_call_input)\.delta$/;
const UNFINISHED: unknown[] = ["queued", "in_progress"];

function showsAnswer({ delta }: JsonObject): boolean {
  const { content, tool_calls } = objectOf(delta);
  return Boolean(content || tool_calls);
}

/** Chat Completions and Responses, which report the same counts under two sets of names. */
export class OpenAiMeter implements Meter {
  complete = false;
  failed = false;
  /** A chat stream says nothing, or only a summary, while the model reasons. */
  hiding = true;
  ranTools = false;
  streamedTokens = 0;
  #usage?: Usage;

  read(event: JsonObject): void {
    const choices = listOf(event.choices);
    const type = textOf(event.type);
    this.streamedTokens += tokensStreamed([event.delta, ...choices.map(({ delta }) => delta)]);
    this.hiding = type ? !SHOWN.test(type) : this.hiding && !choices.some(showsAnswer);
    if (type === "response.output_item.added")
      this.ranTools ||= !NOT_RUN.test(textOf(objectOf(event.item).type) ?? "");

    const answer = isObject(event.response) ? event.response : event;
    this.failed ||= type === "error" || isObject(answer.error);
    const usage = objectOf(answer.usage);
    const input = usage.input_tokens ?? usage.prompt_tokens;
    if (typeof input !== "number" || UNFINISHED.includes(answer.status)) return;
    const callsOf = (tool: string): number =>
      listOf(answer.output).filter((item) => item.type === tool).length;
    const inputParts = objectOf(usage.input_tokens_details ?? usage.prompt_tokens_details);
    this.#usage = {
      input: countOf(input),
      // Some compatible servers leave reasoning out of the output, and count it only in the total.
      output: Math.max(
        countOf(usage.output_tokens ?? usage.completion_tokens),
        countOf(usage.total_tokens) - countOf(input),
      ),
      cacheRead: countOf(inputParts.cached_tokens ?? usage.cached_tokens),
      cacheWrite: countOf(inputParts.cache_write_tokens),
      audioInput: countOf(inputParts.audio_tokens),
      audioOutput: countOf(objectOf(usage.completion_tokens_details).audio_tokens),
      webSearches: callsOf("web_search_call"),
      fileSearches: callsOf("file_search_call"),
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
