import { z } from "zod";
import { envelope } from "./envelope";

const perMillion = z.number().min(0).max(1_000_000);

const price = z.strictObject({
  model: z.string().min(1).describe("A glob over model names. The first row that matches applies."),
  input: perMillion.describe("US dollars for a million input tokens."),
  output: perMillion.describe("US dollars for a million output tokens."),
  cache_read: perMillion.optional().describe("For input read from the cache. By default, as input."),
  cache_write: perMillion.optional().describe("For input written to the cache. By default, as input."),
  cache_write_1h: perMillion.optional().describe("For the one-hour cache. By default, as cache_write."),
});

function isBareAddress(text: string): boolean {
  const url = URL.parse(text);
  return !url || !(url.username || url.password || url.search || url.hash);
}

const spec = z.strictObject({
  api: z
    .enum(["anthropic", "openai"])
    .describe("anthropic is Messages. openai is Chat Completions and Responses, on any compatible server."),
  url: z
    .url({ protocol: /^https?$/ })
    .refine(isBareAddress, "leave out any user, password and query; the key belongs in a secret")
    .describe("The base URL, as the provider's own SDK takes it."),
  secret: z.string().min(1).describe("The name of the secret that holds the provider's key."),
  roles: z.array(z.string().min(1)).min(1).describe("Holders of any of these roles may call it."),
  prices: z.array(price).default([]).describe("Prices that override or add to the built-in table."),
});

export const modelProviderSchema = envelope("ModelProvider", spec);
export type ModelProvider = z.output<typeof modelProviderSchema>;
export type PriceOverride = z.output<typeof price>;
