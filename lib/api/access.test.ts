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

/** `standing` is absent where the credential opens none of the console's operations. */
const CALLERS = {
  nobody: {},
  "an agent with its gateway token": { user: "bot", kind: "gateway" },
  "an agent with its agent token": { user: "bot", kind: "agent" },
  "an admin's gateway token": { user: "admin", kind: "gateway" },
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

const tokenFor = async ({ user, kind, limited }) =>
  user && (await mintToken(server.core.db, SYSTEM, { user, kind, limited })).secret;

/** Input that fits no schema gets as far as validation only if the guard before it lets the caller in. */
async function outcomeOf({ path }, token) {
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

/** These lists say what is intended, apart from what the contract declares. Adding to one is a decision. */
const words = (text) => text.trim().split(/\s+/).sort();
const OPEN = words("auth.login auth.methods auth.setup pairings.collect pairings.start");
const FOR_SESSIONS = words(`
  budgets.startRun budgets.renewRun budgets.endRun flows.ask flows.awaitAnswer flows.withdraw`);
const FOR_MEMBERS = words(`
  auth.me auth.limit auth.logout auth.changePassword pairings.describe pairings.confirm changes.watch
  approvals.list approvals.get approvals.call approvals.decide approvals.withdraw
  devices.list devices.mine devices.challenge devices.add devices.admit devices.revoke
  notifications.mine notifications.subscribe notifications.unsubscribe
  secrets.mine secrets.setMine secrets.removeMine
  flows.list flows.get flows.start flows.cancel flows.resolve`);
const FOR_EDITORS = words(`
  drafts.create drafts.revise drafts.rebase drafts.discard drafts.revert drafts.publish documents.apply`);
const DRAFTING = words("drafts.create drafts.revise drafts.rebase drafts.discard drafts.revert");
/** They are posted, and yet change nothing but the caller's own credential. */
const POSTED_READS = words(`
  auth.limit auth.logout chain.verify drafts.check policy.outline policy.simulate policy.replay`);

test("no operation is open wider than intended", () => {
  expect(named(({ access }) => !access?.least)).toEqual([...OPEN, ...FOR_SESSIONS].sort());
  expect(named(({ access }) => access.least === "member")).toEqual(FOR_MEMBERS);
  expect(named(({ access }) => access.least === "editor")).toEqual(FOR_EDITORS);
  expect(named(({ access }) => access.least === "viewer" && access.power !== "read")).toEqual([]);
  expect(named(({ access }) => access.power === "draft")).toEqual(DRAFTING);
  expect(named(({ access, method }) => access.power === "read" && method !== "GET")).toEqual(POSTED_READS);
});

function isEntitled({ kind, standing, acts }, { name, access }) {
  if (OPEN.includes(name)) return true;
  if (FOR_SESSIONS.includes(name)) return kind === "gateway";
  return LADDER.indexOf(standing) >= LADDER.indexOf(access.least) && (access.power !== "act" || acts);
}

test.each(Object.entries(CALLERS))(
  "%s reaches what is meant for them, and nothing else",
  async (_, caller) => {
    const expected = {};
    const actual = {};
    const shared = await tokenFor(caller);
    for (const operation of operations) {
      expected[operation.name] = isEntitled(caller, operation) ? "let in" : "refused";
      // Some of these end or limit the token that they are called with.
      const token = operation.name.startsWith("auth.") ? await tokenFor(caller) : shared;
      actual[operation.name] = await outcomeOf(operation, token);
    }
    expect(actual).toEqual(expected);
  },
);
