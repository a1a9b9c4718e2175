import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";

export const MESSAGES = [{ role: "user" as const, content: "A prompt that must not be stored." }];

/** The official clients, with their default retries, as one user would point them at the proxy. */
export function clientsFor(url: string, apiKey: string, options: { timeout?: number } = {}) {
  let requests = 0;
  const counting: typeof fetch = (...args) => {
    requests++;
    return fetch(...args);
  };
  const shared = { apiKey, fetch: counting, ...options };
  const anthropic = new Anthropic({ ...shared, authToken: null, baseURL: `${url}/llm/claude` });
  return {
    anthropic,
    openai: new OpenAI({ ...shared, baseURL: `${url}/llm/gpt/v1` }),
    requests: () => requests,
    /** A call that reserves a dollar. */
    flat: (signal?: AbortSignal) =>
      anthropic.messages.create({ model: "flat", max_tokens: 1000, messages: MESSAGES }, { signal }),
    post: (path: string, body: object | string, headers: Record<string, string> = {}) =>
      fetch(`${url}/llm/${path}`, {
        method: "POST",
        headers: { authorization: `Bearer ${apiKey}`, ...headers },
        body: typeof body === "string" ? body : JSON.stringify(body),
        redirect: "manual",
      }),
  };
}
