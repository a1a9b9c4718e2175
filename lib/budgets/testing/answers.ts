/** What a scripted answer reports. `fresh` is the input that no cache had a part in. */
export interface Counts {
  fresh: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
  /** Makes a Messages stream end by calling this tool. */
  tool?: { name: string; input: object };
}

interface Call {
  path: string;
  body: { model: string; [field: string]: unknown };
}

export const DEFAULT_COUNTS: Counts = { fresh: 1000, cacheRead: 400, cacheWrite: 200, output: 50 };
export const ANSWER = "Hello from the scripted model.";
const PIECES = ANSWER.split(/(?= )/);

const apiOf = ({ path }: Call) => /messages|chat|responses/.exec(path)?.[0];

function message({ body }: Call, { fresh, cacheRead, cacheWrite, output }: Counts) {
  return {
    id: "msg_scripted",
    type: "message",
    role: "assistant",
    model: body.model,
    content: [{ type: "text", text: ANSWER }],
    stop_reason: "end_turn",
    usage: {
      input_tokens: fresh,
      cache_read_input_tokens: cacheRead,
      cache_creation_input_tokens: cacheWrite,
      output_tokens: output,
    },
  };
}

function openAiUsage(inputName: string, outputName: string, counts: Counts) {
  const input = counts.fresh + counts.cacheRead + counts.cacheWrite;
  return {
    [inputName]: input,
    [`${inputName}_details`]: { cached_tokens: counts.cacheRead, cache_write_tokens: counts.cacheWrite },
    [outputName]: counts.output,
    total_tokens: input + counts.output,
  };
}

function completion({ body }: Call, counts: Counts) {
  return {
    id: "chatcmpl-scripted",
    object: "chat.completion",
    model: body.model,
    choices: [{ index: 0, message: { role: "assistant", content: ANSWER }, finish_reason: "stop" }],
    usage: openAiUsage("prompt_tokens", "completion_tokens", counts),
  };
}

function response({ body }: Call, counts: Counts) {
  return {
    id: "resp_scripted",
    object: "response",
    status: "completed",
    model: body.model,
    output: [{ type: "message", role: "assistant", content: [{ type: "output_text", text: ANSWER }] }],
    usage: openAiUsage("input_tokens", "output_tokens", counts),
  };
}

export function answerOf(call: Call, counts: Counts) {
  return (apiOf(call) === "messages" ? message : apiOf(call) === "chat" ? completion : response)(
    call,
    counts,
  );
}

function toolUse({ name, input }: { name: string; input: object }) {
  return [
    {
      type: "content_block_start",
      index: 1,
      content_block: { type: "tool_use", id: "toolu_1", name, input: {} },
    },
    {
      type: "content_block_delta",
      index: 1,
      delta: { type: "input_json_delta", partial_json: JSON.stringify(input) },
    },
    { type: "content_block_stop", index: 1 },
  ];
}

export function eventsOf(call: Call, counts: Counts): (object | "[DONE]")[] {
  if (apiOf(call) === "messages") {
    const opening = { ...message(call, { ...counts, output: 1 }), content: [], stop_reason: null };
    return [
      { type: "message_start", message: opening },
      { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
      ...PIECES.map((text) => ({
        type: "content_block_delta",
        index: 0,
        delta: { type: "text_delta", text },
      })),
      { type: "content_block_stop", index: 0 },
      ...(counts.tool ? toolUse(counts.tool) : []),
      {
        type: "message_delta",
        delta: { stop_reason: counts.tool ? "tool_use" : "end_turn" },
        usage: { input_tokens: null, output_tokens: counts.output },
      },
      { type: "message_stop" },
    ];
  }
  if (apiOf(call) === "responses") {
    const whole = response(call, counts);
    return [
      { type: "response.created", response: { ...whole, status: "in_progress", output: [], usage: null } },
      ...PIECES.map((delta) => ({ type: "response.output_text.delta", delta })),
      { type: "response.output_item.done", item: whole.output[0] },
      { type: "response.completed", response: whole },
    ];
  }
  const { usage, id, model } = completion(call, counts);
  const chunk = (...choices: object[]) => ({ id, object: "chat.completion.chunk", model, choices });
  const asked = (call.body.stream_options as { include_usage?: boolean } | undefined)?.include_usage;
  return [
    ...PIECES.map((content) => chunk({ index: 0, delta: { role: "assistant", content } })),
    chunk({ index: 0, delta: {}, finish_reason: "stop" }),
    ...(asked ? [{ ...chunk(), usage }] : []),
    "[DONE]",
  ];
}

export function frame(event: object | "[DONE]"): string {
  if (event === "[DONE]") return "data: [DONE]\n\n";
  return `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}
