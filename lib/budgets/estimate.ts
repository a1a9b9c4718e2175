import type { Charge, Reservation } from "./charges";
import type { ModelRequest } from "./model-request";
import { costOfCall, type PriceList } from "./prices";
import { type Meter, total, type Usage } from "./usage";

interface Begun {
  billed: true;
  meter: Meter;
  /** For how long a stream may have hidden the model's work. An answer that is not streamed hides all of it. */
  hiddenMs: number | "all";
}

/** How an exchange with the provider ended: turned down at no cost, or begun and followed by a meter. */
export type Ending = { billed: false } | Begun;

/** Reserved for stored context when the table does not know the model's window. */
const ASSUMED_CONTEXT_TOKENS = 200_000;

/** A high guess at how fast a model reasons, so that leaving a stream early saves nothing. */
const HIDDEN_TOKENS_PER_SECOND = 400;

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

function guessOutput(request: ModelRequest, { meter, hiddenMs }: Begun, reservation: Reservation): number {
  if (hiddenMs === "all") return reservation.outputTokens;
  const guess = meter.streamedTokens + Math.floor((hiddenMs / 1000) * HIDDEN_TOKENS_PER_SECOND);
  const most = request.limitsOutput
    ? reservation.outputTokens
    : reservation.outputTokens + meter.streamedTokens;
  return Math.min(guess, most);
}

/** What was reported, with a guess for whatever the answer ended without. */
function usageOf(request: ModelRequest, ending: Begun, reservation: Reservation): Usage[] {
  const [own, ...apart] = ending.meter.reported();
  if (own && ending.meter.complete) return [own, ...apart];
  // Some compatible servers open a stream with counts of zero.
  const input = own?.input || Math.min(request.inputTokens, reservation.inputTokens);
  const output = Math.max(guessOutput(request, ending, reservation), own?.output ?? 0);
  return [{ serviceTier: request.serviceTier, ...own, input, output }, ...apart];
}

/** A stream may open only to say what an error status would have said, such as that a rate limit is met. */
const wasTurnedDown = (meter: Meter): boolean =>
  meter.failed && meter.streamedTokens === 0 && !meter.ranTools && meter.reported().length === 0;

export function chargeFor(
  reservation: Reservation,
  request: ModelRequest,
  prices: PriceList,
  ending: Ending,
): Charge {
  const billed = ending.billed && !wasTurnedDown(ending.meter);
  const parts = billed ? usageOf(request, ending, reservation) : [];
  const reported = billed && ending.meter.complete && ending.meter.reported().length > 0;
  return {
    ...reservation,
    inputTokens: total(parts, "input"),
    cacheReadTokens: total(parts, "cacheRead"),
    cacheWriteTokens: total(parts, "cacheWrite"),
    outputTokens: total(parts, "output"),
    nanos: costOfCall(prices, request.pricedAs, parts, reservation.at) ?? null,
    basis: reported ? "reported" : billed ? "estimated" : "failed",
  };
}
