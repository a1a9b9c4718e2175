import { setTimeout as sleep } from "node:timers/promises";
import { completable } from "@modelcontextprotocol/sdk/server/completable.js";
import { McpServer, ResourceTemplate } from "@modelcontextprotocol/sdk/server/mcp.js";
import {
  type CallToolResult,
  CreateMessageResultSchema,
  ElicitResultSchema,
  SubscribeRequestSchema,
  UnsubscribeRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";

/** The tools, prompts and resources that the conformance suite asks a server for, by its names. */

const BYTES = Buffer.from("a few bytes that stand for a picture or a sound").toString("base64");
const text = (words: string) => ({ type: "text" as const, text: words });
const image = { type: "image" as const, data: BYTES, mimeType: "image/png" };
const embedded = (uri: string) => ({
  type: "resource" as const,
  resource: { uri, mimeType: "text/plain", text: "Embedded words." },
});
const options = ["a", "b", "c"];
const titled = options.map((value) => ({ const: value, title: value.toUpperCase() }));

const FIXED: Record<string, CallToolResult> = {
  test_simple_text: { content: [text("Plain words.")] },
  test_image_content: { content: [image] },
  test_audio_content: { content: [{ type: "audio", data: BYTES, mimeType: "audio/wav" }] },
  test_embedded_resource: { content: [embedded("test://embedded-resource")] },
  test_multiple_content_types: { content: [text("Three kinds."), image, embedded("test://mixed")] },
  test_error_handling: { content: [text("It failed, as it should.")], isError: true },
};

const FORMS: Record<string, Record<string, object>> = {
  test_elicitation: { username: { type: "string" }, email: { type: "string" } },
  test_elicitation_sep1034_defaults: {
    name: { type: "string", default: "John Doe" },
    age: { type: "integer", default: 30 },
    score: { type: "number", default: 95.5 },
    status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
    verified: { type: "boolean", default: true },
  },
  test_elicitation_sep1330_enums: {
    untitledSingle: { type: "string", enum: options },
    titledSingle: { type: "string", oneOf: titled },
    legacyEnum: { type: "string", enum: options, enumNames: ["A", "B", "C"] },
    untitledMulti: { type: "array", items: { type: "string", enum: options } },
    titledMulti: { type: "array", items: { anyOf: titled } },
  },
};

const description = "For the conformance suite.";

function addTools(server: McpServer) {
  for (const [name, result] of Object.entries(FIXED))
    server.registerTool(name, { description }, () => result);
  for (const [name, properties] of Object.entries(FORMS)) {
    const inputSchema = { message: z.string().default("Fill this in.") };
    server.registerTool(name, { description, inputSchema }, async ({ message }, { sendRequest }) => {
      const params = { message, requestedSchema: { type: "object", properties } } as never;
      const answer = await sendRequest({ method: "elicitation/create", params }, ElicitResultSchema);
      return { content: [text(JSON.stringify(answer))] };
    });
  }
  const inputSchema = { prompt: z.string() };
  server.registerTool("test_sampling", { description, inputSchema }, async ({ prompt }, { sendRequest }) => {
    const params = { messages: [{ role: "user" as const, content: text(prompt) }], maxTokens: 100 };
    const answer = await sendRequest({ method: "sampling/createMessage", params }, CreateMessageResultSchema);
    return { content: [text(JSON.stringify(answer.content))] };
  });
  server.registerTool("test_tool_with_logging", { description }, async ({ sendNotification }) => {
    for (const data of ["first", "second", "third"]) {
      await sendNotification({ method: "notifications/message", params: { level: "info", data } });
      await sleep(20);
    }
    return { content: [text("Logged.")] };
  });
  server.registerTool("test_tool_with_progress", { description }, async ({ sendNotification, _meta }) => {
    const progressToken = _meta?.progressToken;
    for (const progress of progressToken === undefined ? [] : [0, 50, 100]) {
      await sendNotification({
        method: "notifications/progress",
        params: { progressToken: progressToken!, progress, total: 100 },
      });
      await sleep(20);
    }
    return { content: [text("Finished.")] };
  });
}

function addResources(server: McpServer) {
  for (const [name, body] of [
    ["static-text", { mimeType: "text/plain", text: "Fixed words." }],
    ["static-binary", { mimeType: "image/png", blob: BYTES }],
    ["watched-resource", { mimeType: "text/plain", text: "Watched words." }],
  ] as const) {
    server.registerResource(name, `test://${name}`, { description }, ({ href }) => ({
      contents: [{ uri: href, ...body }],
    }));
  }
  const template = new ResourceTemplate("test://template/{id}/data", { list: undefined });
  server.registerResource("template", template, { description }, ({ href }, { id }) => ({
    contents: [{ uri: href, mimeType: "application/json", text: JSON.stringify({ id }) }],
  }));
  server.server.setRequestHandler(SubscribeRequestSchema, () => ({}));
  server.server.setRequestHandler(UnsubscribeRequestSchema, () => ({}));
}

function addPrompts(server: McpServer) {
  const says = (...contents: (typeof image | ReturnType<typeof text | typeof embedded>)[]) => ({
    messages: contents.map((content) => ({ role: "user" as const, content })),
  });
  server.registerPrompt("test_simple_prompt", { description }, () => says(text("A plain prompt.")));
  server.registerPrompt("test_prompt_with_image", { description }, () => says(image, text("Describe it.")));
  server.registerPrompt(
    "test_prompt_with_arguments",
    {
      description,
      argsSchema: { arg1: completable(z.string(), (start) => [`${start}is`]), arg2: z.string() },
    },
    ({ arg1, arg2 }) => says(text(`${arg1} and ${arg2}`)),
  );
  server.registerPrompt(
    "test_prompt_with_embedded_resource",
    { description, argsSchema: { resourceUri: z.string() } },
    ({ resourceUri }) => says(embedded(resourceUri), text("Read it.")),
  );
}

export function fixtureServer() {
  const capabilities = { logging: {}, resources: { subscribe: true } };
  const server = new McpServer({ name: "conformance-fixture", version: "1.0.0" }, { capabilities });
  addTools(server);
  addResources(server);
  addPrompts(server);
  return server;
}
