import type * as PriceTable from "@pydantic/genai-prices";
import { LRUCache } from "lru-cache";
import type { ModelProvider, PriceOverride } from "@/lib/documents/kinds/model-provider";
import { compileGlob } from "@/lib/policy/match/glob";
import { toNanos } from "./amounts";
import { FAST_SUFFIX } from "./model-request";
import type { Usage } from "./usage";

interface Price {
  /** In billionths of a dollar. */
  costOf(usage: Usage, at: Date): number;
  contextWindow?: number;
  overridden: boolean;
}

/** A model's price at one provider, if it has one. */
export type PriceList = (model: string) => Price | undefined;

const atStandardSpeed = (name: string): string =>
  name.endsWith(FAST_SUFFIX) ? name.slice(0, -FAST_SUFFIX.length) : name;

/** Each part is cut to fit its whole, as the table refuses counts that contradict each other. */
function tableUsage({ input, output, ...parts }: Usage): PriceTable.Usage {
  const audio = Math.min(parts.audioInput ?? 0, input);
  const read = Math.min(parts.cacheRead ?? 0, input - audio);
  const written = Math.min(parts.cacheWrite ?? 0, input - audio - read);
  return {
    input_tokens: input,
    output_tokens: output,
    cache_read_tokens: read,
    cache_write_tokens: written,
    cache_write_1h_tokens: Math.min(parts.cacheWriteHour ?? 0, written),
    input_audio_tokens: audio,
    cache_audio_read_tokens: 0,
    output_audio_tokens: Math.min(parts.audioOutput ?? 0, output),
    web_searches: parts.webSearches ?? 0,
    storage_searches: parts.fileSearches ?? 0,
  };
}

/** A row prices tokens only, so searches keep the table's rates. */
function overridePrices(row: PriceOverride, listed?: PriceTable.ModelPrice): PriceTable.ModelPrice {
  return {
    web_searches_kcount: listed?.web_searches_kcount,
    storage_searches_kcount: listed?.storage_searches_kcount,
    input_mtok: row.input,
    output_mtok: row.output,
    cache_read_mtok: row.cache_read,
    cache_write_mtok: row.cache_write ?? row.input,
    cache_write_1h_mtok: row.cache_write_1h,
  };
}

/** The table is large, so it is loaded on first use. It comes with the package, and nothing is fetched. */
export async function loadPriceList({ api, url, prices }: ModelProvider["spec"]): Promise<PriceList> {
  const { calcPrice, findProvider } = await import("@pydantic/genai-prices");
  const providerId = findProvider({ providerApiUrl: url })?.id ?? api;
  const overrides = prices.map((row) => ({ row, matches: compileGlob(row.model.toLowerCase()) }));

  function find(model: string): Price | false {
    const row = overrides.find(({ matches }) => matches(model))?.row;
    const listed = calcPrice({}, atStandardSpeed(model), { providerId });
    // The table has no rates for fast mode, and an entry without token rates would count as free.
    const rates = listed?.model_price;
    if (!row && (!rates?.input_mtok || !rates.output_mtok || model.endsWith(FAST_SUFFIX))) return false;

    const entry = { id: model, match: { equals: model }, prices: row ? overridePrices(row, rates) : {} };
    const source = row
      ? { provider: { id: "own", name: "", api_pattern: "", models: [entry] } }
      : { providerId };
    return {
      overridden: row !== undefined,
      contextWindow: listed?.model.context_window,
      costOf(usage, timestamp) {
        const priceContext = usage.serviceTier ? { service_tier: usage.serviceTier } : undefined;
        const cost = calcPrice(tableUsage(usage), model, { ...source, timestamp, priceContext });
        if (!cost) throw new Error(`The price of ${model} has gone from the table.`);
        return toNanos(cost.total_price);
      },
    };
  }

  const known = new LRUCache<string, Price | false>({ max: 500, memoMethod: find });
  return (model) => known.memo(model.toLowerCase()) || undefined;
}

/** What a call costs, by the model that the provider says did each part, unless an admin priced the call. */
export function costOfCall(
  prices: PriceList,
  requested: string,
  parts: readonly Usage[],
  at: Date,
): number | undefined {
  let nanos = 0;
  for (const part of parts) {
    // A call that asked for fast mode may be served without it.
    const asked = (part.speed === "standard" && prices(atStandardSpeed(requested))) || prices(requested);
    const name = part.model ?? atStandardSpeed(requested);
    const served = (part.speed === "fast" && prices(name + FAST_SUFFIX)) || prices(name);
    const price = asked?.overridden && part.model === parts[0]?.model ? asked : (served ?? asked);
    if (!price) return undefined;
    nanos += price.costOf(part, at);
  }
  return nanos;
}
