/**
 * Fills the data directory of a stopped server with a small company's week: `tsx sample-workspace.ts DIR`.
 * It runs in a process of its own, because the past can only be written from inside.
 */
import { directRoutes } from "@/app/direct-routes";
import { newId } from "@/lib/base/id";
import { packagePath } from "@/lib/base/package-root";
import { apiClient } from "@/lib/cli/api-client";
import { startLogin } from "@/lib/identity/logins";
import { decide } from "@/lib/policy/decide";
import { decisionEntry } from "@/lib/protocol/audit-entry";
import { updateTallies } from "@/lib/reports/tallies";
import { serve } from "@/lib/server/serve";
import { readStanding } from "@/lib/sessions/standing";
import { storeTurn } from "@/lib/sessions/transcript";
import { loadSettings } from "@/lib/settings/load";
import { document } from "./documents";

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
const shell = (id, side, patterns, more = {}) => ({
  id,
  tools: ["shell.exec"],
  command: { [side]: patterns },
  ...more,
});
const filesystem = packagePath("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

await admin.documents.apply({
  text: [
    document("App", "files", { command: process.execPath, args: [filesystem, packagePath("docs")] }),
    document("Role", "developer", { access: [{ app: "files", tools: ["read_*", "list_*"] }] }),
    document("Role", "release-approvers", { kind: "approver" }),
    document("KnowledgePack", "how-we-ship", {
      roles: ["developer"],
      content: "Open a pull request for every change.\nDeploy to staging first, and never on a Friday.",
    }),
    document("Budget", "daily", { scope: "agent", period: "day", limit: { usd: 25 } }),
    document("Flow", "release", { steps: [{ approval: { title: "Ship the release?" } }] }),
    document("PolicySet", "engineering", {
      match: { roles: ["developer"] },
      rules: [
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
      ],
    }),
    document("PolicySet", "network-trial", {
      enforcement: "observe",
      rules: [shell("no-curl", "denyPatterns", ["curl *"])],
    }),
  ].join(""),
});
await admin.drafts.create({
  text: document("Role", "developer", { access: [{ app: "files", tools: ["*"] }] }),
  note: "Let developers write notes",
});

await admin.users.change({ name: "admin", grant: ["release-approvers"] });
await admin.flows.start({ name: "release" });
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
await updateTallies(core);
await stop();
