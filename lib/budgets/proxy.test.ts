import { once } from "node:events";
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

  test("a stream that the caller leaves is closed at the provider, and charged for what it got to", async () => {
    const { anthropic, charges } = await newSpender(server);
    let closed: Promise<unknown> | undefined;
    provider.script = (call, response) => {
      closed = once(response, "close");
      response.writeHead(200, SSE).write(eventsOf(call, DEFAULT_COUNTS).slice(0, 5).map(frame).join(""));
    };
    for await (const _ of await anthropic.messages.create({ ...CLAUDE, stream: true })) break;
    await closed;
    expect(await charges(1)).toMatchObject([{ ...REPORTED, outputTokens: 6, basis: "estimated" }]);
  });

  test("a stream that breaks off raises an error in the SDK, and is charged by estimate", async () => {
    const { openai, charges } = await newSpender(server);
    provider.script = (call, response) => {
      const begun = eventsOf(call, DEFAULT_COUNTS).slice(0, 3).map(frame).join("");
      response.writeHead(200, SSE).write(`${begun}data: {"id`, () => response.destroy());
    };
    const stream = await openai.chat.completions.create({ ...GPT, stream: true });
    await expect(collect(stream)).rejects.toThrow('the model provider "gpt" did not finish its answer');
    const [charge] = await charges(1);
    expect(charge).toMatchObject({ outputTokens: 6, basis: "estimated" });
    expect(charge!.inputTokens).toBeGreaterThan(20);
  });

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

describe("what passes", () => {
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
