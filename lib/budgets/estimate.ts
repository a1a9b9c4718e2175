import type { Charge, Reservation } from "./charges";
import type { ModelRequest } from "./model-request";
import { costOfCall, type PriceList } from "./prices";
import { type Meter, total, type Usage } from "./usage";

interface Begun {
  billed: true;
  meter: Meter;
  /** An answer that is not streamed hides how far the model got, unless it reports its usage. */
  output: "shown" | "hidden";
}

/** How an exchange with the provider ended: turned down at no cost, or begun and followed by a meter. */
export type Ending = { billed: false } | Begun;

/** Reserved for stored context when the table does not know the model's window. */
const ASSUMED_CONTEXT_TOKENS = 200_000;

/** The most that a call should use: all of its input uncached, and all the output that it allows. */
export function worstCase(request: ModelRequest, prices: PriceList): Usage {
  const window = prices(request.pricedAs)?.contextWindow;
  const input = request.continues
    ? Math.max(request.inputTokens, window ?? ASSUMED_CONTEXT_TOKENS)
    : request.inputTokens;
  return {
    input: Math.min(input, window ?? input),
    output: Math.min(request.outputTokens, window ?? Infinity),
    serviceTier: request.serviceTier,
  };
}

/** What was reported, with a guess for whatever the answer ended without. */
function usageOf(request: ModelRequest, { meter, output: seen }: Begun, reservation: Reservation): Usage[] {
  const [own, ...apart] = meter.reported();
  if (own && meter.complete) return [own, ...apart];
  const input = Math.min(request.inputTokens, reservation.inputTokens);
  const output =
    seen === "shown" ? Math.min(meter.streamedTokens, reservation.outputTokens) : reservation.outputTokens;
  return [
    { input, serviceTier: request.serviceTier, ...own, output: Math.max(output, own?.output ?? 0) },
    ...apart,
  ];
}

export function chargeFor(
  reservation: Reservation,
  request: ModelRequest,
  prices: PriceList,
  ending: Ending,
): Charge {
  const parts = ending.billed ? usageOf(request, ending, reservation) : [];
  const reported = ending.billed && ending.meter.complete && ending.meter.reported().length > 0;
  return {
    ...reservation,
    inputTokens: total(parts, "input"),
    cacheReadTokens: total(parts, "cacheRead"),
    cacheWriteTokens: total(parts, "cacheWrite"),
    outputTokens: total(parts, "output"),
    nanos: costOfCall(prices, request.pricedAs, parts, reservation.at) ?? null,
    basis: reported ? "reported" : ending.billed ? "estimated" : "failed",
  };
}
