/** Each page's data through the API, on a large workspace beside a near-empty one. */
import { setImmediate as nextTurn } from "node:timers/promises";
import { document } from "@/e2e/support/documents";
import { allPages } from "@/lib/base/each-page";
import { newId } from "@/lib/base/id";
import { decisionEntry } from "@/lib/protocol/audit-entry";
import { updateTallies } from "@/lib/reports/tallies";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import { readStanding } from "@/lib/sessions/standing";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { alternate, type Suite, time } from "../measure";

const SMALL = { users: 2, records: 20, pending: 2 };
const LARGE = { users: 10_000, records: 1_000_000, pending: 1000 };
const SESSIONS_EACH = 5;
const MONTH_MS = 30 * 24 * 3_600_000;
const BATCH = 5000;

const POLICY = document("PolicySet", "gates", {
  rules: [
    {
      id: "deploys",
      tools: ["shell.exec"],
      command: { allowPatterns: ["deploy *"] },
      mode: "approve",
      approve: { approvers: ["role:admin"], timeoutSeconds: 86_400 },
    },
  ],
});

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

async function addUsers({ core }: TestServer, prefix: string, count: number) {
  const users = range(count).map((n) => ({
    name: `${prefix}-${n}`,
    type: "human",
    agencyMode: "interactive",
  }));
  const machines = users.map(({ name }) => ({
    id: newId(),
    user: name,
    name: `${name}-laptop`,
    platform: "linux",
    credentialDigest: newId(),
  }));
  const sessions = machines.flatMap(({ id: machine, user }) =>
    range(SESSIONS_EACH).map(() => ({
      id: newId(),
      user,
      machine,
      harness: "claude-code/2.1",
      attestation: "none",
    })),
  );
  const expiresAt = new Date(Date.now() + MONTH_MS);
  await core.db.user.createMany({ data: users });
  await core.db.userRole.createMany({
    data: users.map(({ name }, n) => ({ user: name, role: `team-${n % 50}` })),
  });
  await core.db.machine.createMany({ data: machines });
  await core.db.session.createMany({ data: sessions });
  await core.db.token.createMany({
    data: users.map(({ name }) => ({
      id: newId(),
      kind: "api",
      digest: newId(),
      user: name,
      createdBy: "admin",
      expiresAt,
    })),
  });
  return sessions;
}

async function fill(server: TestServer, prefix: string, size: typeof SMALL): Promise<void> {
  const { core, approvals } = server;
  const sessions = await addUsers(server, prefix, size.users);
  const first = Date.now() - MONTH_MS;
  function decided(n: number): Promise<void> {
    const { id: session, user, machine } = sessions[n % sessions.length];
    const rule = { setName: "guards", ruleId: `rule-${n % 199}` };
    const observed = n % 100 === 7 ? [{ rule, effect: "deny" } as const] : undefined;
    const entry = decisionEntry({
      subject: { user, roles: ["developer"] },
      event: {
        kind: "tool.pre",
        tool: "shell.exec",
        command: `npm test -- src/part-${n}.test.ts`,
        cwd: "/work",
      },
      decision:
        n % 20 === 0
          ? { effect: "deny", rule, reason: "Denied." }
          : { effect: "allow", gates: [], serverCheck: false, classify: false, observed },
      privacy: "masked",
    });
    return core.audit.record({
      ...entry,
      session,
      machine,
      source: "hook",
      at: first + Math.floor((n / size.records) * MONTH_MS),
    });
  }
  for (let done = 0; done < size.records; done += BATCH) {
    await Promise.all(range(Math.min(BATCH, size.records - done)).map((n) => decided(done + n)));
  }

  const { signal } = new AbortController();
  for (const n of range(size.pending)) {
    const event = { kind: "tool.pre", tool: "shell.exec", command: `deploy service-${n}` } as const;
    const agent = await readStanding(core.db, sessions[n * SESSIONS_EACH].id);
    await approvals.gate({
      id: newId(),
      agent,
      event,
      input: {},
      via: "hook",
      listsAwaitTool: false,
      signal,
    });
    await nextTurn();
  }
  await updateTallies(core);
  // PostgreSQL does this by itself within a minute.
  if (core.store.dialect === "postgresql") await core.db.$executeRaw`ANALYZE`;
}

/** The calls that each page makes when it opens. */
async function timePages({ admin: api }: TestServer, user: string): Promise<Record<string, number>> {
  const [{ id: session }] = (await api.sessions.list({ user })).items;
  const [{ ref }] = (await api.approvals.list({ user })).items;
  const pages: Record<string, () => Promise<unknown>[]> = {
    "Overview, 24 hours": () => [
      api.overview.get({ period: "day" }),
      api.overview.firstRun(),
      api.apps.list(),
    ],
    "Overview, 30 days": () => [
      api.overview.get({ period: "month" }),
      api.overview.firstRun(),
      api.apps.list(),
    ],
    Approvals: () => [api.approvals.list({ stage: "pending" }), api.approvals.list({ scope: "waiting" })],
    "One approval": () => [api.approvals.get({ ref }), api.approvals.call({ ref })],
    Sessions: () => [api.sessions.list({})],
    "One session": () => [api.sessions.get({ id: session }), api.audit.search({ session })],
    Audit: () => [api.audit.search({})],
    "Audit, denials of one rule": () => [api.audit.search({ effect: "deny", rule: "guards/rule-0" })],
    "Audit, first answer to a text search": () => [api.audit.search({ text: "never written" })],
    Users: () => [api.users.list({}), api.roles.list()],
    "Users, never enrolled": () => [api.users.list({ coverage: "never" }), api.roles.list()],
    "Users, by search": () => [api.users.list({ search: "9999" }), api.roles.list()],
    "One user": () => [api.users.get({ name: user }), api.sessions.list({ user })],
    "One role": () => [api.roles.list(), api.users.list({ role: "team-0" })],
    "Machines and tokens": () => [api.machines.list({}), api.tokens.list({})],
    "Policies and drafts": () => [api.documents.list({ kind: "PolicySet" }), api.drafts.list({})],
    "Servers, budgets and flows": () => [
      api.secrets.list(),
      api.budgets.list(),
      api.flows.list(),
      api.flows.executions({}),
    ],
    "Devices, knowledge and settings": () => [
      api.devices.list(),
      api.roles.knowledgePacks(),
      api.settings.get(),
    ],
  };
  const timed = Object.entries(pages).map(([name, calls]) => [name, () => time(() => Promise.all(calls()))]);
  return alternate(7, Object.fromEntries(timed));
}

const pages: Suite = async (report) => {
  for (const dialect of TEST_DIALECTS) {
    const server = await startTestServer({ dialect });
    await server.admin.documents.apply({ text: POLICY });
    await fill(server, "early", SMALL);
    const nearEmpty = await timePages(server, "early-0");
    await fill(server, "user", LARGE);
    for (const [name, value] of Object.entries(await timePages(server, "user-0"))) {
      const met = value <= Math.max(100, 3 * nearEmpty[name]);
      const beside = { name: "near-empty", value: nearEmpty[name] };
      report({
        name: `${name} (${dialect})`,
        value,
        unit: "ms",
        beside,
        note: met ? undefined : "over both 100 ms and 3 times",
      });
    }
    const searching = () =>
      allPages((cursor) => server.admin.audit.search({ text: "never written", cursor }));
    report({
      name: `Text search through every record (${dialect})`,
      value: (await time(searching)) / 1000,
      unit: "s",
    });
    await server.close();
  }
};

export default pages;
