import { once } from "node:events";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { document } from "@/e2e/support/documents";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import { ANSWER, answerOf, DEFAULT_COUNTS, eventsOf, frame } from "./testing/answers";
import { clientsFor, MESSAGES } from "./testing/clients";
import { PROVIDER_KEY, type Provider, publishProviders, startProvider } from "./testing/provider";
import { newSpender } from "./testing/spender";

let server: TestServer;
let provider: Provider;
beforeAll(async () => {
  [server, provider] = await Promise.all([startTestServer(), startProvider()]);
  await publishProviders(server.admin, provider.url);
});
beforeEach(() => provider.reset());
afterAll(async () => {
  await server.close();
  provider.close();
});

const CLAUDE = { model: "claude-haiku-4-5", max_tokens: 500, messages: MESSAGES };
const GPT = { model: "gpt-4o", messages: MESSAGES };
const SSE = { "content-type": "text/event-stream" };
const REPORTED = {
  inputTokens: 1600,
  cacheReadTokens: 400,
  cacheWriteTokens: 200,
  outputTokens: 50,
  basis: "reported",
};

async function collect<T>(stream: AsyncIterable<T>) {
  const items: T[] = [];
  for await (const item of stream) items.push(item);
  return items;
}

describe("metering", () => {
  test("Messages are charged what the provider reported, streamed or not", async () => {
    const { anthropic, charges } = await newSpender(server);
    const answers = [
      await anthropic.messages.create(CLAUDE),
      await anthropic.messages.stream(CLAUDE).finalMessage(),
    ];
    for (const answer of answers) expect(answer.content).toMatchObject([{ text: ANSWER }]);
    // 1,000 at $1, 400 at $0.10, 200 at $1.25 and 50 at $5 a million.
    expect(await charges(2)).toMatchObject(Array(2).fill({ ...REPORTED, usd: 0.00154 }));
  });

  test("Chat Completions and Responses are charged what the provider reported, streamed or not", async () => {
    const { openai, charges } = await newSpender(server);
    await openai.chat.completions.create(GPT);
    await collect(await openai.chat.completions.create({ ...GPT, stream: true }));
    expect((await openai.responses.create({ model: "gpt-4o", input: "Hi" })).output_text).toBe(ANSWER);
    await collect(await openai.responses.create({ model: "gpt-4o", input: "Hi", stream: true }));
    // 1,200 at $2.50, 400 at $1.25 and 50 at $10 a million.
    expect(await charges(4)).toMatchObject(Array(4).fill({ ...REPORTED, usd: 0.004 }));
  });

  test.each([undefined, null, { include_usage: false }, { include_usage: true }])(
    "a chat stream with the options %j is metered, and has the usage chunk only if it asked",
    async (options) => {
      const { post, charges } = await newSpender(server);
      const body = { ...GPT, user: "é→", stream: true, stream_options: options };
      const direct = eventsOf({ path: "chat", body }, DEFAULT_COUNTS).map(frame).join("");
      expect(await (await post("gpt/v1/chat/completions", body)).text()).toBe(direct);
      expect(provider.calls[0]?.body).toEqual({ ...body, stream_options: { include_usage: true } });
      expect(await charges(1)).toMatchObject([REPORTED]);
    },
  );

  test("an answer whose caller has left is still awaited for its usage", async () => {
    const { anthropic, charges } = await newSpender(server);
    const leave = new AbortController();
    const call = anthropic.messages.create(CLAUDE, { signal: leave.signal }).catch(() => "left");
    provider.script = async () => {
      leave.abort();
      await call;
    };
    expect(await call).toBe("left");
    expect(await charges(1)).toMatchObject([REPORTED]);
  });

  test.each([false, true])("a compressed answer is read and metered (streamed: %s)", async (stream) => {
    const { post, charges } = await newSpender(server);
    let sent = "";
    provider.script = (call, response) => {
      sent = stream
        ? eventsOf(call, DEFAULT_COUNTS).map(frame).join("")
        : JSON.stringify(answerOf(call, DEFAULT_COUNTS));
      response.writeHead(200, { "content-encoding": "gzip", ...(stream && SSE) }).end(gzipSync(sent));
    };
    expect(await (await post("claude/v1/messages", { ...CLAUDE, stream })).text()).toBe(sent);
    expect(await charges(1)).toMatchObject([REPORTED]);
  });

  test("a compaction of a Responses conversation is a model call like any other", async () => {
    const { openai, charges } = await newSpender(server);
    await openai.responses.compact({ model: "gpt-4o", input: "Hi" });
    expect(provider.calls).toMatchObject([{ path: "/v1/responses/compact" }]);
    expect(await charges(1)).toMatchObject([{ ...REPORTED, usd: 0.004 }]);
  });

  test.each([
    ["claude/v1/messages", { ...CLAUDE, fallbacks: [{ model: "home-made" }] }, '"home-made"'],
    ["claude/v1/messages", { ...CLAUDE, fallbacks: [{ ...CLAUDE, speed: "fast" }] }, '-5:fast"'],
    ["claude/v1/messages", { ...CLAUDE, tools: [{ type: "advisor_20260301", model: "wise" }] }, '"wise"'],
    ["gpt/v1/responses", { model: "gpt-4o", tools: [{ type: "image_generation" }] }, '"image_generation"'],
  ])(
    "%s with %j hands work to something unpriced, which only a money budget refuses",
    async (path, body, name) => {
      const refused = await (await newSpender(server, { limit: { usd: 5 } })).post(path, body);
      expect([refused.status, (await refused.json()).error.message]).toEqual([
        403,
        expect.stringContaining(name),
      ]);
      expect((await (await newSpender(server)).post(path, body)).status).toBe(200);
    },
  );

  test("an answer without usage is charged all the output that it was allowed", async () => {
    const { post, charges } = await newSpender(server);
    provider.script = (_, response) => response.end('{"choices":[]}');
    await post("gpt/chat/completions", { model: "flat", max_tokens: 300 });
    expect(await charges(1)).toMatchObject([{ outputTokens: 300, usd: 0.3, basis: "estimated" }]);
  });

  test("a provider's error is passed on with its retry headers, and costs nothing", async () => {
    const { post, charges } = await newSpender(server);
    provider.script = (_, response) =>
      response.writeHead(429, { "retry-after": "7" }).end('{"error":"slow down"}');
    const answer = await post("claude/v1/messages", CLAUDE);
    expect([answer.status, answer.headers.get("retry-after"), await answer.json()]).toEqual([
      429,
      "7",
      { error: "slow down" },
    ]);
    expect(await charges(1)).toMatchObject([{ usd: 0, inputTokens: 0, basis: "failed" }]);
  });

  test("a model without a price is refused under a money budget, and counted in tokens under any other", async () => {
    const inMoney = await newSpender(server, { limit: { usd: 5 } });
    await expect(inMoney.openai.chat.completions.create({ ...GPT, model: "home-made" })).rejects.toThrow(
      '403 Straza: the model "home-made" has no known price',
    );
    expect(provider.calls).toEqual([]);
    const inTokens = await newSpender(server, { limit: { tokens: 5000 } });
    await inTokens.openai.chat.completions.create({ ...GPT, model: "home-made" });
    expect(await inTokens.charges(1)).toMatchObject([{ ...REPORTED, usd: null }]);
    expect(await inTokens.standing()).toMatchObject({ spent: 1650, allowed: 5000 });
  });
});

