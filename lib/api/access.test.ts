import { traverseContractProcedures } from "@orpc/server";
import { afterAll, beforeAll, expect, test } from "vitest";
import { apiClient } from "@/lib/cli/api-client";
import { SYSTEM } from "@/lib/core/change";
import { mintToken } from "@/lib/identity/tokens";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import { router } from "./router";

const operations = [];
traverseContractProcedures({ router, path: [] }, ({ contract, path }) => {
  const { meta, route } = contract["~orpc"];
  operations.push({ name: path.join("."), path, access: meta.access, method: route.method });
});
const named = (wanted) =>
  operations
    .filter(wanted)
    .map(({ name }) => name)
    .sort();

const LADDER = ["member", "viewer", "editor", "admin"];

/** `standing` is absent where the credential does not open the API at all. */
const CALLERS = {
  nobody: {},
  "an agent with its gateway token": { user: "bot", kind: "gateway" },
  "an agent with its agent token": { user: "bot", kind: "agent" },
  "an admin's agent with the admin's gateway token": { user: "admin", kind: "gateway" },
  "an agent with an api token": { user: "bot", kind: "api", standing: "member" },
  "an admin's api token": { user: "admin", kind: "api", standing: "admin" },
  "an admin's login on an enrolled machine": {
    user: "admin",
    kind: "login",
    limited: true,
    standing: "admin",
  },
  "a member": { user: "member", kind: "login", standing: "member", acts: true },
  "a viewer": { user: "viewer", kind: "login", standing: "viewer", acts: true },
  "an editor": { user: "editor", kind: "login", standing: "editor", acts: true },
  "an admin": { user: "admin", kind: "login", standing: "admin", acts: true },
};

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
  await server.addUser({ name: "member" });
  await server.addUser({ name: "viewer", consoleRole: "viewer" });
  await server.addUser({ name: "editor", consoleRole: "editor" });
  await server.admin.users.create({ name: "bot", type: "agent", sponsor: "admin" });
});
afterAll(() => server.close());

/** Input that fits no schema gets as far as validation only if the guard before it lets the caller in. */
async function outcomeOf({ path }, { user, kind, limited }) {
  // A token for each call, since some operations end or limit the one that they are called with.
  const token = user && (await mintToken(server.core.db, SYSTEM, { user, kind, limited })).secret;
  const call = path.reduce((client, key) => client[key], apiClient(server.url, token));
  const done = new AbortController();
  try {
    await call(Number.NaN, { signal: done.signal });
    return "let in";
  } catch (error) {
    if (error.status === 401 || error.status === 403) return "refused";
    return error.status < 500 ? "let in" : error.message;
  } finally {
    done.abort();
  }
}

test("every operation says who may call it", () => {
  expect(operations.length).toBeGreaterThan(30);
  expect(named(({ access }) => !access)).toEqual([]);
});

test("only signing in and pairing are open to anyone", () => {
  expect(named(({ access }) => access === "anyone")).toEqual([
    "auth.login",
    "auth.methods",
    "auth.setup",
    "pairings.collect",
    "pairings.start",
  ]);
});

test.each(Object.entries(CALLERS))(
  "%s reaches the operations meant for them, and no other",
  async (_, caller) => {
    const expected = {};
    const actual = {};
    for (const operation of operations.filter(({ access }) => access !== "anyone")) {
      const { least, power } = operation.access;
      const entitled =
        LADDER.indexOf(caller.standing) >= LADDER.indexOf(least) && (power !== "act" || caller.acts);
      expected[operation.name] = entitled ? "let in" : "refused";
      actual[operation.name] = await outcomeOf(operation, caller);
    }
    expect(actual).toEqual(expected);
  },
);
