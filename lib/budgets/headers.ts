import type { IncomingHttpHeaders } from "node:http";
import type { Api } from "./model-request";

/**
 * The headers that shape a call. All others stay here: credentials, cookies, whatever a proxy in front
 * of this server added, and those that choose which of the key's accounts pays.
 */
const FORWARDED =
  /^(accept|user-agent|anthropic-(version|beta)|openai-beta|idempotency-key|x-app|x-client-request-id|originator|session[-_]id|x-(stainless|claude-code|codex)-.*)$/;

/** The headers of an answer that a client acts on. */
const RETURNED =
  /^(content-type|(x-)?request-id|retry-after(-ms)?|x-should-retry|(anthropic|x)-ratelimit-.*|openai-(model|processing-ms|version)|x-codex-.*)$/;

export function upstreamHeaders(
  api: Api,
  sent: Headers,
  credential: string,
  key: string,
): Record<string, string> {
  const headers: Record<string, string> = {
    "content-type": "application/json",
    "accept-encoding": "identity",
  };
  for (const [name, value] of sent) {
    if (FORWARDED.test(name) && !value.includes(credential)) headers[name] = value;
  }
  if (api === "anthropic") headers["x-api-key"] = key;
  else headers.authorization = `Bearer ${key}`;
  return headers;
}

export function answerHeaders(
  received: IncomingHttpHeaders,
  hide: (text: string) => string,
): Record<string, string> {
  const headers: Record<string, string> = { "cache-control": "no-store", "x-accel-buffering": "no" };
  for (const [name, value] of Object.entries(received)) {
    if (RETURNED.test(name)) headers[name] = hide(String(value));
  }
  return headers;
}
