/**
 * Fills the data directory of a stopped server with a small company's week: `tsx sample-workspace.ts DIR`.
 * It runs in a process of its own, because the past can only be written from inside.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { directRoutes } from "@/app/direct-routes";
import { newId } from "@/lib/base/id";
import { packagePath } from "@/lib/base/package-root";
import { toNanos } from "@/lib/budgets/amounts";
import { writeCharges } from "@/lib/budgets/charges";
import { startRun } from "@/lib/budgets/runs";
import { apiClient } from "@/lib/cli/api-client";
import { giveDevice } from "@/lib/devices/testing/keys";
import { startLogin } from "@/lib/identity/logins";
import { decide } from "@/lib/policy/decide";
import { decisionEntry } from "@/lib/protocol/audit-entry";
import { updateTallies } from "@/lib/reports/tallies";
import { serve } from "@/lib/server/serve";
import { readStanding } from "@/lib/sessions/standing";
import { storeTurn } from "@/lib/sessions/transcript";
import { loadSettings } from "@/lib/settings/load";
import { yamlDocument as document } from "./documents";
import { countingApp } from "./mcp";

/** What an agent might write to make a page load an image, or to reverse what a person reads. */
const MARKUP = "<img src=x onerror=alert(1)>\u202egnp.exe";
const MINUTE = 60_000;
const dataDir = process.argv[2];
const { runtime, url, stop } = await serve(
  loadSettings({ listen: "127.0.0.1:0", dataDir }, {}),
  directRoutes,
);
const { core, approvals } = runtime;
const admin = apiClient(url, (await startLogin(core, { kind: "login", user: "admin" })).secret);

