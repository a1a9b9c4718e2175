import fc from "fast-check";
import { expect, test } from "vitest";
import type { PriceOverride } from "@/lib/documents/kinds/model-provider";
import { AnthropicMeter } from "./anthropic-meter";
import { readModelRequest } from "./model-request";
import { OpenAiMeter } from "./openai-meter";
import { costOfCall, loadPriceList } from "./prices";

const AT = new Date("2027-01-01");
const MILLION = 1_000_000;
const listFor = (api: "anthropic" | "openai", prices: PriceOverride[] = []) =>
  loadPriceList({ api, url: "http://127.0.0.1", secret: "key", roles: [], prices });

test("the hour-long cache, searches, compaction and an advisor are each charged at their own rate", async () => {
  const meter = new AnthropicMeter();
  meter.read({
    model: "claude-haiku-4-5-20251001",
    usage: {
      input_tokens: 1000,
      output_tokens: 0,
      cache_creation_input_tokens: 3000,
      cache_creation: { ephemeral_5m_input_tokens: 1000, ephemeral_1h_input_tokens: 2000 },
      server_tool_use: { web_search_requests: 2 },
      iterations: [
        { type: "message", input_tokens: 1000, output_tokens: 0 },
        { type: "compaction", input_tokens: 5000, output_tokens: 0 },
        { type: "advisor_message", model: "claude-opus-4-5", input_tokens: 0, output_tokens: 1000 },
      ],
    },
  });
  const micros = 1000 + 1250 + 4000 + 20_000 + 5000 + 25_000;
  expect(costOfCall(await listFor("anthropic"), "claude-haiku-4-5", meter.reported(), AT)).toBe(
    micros * 1000,
  );
});

test("after a fallback, each attempt of a stream is charged at its own model's rate", async () => {
  const meter = new AnthropicMeter();
  const counts = { input_tokens: 1000, output_tokens: 100 };
  const iterations = [
    { type: "message", model: "claude-haiku-4-5", ...counts },
    { type: "fallback_message", model: "claude-opus-4-5", ...counts },
  ];
  meter.read({ type: "message_start", message: { model: "claude-haiku-4-5", usage: counts } });
  meter.read({ type: "message_delta", usage: { ...counts, iterations } });
  expect(costOfCall(await listFor("anthropic"), "claude-haiku-4-5", meter.reported(), AT)).toBe(
    (1500 + 7500) * 1000,
  );
});

test("the speed that the provider reports sets the rate, and searches cost the same at either", async () => {
  const prices = await listFor("anthropic", [{ model: "*:fast", input: 30, output: 150 }]);
  const dollars = (asked: string, speed: string) => {
    const meter = new AnthropicMeter();
    const usage = { input_tokens: MILLION, speed, server_tool_use: { web_search_requests: 100 } };
    meter.read({ model: "claude-opus-5", usage });
    return costOfCall(prices, asked, meter.reported(), AT)! / 1e9;
  };
  expect(dollars("claude-opus-5:fast", "fast")).toBe(31);
  expect(dollars("claude-opus-5:fast", "standard")).toBe(6);
  expect(dollars("claude-opus-5", "fast")).toBe(31);
});

test("searches of the web and of files are charged, also where a row prices the tokens", async () => {
  const meter = new OpenAiMeter();
  meter.read({
    output: [{ type: "web_search_call" }, { type: "file_search_call" }],
    usage: { input_tokens: 0 },
  });
  for (const rows of [[], [{ model: "gpt-4o", input: 1, output: 1 }]])
    expect(costOfCall(await listFor("openai", rows), "gpt-4o", meter.reported(), AT)).toBe(12_500_000);
});

test("the service tier that the provider reports sets the rate", async () => {
  const meter = new OpenAiMeter();
  meter.read({
    model: "gpt-4o",
    service_tier: "priority",
    usage: { prompt_tokens: MILLION, completion_tokens: 0 },
  });
  expect(costOfCall(await listFor("openai"), "gpt-4o", meter.reported(), AT)).toBe(4.25e9);
});

test("an override wins over the table, whatever name the provider answers with", async () => {
  const prices = await listFor("openai", [{ model: "Team-*", input: 1, output: 2, cache_read: 0.5 }]);
  const usage = { input: 2 * MILLION, cacheRead: MILLION, output: MILLION, model: "gpt-4o" };
  expect(costOfCall(prices, "team-large", [usage], AT)).toBe(3.5e9);
});

test("a model has no price if the table lacks it, its token rates, or its fast mode", async () => {
  const fast = readModelRequest(
    "messages",
    [Buffer.from('{"model":"claude-opus-4-6","speed":"fast"}')],
    1,
  ).pricedAs;
  expect((await listFor("anthropic"))(fast)).toBeUndefined();
  expect((await listFor("anthropic", [{ model: "*:fast", input: 30, output: 150 }]))(fast)).toBeDefined();
  for (const model of ["home-made", "whisper-1", "omni-moderation-latest"]) {
    expect((await listFor("openai"))(model)).toBeUndefined();
  }
});

test("any counts give a whole, non-negative cost, even those that contradict each other", async () => {
  const lists = {
    "claude-sonnet-4-5": await listFor("anthropic"),
    "gpt-audio": await listFor("openai"),
    "gpt-realtime": await listFor("openai"),
  };
  const count = fc.nat(MILLION);
  const usage = fc.record({
    input: count,
    output: count,
    cacheRead: count,
    cacheWrite: count,
    cacheWriteHour: count,
    audioInput: count,
    audioOutput: count,
  });
  const property = fc.property(usage, (counts) =>
    Object.entries(lists).every(([model, prices]) => {
      const nanos = costOfCall(prices, model, [counts], AT)!;
      return Number.isSafeInteger(nanos) && nanos >= 0;
    }),
  );
  fc.assert(property, { seed: 8, numRuns: 200 });
});
