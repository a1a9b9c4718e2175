import { HTTP_STATUS, type Refusal } from "@/lib/base/errors";
import type { Api } from "./model-request";

/** Why the proxy itself answers a model call. */
export interface Failure {
  status: number;
  message: string;
}

/** Not 429: many clients retry that whatever its headers say. */
export const OVER_BUDGET = 402;
export const BAD_GATEWAY = 502;

/** By status: Anthropic's `type`, and OpenAI's `type` and `code`. */
const NAMES: Record<number, [string, string, string]> = {
  400: ["invalid_request_error", "invalid_request_error", "invalid_request"],
  401: ["authentication_error", "invalid_request_error", "invalid_api_key"],
  402: ["billing_error", "insufficient_quota", "insufficient_quota"],
  403: ["permission_error", "invalid_request_error", "permission_denied"],
  404: ["not_found_error", "invalid_request_error", "not_found"],
  413: ["request_too_large", "invalid_request_error", "request_too_large"],
  429: ["rate_limit_error", "requests", "rate_limit_exceeded"],
};

export const failureOf = ({ code, message }: Refusal): Failure => ({ status: HTTP_STATUS[code], message });

function errorBody(api: Api, { status, message: cause }: Failure): object {
  const [anthropicType, type, code] = NAMES[status] ?? ["api_error", "server_error", "server_error"];
  const message = `Straza: ${cause}`;
  return api === "anthropic"
    ? { type: "error", error: { type: anthropicType, message } }
    : { error: { message, type, param: null, code } };
}

/** An error as the provider would write it. Both official SDKs obey `x-should-retry`. */
export function providerError(api: Api, failure: Failure): Response {
  const { status } = failure;
  const headers = { "x-should-retry": String(status === 429 || status >= 500) };
  return Response.json(errorBody(api, failure), { status, headers });
}

/** The same, for a stream that has already begun. A client of Responses tells events apart by `type`. */
export function errorEvent(api: Api, failure: Failure): string {
  return `event: error\ndata: ${JSON.stringify({ type: "error", ...errorBody(api, failure) })}\n\n`;
}
