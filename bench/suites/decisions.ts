import { preparsePolicySet, statefulIsAuthorized } from "@cedar-policy/cedar-wasm/nodejs";
import { parseDocuments } from "@/lib/documents/parse";
import { policySetsIn, policyUnder } from "@/lib/documents/table";
import { compilePolicy } from "@/lib/policy/compile";
import { decide } from "@/lib/policy/decide";
import { loadPolicy } from "@/lib/policy/load";
import type { Rule } from "@/lib/policy/policy-set";
import { starterPolicy } from "@/lib/policy/starter";
import { hostileLines } from "@/lib/policy/testing/hostile-lines";
import type { PolicyEvent } from "@/lib/policy/types";
import { alternate, median, percentile, type Suite, time } from "../measure";

const subject = { user: "kim", roles: ["dev"] };
const call = (event: Partial<PolicyEvent>): PolicyEvent => ({
  kind: "tool.pre",
  workspace: "/home/kim/shop",
  ...event,
});
const shell = (command: string): PolicyEvent => call({ tool: "shell.exec", command });

/** One kind of deny rule, the same in Cedar, and a call that rule `n` denies. Rule `n` exists for every third `n`. */
const KINDS: {
  name: string;
  rule(n: number): Partial<Rule>;
  cedar(n: number): string;
  event(n: number): PolicyEvent;
}[] = [
  {
    name: "command",
    rule: (n) => ({ tools: ["shell.exec"], command: { denyPatterns: [`tool${n} deploy*`] } }),
    cedar: (n) =>
      `action == Action::"shell.exec", resource) when { context.command like "tool${n} deploy*" }`,
    event: (n) => shell(`tool${n} deploy --env prod`),
  },
  {
    name: "MCP call",
    rule: (n) => ({ tools: ["mcp.call"], apps: ["crm"], toolNames: { deny: [`action_${n}`] } }),
    cedar: (n) => `action == Action::"mcp.call", resource == Tool::"crm__action_${n}")`,
    event: (n) => call({ tool: "mcp.call", app: "crm", toolName: `action_${n}`, granted: true }),
  },
  {
    name: "file write",
    rule: (n) => ({ tools: ["file.write"], paths: { deny: [`/srv/team${n}/**`] } }),
    cedar: (n) => `action == Action::"file.write", resource) when { context.path like "/srv/team${n}/*" }`,
    event: (n) => call({ tool: "file.write", paths: [`/srv/team${n}/notes/today.md`] }),
  },
];

const range = (count: number): number[] => Array.from({ length: count }, (_, n) => n);
const kindOf = (n: number) => KINDS[n % KINDS.length];

function bundleOf(count: number) {
  const rules = range(count).map((n) => ({ id: `rule-${n}`, ...kindOf(n).rule(n) }));
  return compilePolicy([{ metadata: { name: "bench" }, spec: { rules } }], { localDefault: "allow" });
}

type Denies = (event: PolicyEvent) => boolean;

function ours(count: number): Denies {
  const policy = loadPolicy(JSON.parse(JSON.stringify(bundleOf(count))));
  return (event) => decide(policy, subject, event).effect === "deny";
}

function cedar(count: number): Denies {
  const forbids = range(count).map((n) => `forbid (principal, ${kindOf(n).cedar(n)};`);
  preparsePolicySet("bench", {
    staticPolicies: [...forbids, "permit (principal, action, resource);"].join("\n"),
  });
  return ({ tool = "", command = "", paths = [], app, toolName }) => {
    const answer = statefulIsAuthorized({
      preparsedPolicySetId: "bench",
      principal: { type: "User", id: subject.user },
      action: { type: "Action", id: tool },
      resource: { type: "Tool", id: `${app}__${toolName}` },
      context: { command, path: paths[0] ?? "" },
      entities: [],
    });
    return answer.type === "success" && answer.response.decision === "deny";
  };
}

