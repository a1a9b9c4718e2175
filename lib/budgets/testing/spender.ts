import { expect } from "vitest";
import { document } from "@/e2e/support/documents";
import type { ApiClient } from "@/lib/api/router";
import { clientsFor } from "./clients";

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
