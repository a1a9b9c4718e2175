import type { HarnessName } from "@/lib/harness/harness";

/** A tool call as a model makes it. Codex takes text for a free-form tool, and a namespace for an MCP server's. */
export interface ModelCall {
  name: string;
  input: object | string;
  namespace?: string;
}

// biome-ignore lint/suspicious/noExplicitAny: three vendors' request bodies, of which a few fields are read
type Body = any;

/** As much of a vendor's model API as its harness needs to run tool calls. */
export interface ModelApi {
  /** Matches the path of a request for a completion. */
  path: RegExp;
  /** Harnesses also ask for titles and summaries, and offer no tools then. */
  offersTools(body: Body): boolean;
  lastResult(body: Body): unknown;
  /** The streamed events that make the call, or that end the turn. */
  events(id: string, call?: ModelCall): object[];
}

export const LAST_WORDS = "That was the last step.";

const anthropic: ModelApi = {
  path: /\/v1\/messages$/,
  offersTools: (body) => Boolean(body.tools?.length),
  lastResult: (body) =>
    body.messages.flatMap((message: Body) => message.content).findLast((block: Body) => block.tool_use_id)
      ?.content,
  events(id, call) {
    const usage = { input_tokens: 10, output_tokens: 10 };
    const [content_block, delta] = call
      ? [
          { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: LAST_WORDS },
        ];
    return [
      {
        type: "message_start",
        message: { id, type: "message", role: "assistant", model: "scripted", content: [], usage },
      },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", usage, delta: { stop_reason: call ? "tool_use" : "end_turn" } },
      { type: "message_stop" },
    ];
  },
};

function openAiItem(call_id: string, call?: ModelCall): object {
  if (!call)
    return { type: "message", role: "assistant", content: [{ type: "output_text", text: LAST_WORDS }] };
  const { input, ...named } = call;
  return typeof input === "string"
    ? { ...named, call_id, type: "custom_tool_call", input }
    : { ...named, call_id, type: "function_call", arguments: JSON.stringify(input) };
}

const openAi: ModelApi = {
  path: /\/v1\/responses$/,
  offersTools: () => true,
  lastResult: (body) => body.input.findLast((item: Body) => item.call_id && "output" in item)?.output,
  events: (id, call) => [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item: openAiItem(id, call) },
    { type: "response.completed", response: { id } },
  ],
};

const google: ModelApi = {
  path: /:(streamG|g)enerateContent$/,
  offersTools: (body) => JSON.stringify(body.tools ?? []).includes("functionDeclarations"),
  lastResult: (body) =>
    body.contents.flatMap((content: Body) => content.parts).findLast((part: Body) => part.functionResponse)
      ?.functionResponse.response,
  events(_id, call) {
    const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: LAST_WORDS };
    return [{ candidates: [{ finishReason: "STOP", content: { role: "model", parts: [part] } }] }];
  },
};

export const MODEL_APIS: Record<HarnessName, ModelApi> = {
  "claude-code": anthropic,
  codex: openAi,
  gemini: google,
};