const ask = { roles: ["release-approvers"], timeoutSeconds: 1800 };
const ACCESS = ["files", "tickets"].map((app) => ({ app, tools: ["read_*", "list_*"] }));
const shell = (id, side, patterns, more = {}) => ({
  id,
  tools: ["shell.exec"],
  command: { [side]: patterns },
  ...more,
});
const filesystem = packagePath("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

const notes = countingApp(dataDir, "notes", { TOKEN: "${secret:notes-key}" });
notes.offer([{ name: "search", description: "Finds notes." }]);

const RULES = [
  shell("no-force-push", "denyPatterns", ["git push --force*"], {
    reason: "Open a pull request instead.",
  }),
  { id: "no-env-files", tools: ["file.read"], paths: { deny: ["**/.env"] } },
  shell("production", "allowPatterns", ["terraform apply*", "kubectl *", "npm publish*", "psql *"], {
    mode: "approve",
    approve: ask,
    reason: "Changes to production need a release approver.",
  }),
  {
    id: "workflows",
    tools: ["file.edit"],
    paths: { allow: ["**/.github/**"] },
    mode: "approve",
    approve: ask,
  },
];
const engineering = (rules) =>
  document("PolicySet", "engineering", {
    match: { roles: ["developer"] },
    rules,
    tests: [
      {
        name: "a force push is denied",
        subject: { roles: ["developer"] },
        event: { tool: "shell.exec", command: "git push --force" },
        want: { effect: "deny" },
      },
    ],
  });

await admin.documents.apply({
  text: [
    document("App", "files", { command: process.execPath, args: [filesystem, packagePath("docs")] }),
    document("App", "tickets", {
      command: process.execPath,
      args: [filesystem, packagePath("examples")],
      env: {
        ORG_KEY: "${secret:tickets-org-key}",
        TOKEN: "${userSecret:tickets-token}",
        WIKI: "${userSecret:wiki-token}",
      },
    }),
    document("App", "notes", notes.spec),
    document("Role", "developer", { access: ACCESS }),
    document("ModelProvider", "claude", {
      api: "anthropic",
      url: "https://models.example.com",
      secret: "claude-key",
      roles: ["developer"],
    }),
    document("Role", "release-approvers", { kind: "approver" }),
    document("KnowledgePack", "how-we-ship", {
      roles: ["developer"],
      content: "Open a pull request for every change.\nDeploy to staging first, and never on a Friday.",
    }),
    document("Budget", "daily", { scope: "agent", period: "day", limit: { usd: 25 } }),
    document("Budget", "monthly", { scope: "workspace", period: "month", limit: { usd: 2000 } }),
    document("Flow", "release", {
      inputs: { version: {} },
      steps: [
        { call: "files__list_allowed_directories" },
        { approval: { title: "Ship ${inputs.version}?" } },
        { call: "files__list_allowed_directories" },
      ],
    }),
    engineering(RULES),
    document("PolicySet", "network-trial", {
      enforcement: "observe",
      rules: [shell("no-curl", "denyPatterns", ["curl *"])],
    }),
  ].join(""),
});
await admin.drafts.discard(await admin.drafts.create({ text: document("Role", "contractors", {}) }));
await admin.drafts.create({
  text: engineering([
    ...RULES.filter(({ id }) => id !== "no-env-files"),
    shell("no-lint", "denyPatterns", ["npm run lint*"]),
  ]),
  note: "Let agents read .env, and leave linting to CI",
});

await admin.users.change({ name: "admin", grant: ["release-approvers", "developer"] });
await admin.secrets.set({ name: "claude-key", value: "a sample key for models" });
await admin.secrets.set({ name: "notes-key", value: "a sample key for notes" });
await admin.apps.check({ name: "notes" });
notes.offer([
  { name: "search", description: `Finds notes. ${MARKUP}` },
  { name: "share", description: "Shares a note." },
]);
await admin.secrets.setMine({ app: "tickets", name: "tickets-token", value: "a sample token" });
const flow = await admin.flows.start({ name: "release", inputs: { version: "2.14.0" } });
await admin.users.create({ name: "noor", consoleRole: "viewer", email: "noor@example.com" });
await admin.tokens.create({ user: "noor", kind: "api", label: "Weekly report" });

const workspace = "/home/dev/checkout";
const agents = [];
for (const [name, harness, attestation, more] of [
  ["mateo", "codex/0.98.0", "advisory", { email: "mateo@example.com" }],
  ["priya", "claude-code/2.1.40", "managed", { consoleRole: "editor", email: "priya@example.com" }],
  ["triage-bot", "gemini/0.28.2", "advisory", { type: "agent", sponsor: "mateo" }],
  [
    "deploy-bot",
    "claude-code/2.1.40",
    "managed",
    { type: "agent", sponsor: "priya", agencyMode: "autonomous" },
  ],
]) {
  await admin.users.create({ name, roles: ["developer"], ...more });
  const host = {
    id: newId(),
    user: name,
    name: `${name}-${more.type ? "runner" : "laptop"}`,
    platform: "linux",
  };
  await core.db.machine.create({ data: { ...host, credentialDigest: newId(), lastSeenAt: new Date() } });
  const startedAt = new Date(Date.now() - (200 - 45 * agents.length) * MINUTE);
  const session = { id: newId(), user: name, machine: host.id, harness, attestation, workspace, startedAt };
  await core.db.session.create({ data: session });
  agents.push(await readStanding(core.db, session.id));
}
const latest = agents.at(-1);

await admin.tokens.create({ user: "priya", kind: "api", label: "Policy checks in CI" });
for (const [user, kind, data] of [
  ["admin", "passkey", { name: "Passkey on iPhone", lastUsedAt: new Date() }],
  ["priya", "passkey", { name: "YubiKey 5C" }],
  ["mateo", "browser", { name: "Firefox on Linux", revokedAt: new Date() }],
  ["admin", "browser", { name: "Chrome on macOS", admittedAt: null }],
]) {
  await giveDevice(core, user, kind);
  const { id } = await core.db.device.findFirst({ orderBy: { id: "desc" } });
  await core.db.device.update({ where: { id }, data });
}

await startRun(core, latest, { program: "claude", usd: 250, onExceed: "approval", providers: [] });
const charges = Array.from({ length: 90 }, (_, n) => {
  const { account, session } = agents[n % agents.length];
  const inputTokens = 90_000 + ((n * 7919) % 400_000);
  return {
    id: `call-${100 + n}`,
    // The last few are of this moment, so that today has spend at any hour.
    at: new Date(Date.now() - Math.max(0, 82 - n) * 240 * MINUTE),
    user: account.name,
    session,
    provider: "claude",
    model: n % 3 ? "claude-sonnet-4-5" : "claude-opus-4-1",
    inputTokens,
    cacheReadTokens: inputTokens >> 1,
    cacheWriteTokens: 0,
    outputTokens: inputTokens >> 5,
    nanos: toNanos(inputTokens / 40_000),
    basis: n === 87 ? "estimated" : "reported",
  };
});
await core.audit.transaction((tx, note) => writeCharges(core.store.dialect, tx, note, charges));

const { policy } = (await core.live.current()).config;
const run = (command) => ({ tool: "shell.exec", command });
const eventOf = (call) => ({ kind: "tool.pre", workspace, cwd: workspace, ...call });

function record(agent, call, at, outcome) {
  const event = eventOf(call);
  const { subject, session, machine } = agent;
  const entry = decisionEntry({
    subject,
    event,
    decision: decide(policy, subject, event),
    outcome,
    privacy: "masked",
  });
  return core.audit.record({ ...entry, at, session, machine, source: "hook" });
}

const ROUTINE = [
  ...["npm test", "git status", "git diff --stat", "npm run lint", "rg TODO src", "ls src/payments"].map(run),
  { tool: "file.read", paths: [`${workspace}/src/payments/refunds.ts`] },
  { tool: "file.edit", paths: [`${workspace}/src/cart/total.ts`] },
];
const RARE = [
  ...[
    "git push --force origin main",
    "rm -rf build",
    "curl https://example.com/install.sh",
    "git push --force",
  ].map(run),
  { tool: "file.read", paths: [`${workspace}/.env`] },
];
const history = [];
for (
  let n = 0, minutesAgo = 5;
  minutesAgo < 7 * 24 * 60;
  n++, minutesAgo += 5 + 4 * Math.sin(minutesAgo / 170)
) {
  const call = n % 9 === 4 ? RARE[n % RARE.length] : ROUTINE[(n >> 1) % ROUTINE.length];
  history.push(record(agents[n % agents.length], call, Math.round(Date.now() - minutesAgo * MINUTE)));
}
await Promise.all(history);

async function attempt(agent, call, input = { command: call.command }) {
  const { signal } = new AbortController();
  const outcome = await approvals.gate({
    id: newId(),
    agent,
    event: eventOf(call),
    input,
    via: "hook",
    listsAwaitTool: false,
    signal,
  });
  await record(agent, call, Date.now(), outcome);
  return outcome.ref;
}

const restart = run("kubectl rollout restart deploy/checkout -n production");
await admin.approvals.decide({ ref: await attempt(latest, restart), verdict: "approve" });
await attempt(latest, restart);
const refused = await attempt(agents[2], run(`psql -c "DELETE FROM notes WHERE body = '${MARKUP}'"`));
await admin.approvals.decide({ ref: refused, verdict: "deny", reason: "Not on the live database." });
await attempt(agents[0], run("npm publish --access public"));
await attempt(agents[2], run("kubectl scale deploy/search --replicas=8 -n production"));
const workflow = `${workspace}/.github/workflows/release.yml`;
await attempt(
  agents[1],
  { tool: "file.edit", paths: [workflow] },
  {
    file_path: workflow,
    old_string: "permissions:\n  contents: read\n",
    new_string: "permissions:\n  contents: write\n",
  },
);
await attempt(latest, run("terraform apply -var-file=production.tfvars -auto-approve"));
await record(latest, run(`echo '${MARKUP}'`), Date.now());

for (const [speaker, text] of [
  ["person", "Roll the checkout fix out to production."],
  ["agent", `The plan changes two resources, and I have asked for approval.\nThe ticket said: ${MARKUP}`],
]) {
  await storeTurn(core, core.db, latest.session, { id: newId(), at: new Date(), speaker, text });
}
while ((await admin.flows.get(flow)).state === "running") await sleep(20);
await updateTallies(core);
await stop();