/** Microseconds a decision, over calls spread across all the rules. Every other call matches none. */
function meanOver(denies: Denies, kind: number, rules: number, calls: number): () => Promise<number> {
  const events = range(calls).map((at) => {
    const n = ((at * 7919) % Math.floor(rules / KINDS.length)) * KINDS.length + kind;
    return KINDS[kind].event(at % 2 === 0 ? n : n + 1);
  });
  const run = (): void => {
    for (const [at, event] of events.entries()) {
      if (denies(event) !== (at % 2 === 0)) throw new Error(`Wrong decision for ${JSON.stringify(event)}`);
    }
  };
  return async () => ((await time(run)) * 1000) / calls;
}

const SHORT_COMMANDS = [
  "git status",
  "npm test",
  "ls -la src",
  "cat package.json",
  "rm -rf build",
  "git diff --stat HEAD~1",
];
const LONG_LINE =
  'cd web && for f in src/*.ts; do grep -n "TODO" "$f" | head -3 >> todo.txt; done; git commit -am "note"';

function latencies(denies: Denies, events: readonly PolicyEvent[]): number[] {
  const samples = range(60_000).map((at) => {
    const start = performance.now();
    denies(events[at % events.length]);
    return (performance.now() - start) * 1000;
  });
  return samples.slice(20_000);
}

const suite: Suite = async (report) => {
  const [small, large, peer] = [ours(100), ours(10_000), cedar(10_000)];
  for (const [kind, { name }] of KINDS.entries()) {
    const means = await alternate(7, {
      small: meanOver(small, kind, 100, 10_000),
      large: meanOver(large, kind, 10_000, 10_000),
      peer: meanOver(peer, kind, 10_000, 4),
    });
    const figure = { name: `${name} among 10,000 rules`, value: means.large, unit: "µs" } as const;
    report({ ...figure, beside: { name: "cedar-wasm, preparsed", value: means.peer } });
    report({ ...figure, beside: { name: "among 100 rules", value: means.small } });
  }

  const starter = policyUnder(
    "standalone",
    policySetsIn(parseDocuments(starterPolicy({ dataDirectory: "/srv/data" }))),
  );
  const underStarter: Denies = (event) => decide(starter, subject, event).effect === "deny";
  for (const [name, denies, commands] of [
    ["short command among 10,000 rules", large, SHORT_COMMANDS],
    ["short command under the starter policy", underStarter, SHORT_COMMANDS],
    ["line of five commands under the starter policy", underStarter, [LONG_LINE]],
  ] as const) {
    const samples = latencies(denies, commands.map(shell));
    const note = `median ${percentile(samples, 0.5).toFixed(1)} µs`;
    report({ name: `${name}, p99`, value: percentile(samples, 0.99), unit: "µs", note });
  }

  const script = (count: number) =>
    shell(
      range(count)
        .map((n) => `cp src/${n}.ts out/${n}.ts`)
        .join("\n"),
    );
  const [short, long] = [script(100), script(1000)];
  const scripts = await alternate(5, {
    short: () => time(() => underStarter(short)),
    long: () => time(() => underStarter(long)),
  });
  report({
    name: "each command in a script of 1,000",
    value: scripts.long,
    unit: "µs",
    beside: { name: "in a script of 100", value: scripts.short * 10 },
  });

  const hostile = [];
  for (const [name, line] of Object.entries(hostileLines(1_000_000))) {
    const event = shell(line());
    hostile.push({ name, value: await time(() => underStarter(event)) });
  }
  const [slowest] = hostile.toSorted((a, b) => b.value - a.value);
  const note = `${slowest.name}; median ${median(hostile.map(({ value }) => value)).toFixed(0)} ms`;
  report({
    name: `slowest of ${hostile.length} hostile lines of up to 1 MB`,
    value: slowest.value,
    unit: "ms",
    note,
  });

  const snapshot = JSON.stringify(bundleOf(1000));
  const { load } = await alternate(20, {
    load: () => time(() => decide(loadPolicy(JSON.parse(snapshot)), subject, KINDS[0].event(0))),
  });
  report({ name: "parse a 1,000-rule bundle and decide once", value: load, unit: "ms" });
};

export default suite;