describe("a stream that ends early", () => {
  const CALLS = {
    "claude/v1/messages": CLAUDE,
    "gpt/v1/chat/completions": GPT,
    "gpt/v1/responses": { model: "gpt-4o", input: "Hi" },
  };
  const opening = (path: string, count: number) =>
    eventsOf({ path, body: GPT }, DEFAULT_COUNTS).slice(0, count);
  const block = (type: string) => ({ type: "content_block_start", index: 0, content_block: { type } });
  const item = (type: string) => ({ type: "response.output_item.added", item: { type } });

  /** The caller reads the events, and leaves 100 ms later. If the provider `goesOn`, it then sends its usage. */
  async function leave(path: keyof typeof CALLS, settings: object, events, goesOn = false) {
    const { post, charges } = await newSpender(server);
    let finish: () => Promise<unknown>;
    provider.script = (call, response) => {
      const closed = once(response, "close");
      const rest = eventsOf(call, DEFAULT_COUNTS).slice(1).map(frame).join("");
      finish = () => (goesOn ? sleep(100).then(() => response.end(rest)) : closed);
      response.writeHead(200, SSE).write(events.map(frame).join(""));
    };
    const reader = (await post(path, { ...CALLS[path], ...settings, stream: true })).body!.getReader();
    await reader.read();
    await sleep(100);
    await reader.cancel();
    await finish!();
    return (await charges(1))[0];
  }

  test("is closed at the provider when the caller leaves, and charged for what it got to", async () => {
    const charge = await leave("claude/v1/messages", {}, opening("messages", 5));
    expect(charge).toMatchObject({ ...REPORTED, outputTokens: 6, basis: "estimated" });
  });

  test.each([
    ["claude/v1/messages", { max_tokens: 20 }, [...opening("messages", 1), block("thinking")]],
    ["gpt/v1/responses", { max_output_tokens: 20 }, [...opening("responses", 1), item("reasoning")]],
    ["gpt/v1/chat/completions", { max_tokens: 20 }, [{ choices: [{ delta: { role: "assistant" } }] }]],
  ] as const)(
    "of %s is charged for reasoning that it hid, up to its maximum",
    async (path, settings, events) => {
      expect(await leave(path, settings, events)).toMatchObject({ outputTokens: 20, basis: "estimated" });
    },
  );

  test("without a maximum is charged for all that it showed, though that is more than was reserved", async () => {
    const long = { choices: [{ delta: { content: "abc".repeat(40_000) } }] };
    expect((await leave("gpt/v1/chat/completions", {}, [long]))!.outputTokens).toBeGreaterThanOrEqual(40_000);
  });

  test("is not free because it opened with counts of zero", async () => {
    const response = { status: "in_progress", usage: { input_tokens: 0, output_tokens: 0 } };
    const openai = await leave("gpt/v1/responses", {}, [{ type: "response.created", response }]);
    const anthropic = await leave("claude/v1/messages", {}, [{ type: "message_start", message: response }]);
    for (const charge of [openai, anthropic]) expect(charge!.inputTokens).toBeGreaterThan(10);
  });

  test.each([
    ["gpt/v1/responses", { previous_response_id: "resp_1" }, opening("responses", 2)],
    ["gpt/v1/responses", { input: [{ content: [{ file_id: "file_1" }] }] }, opening("responses", 2)],
    ["gpt/v1/responses", {}, [item("web_search_call")]],
    ["claude/v1/messages", {}, [...opening("messages", 1), block("server_tool_use")]],
  ] as const)(
    "of %s with %j is read to its end when the provider adds input",
    async (path, settings, events) => {
      expect(await leave(path, settings, events, true)).toMatchObject(REPORTED);
    },
  );

  test("is closed at the provider though a tool has parameters named like references to files", async () => {
    const properties = { file_id: { type: "string" }, file_url: { type: "string" } };
    const tools = [{ type: "function", name: "read", parameters: { properties, required: ["file_id"] } }];
    const charge = await leave("gpt/v1/responses", { tools }, opening("responses", 2));
    expect(charge).toMatchObject({ basis: "estimated" });
  });

  test.each(['data: {"ty', 'event: ping\ndata: {"ty', 'event: ping\ndata: {"type":"ping"}\n'])(
    "by breaking off after %j raises an error in either SDK, and is charged by estimate",
    async (last) => {
      const { anthropic, openai, charges } = await newSpender(server);
      provider.script = ({ path }, response) =>
        response
          .writeHead(200, SSE)
          .write(opening(path, 3).map(frame).join("") + last, () => response.destroy());
      for (const open of [
        () => anthropic.messages.create({ ...CLAUDE, stream: true }),
        () => openai.chat.completions.create({ ...GPT, stream: true }),
        () => openai.responses.create({ model: "gpt-4o", input: "Hi", stream: true }),
      ])
        await expect(collect<unknown>(await open())).rejects.toThrow("did not finish its answer");
      for (const charge of await charges(3)) {
        expect(charge.basis).toBe("estimated");
        expect(Math.min(charge.inputTokens, charge.outputTokens)).toBeGreaterThan(1);
      }
    },
  );

  test("with the provider's error before any work costs nothing", async () => {
    const failed = {
      type: "response.failed",
      response: { error: { code: "rate_limit_exceeded" }, usage: null },
    };
    const charge = await leave("gpt/v1/responses", {}, [...opening("responses", 1), failed]);
    expect(charge).toMatchObject({ usd: 0, basis: "failed" });
  });
});

