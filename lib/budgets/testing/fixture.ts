import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { expect } from "vitest";
import { document } from "@/e2e/support/documents";
import type { ApiClient } from "@/lib/api/router";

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

let users = 0;

/** A new user with a gateway token, and if given, a budget of their own that bears their name. */
export async function newSpender(server: { admin: ApiClient; url: string }, budget?: object) {
  const { admin, url } = server;
  const user = `spender-${++users}`;
  await admin.users.create({ name: user, roles: ["models"] });
  const { secret: token } = await admin.tokens.create({ user, kind: "gateway" });
  if (budget)
    await admin.documents.apply({
      text: document("Budget", user, { scope: "agent", users: [user], ...budget }),
    });

  const requests = async () => (await admin.approvals.list({ stage: "pending", user })).items;
  return {
    user,
    token,
    ...clientsFor(url, token),
    /** The user's charges, the oldest first, once there are that many. */
    async charges(count: number) {
      await expect.poll(async () => (await admin.budgets.calls({ user })).items.length).toBe(count);
      return (await admin.budgets.calls({ user })).items.reverse();
    },
    standing: async () => (await admin.budgets.get({ name: user })).standings[0],
    pendingRequests: requests,
    async pendingRequest() {
      await expect.poll(async () => (await requests()).length).toBe(1);
      return (await requests())[0]!;
    },
  };
}