describe("what passes", () => {
  test("a long conversation arrives whole, and the settings after it are read", async () => {
    const { post, charges } = await newSpender(server);
    const body = { messages: Array(20_000).fill({ content: 'é"]\\' }), model: "flat", stream: true };
    await (await post("gpt/v1/chat/completions", body)).text();
    expect(provider.calls[0]?.body).toEqual({ ...body, stream_options: { include_usage: true } });
    expect(await charges(1)).toMatchObject([{ model: "flat", usd: 0.05 }]);
  });

  test("the body and query arrive as sent, with the provider's key in place of the caller's", async () => {
    const { post, token } = await newSpender(server);
    const body = '{ "model": "flat",\n "seed": 9007199254740993, "text": "é\\u00e9" }';
    const extra = {
      "x-api-key": token,
      cookie: "a=b",
      "openai-project": "other",
      "x-app": token,
      "anthropic-beta": "b1",
    };
    await post("claude/v1/messages?beta=true", body, extra);
    await post("gpt/v1/responses", body, extra);
    expect(provider.calls).toMatchObject([
      {
        path: "/v1/messages?beta=true",
        text: body,
        headers: { "x-api-key": PROVIDER_KEY, "anthropic-beta": "b1" },
      },
      { path: "/v1/responses", text: body, headers: { authorization: `Bearer ${PROVIDER_KEY}` } },
    ]);
    for (const kept of [token, "cookie", "openai-project"])
      expect(JSON.stringify(provider.calls)).not.toContain(kept);
  });

  test("a body of undeclared length passes, and one past 32 MiB is refused", async () => {
    const { token } = await newSpender(server);
    const url = `${server.url}/llm/claude/v1/messages`;
    const init = { method: "POST", headers: { "x-api-key": token }, duplex: "half" };
    const body = new Blob([JSON.stringify(CLAUDE)]).stream();
    expect((await fetch(url, { ...init, body })).status).toBe(200);
    const long = request(url, { method: "POST", headers: { ...init.headers, "content-length": 33 << 20 } });
    long.on("error", () => {}).flushHeaders();
    expect(await once(long, "response")).toMatchObject([{ statusCode: 413 }]);
    long.destroy();
    expect(provider.calls).toMatchObject([{ body: CLAUDE }]);
  });

  test("a key that the provider repeats reaches neither the caller nor the audit, and nor does a prompt", async () => {
    const { post, charges } = await newSpender(server);
    provider.script = (_, response) =>
      response
        .writeHead(401, { "request-id": PROVIDER_KEY, "set-cookie": "a=b" })
        .end(`Bad key ${PROVIDER_KEY}`);
    const refused = await post("claude/v1/messages", CLAUDE);
    expect([
      await refused.text(),
      refused.headers.get("request-id"),
      refused.headers.has("set-cookie"),
    ]).toEqual(["Bad key [redacted]", "[redacted]", false]);
    provider.script = (_, response) =>
      response
        .writeHead(200, SSE)
        .write(`data: ${PROVIDER_KEY.slice(0, 9)}`, () => response.end(`${PROVIDER_KEY.slice(9)}\n\n`));
    expect(await (await post("claude/v1/messages", CLAUDE)).text()).toBe("data: [redacted]\n\n");

    await charges(2);
    const audit = (await server.core.db.auditRecord.findMany()).map(({ details }) => details).join();
    expect(audit).toContain("claude-haiku-4-5");
    for (const secret of [PROVIDER_KEY, "must not be stored"]) expect(audit).not.toContain(secret);
  });

  test("a redirect is neither followed nor passed on", async () => {
    const { post } = await newSpender(server);
    provider.script = (_, response) =>
      response.writeHead(307, { location: `${provider.url}/elsewhere` }).end();
    const answer = await post("claude/v1/messages", CLAUDE);
    expect([answer.status, answer.headers.get("location"), provider.calls.length]).toEqual([502, null, 1]);
  });

  test.each([
    ["claude/v1/files", CLAUDE, 404, "only model calls"],
    ["claude/v1/messages/batches", CLAUDE, 404, "only model calls"],
    ["claude/v1/chat/completions", GPT, 404, "only model calls"],
    ["gpt/v1/responses/..%2Ffiles", GPT, 404, "only model calls"],
    ["other/v1/messages", CLAUDE, 403, "no role of yours"],
    ["gpt/v1/responses", { model: "gpt-4o", background: true }, 400, "background"],
    ["gpt/v1/responses", '{"model":"flat","model":"o1-pro"}', 400, "duplicate key"],
    ["gpt/v1/responses", '{"model":"flat","mod\\u0065l":"o1-pro"}', 400, "duplicate key"],
    [
      "gpt/v1/responses",
      '{"model":"flat","input":[/*[*/],"model":"o1-pro","a":[/*]*/]}',
      400,
      "not valid JSON",
    ],
    ["gpt/v1/responses", '{"input":["a long one"],"model":x}', 400, "not valid JSON"],
    ["gpt/v1/responses", "[]", 400, "names no model"],
    ["gpt/v1/responses", "{", 400, "not valid JSON"],
  ])("%s with %j is refused before it reaches the provider", async (path, body, status, cause) => {
    const answer = await (await newSpender(server)).post(path, body);
    expect([answer.status, (await answer.json()).error.message]).toEqual([
      status,
      expect.stringContaining(cause),
    ]);
    expect(provider.calls).toEqual([]);
  });

  test("only a live token of a role holder opens a provider", async () => {
    const { user, flat } = await newSpender(server);
    await expect(clientsFor(server.url, "sk-of-my-own").flat()).rejects.toMatchObject({ status: 401 });
    await flat();
    await server.admin.users.change({ name: user, revoke: ["models"] });
    await expect(flat()).rejects.toMatchObject({ status: 403, type: "permission_error" });
  });

  test("a provider that is down gives an error that may be retried, and costs nothing", async () => {
    const { post, charges } = await newSpender(server);
    const gone = await startProvider();
    const spec = { api: "openai", url: gone.url, secret: "gone-key", roles: ["models"] };
    await server.admin.documents.apply({ text: document("ModelProvider", "gone", spec) });
    await server.admin.secrets.set({ name: "gone-key", value: PROVIDER_KEY });
    gone.close();
    const answer = await post("gone/v1/responses", GPT);
    expect([answer.status, answer.headers.get("x-should-retry")]).toEqual([502, "true"]);
    expect(await charges(1)).toMatchObject([{ usd: 0, basis: "failed" }]);
  });
});
