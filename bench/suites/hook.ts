import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, watch } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { STRAZA } from "@/e2e/support/commands";
import { document } from "@/e2e/support/documents";
import { enrolledMachine, type ScratchMachine } from "@/e2e/support/machine";
import { type Server, startServer } from "@/e2e/support/server";
import { quoteArgv } from "@/lib/policy/shell/quote";
import { installSidePackages } from "@/scripts/side-packages";
import { alternate, median, type Suite } from "../measure";

const ROUNDS = 200;

const SCRIPT = Array.from(
  { length: 200 },
  (_, n) => `cd pkg${n} && npm test -- --shard ${n} | tail -5; cd ..`,
);
const CALLS = [
  { name: "allowed command", tool: "Bash", input: { command: "git status --short && npm test | tail -20" } },
  { name: "denied command", tool: "Bash", input: { command: "git push --force origin main" }, denied: true },
  { name: "200-line script", tool: "Bash", input: { command: SCRIPT.join("\n") } },
  {
    name: "1 MiB file write",
    tool: "Write",
    input: { file_path: "data.txt", content: "line\n".repeat(170_000) },
  },
];

function policyOf(count: number): string {
  const rules = Array.from({ length: count }, (_, n) => ({
    id: `rule-${n}`,
    effect: "deny",
    ...(n % 2
      ? { tools: ["file.write"], paths: { deny: [`/srv/team-${n}/**`] } }
      : {
          tools: ["shell.exec"],
          command: { denyPatterns: [n ? `tool-${n} destroy *` : "git push --force*"] },
        }),
  }));
  return Array.from({ length: count / 1000 }, (_, n) =>
    document("PolicySet", `set-${n}`, { rules: rules.slice(n * 1000, n * 1000 + 1000) }),
  ).join("");
}

/** Spawn to exit, through `sh -c` as a harness does it. A wrong verdict stops the benchmark. */
function timed(machine: ScratchMachine, argv: string[], input: string, denied = false) {
  return async () => {
    // Lets the daemon's upload of the last call finish, as the model's turn would.
    await sleep(5);
    const start = performance.now();
    const { stdout, status } = spawnSync("sh", ["-c", quoteArgv(argv)], {
      input,
      env: machine.env,
      cwd: machine.project,
    });
    const elapsed = performance.now() - start;
    if ((status !== 0 || stdout.includes('"deny"')) !== denied)
      throw new Error(`${argv[0]} answered ${status} ${stdout}`);
    return elapsed;
  };
}

/** From asking the server to revoke a session until the daemon has stored that it is revoked. */
async function revocation(server: Server, machine: ScratchMachine): Promise<number> {
  await machine.started();
  const [{ id }] = (await server.admin.sessions.list({ limit: 1 })).items;
  const directory = join(machine.state, "sessions");
  const files = readdirSync(directory).map((name) => join(directory, name));
  const file = files.find((file) => file.endsWith(".json") && readFileSync(file, "utf8").includes(id))!;
  await sleep(300);
  const stored = new Promise<number>((resolve) => {
    const watcher = watch(directory, () => {
      if (!readFileSync(file, "utf8").includes('"revoked"')) return;
      resolve(performance.now());
      watcher.close();
    });
  });
  const start = performance.now();
  await server.admin.sessions.revoke({ id });
  return (await stored) - start;
}

const suite: Suite = async (report) => {
  const peer = [join(installSidePackages("bench/peers"), "cc-safety-net"), "hook", "--claude-code"];
  const server = await startServer();
  const [installed, bare] = await Promise.all(
    [true, false].map((daemon) => enrolledMachine(server, "admin", { daemon })),
  );
  try {
    for (const rules of [1000, 10_000]) {
      await server.apply(policyOf(rules));
      for (const machine of [installed, bare]) await machine.session("bench").start();
      await installed.connectedDaemon();
      for (const { name, tool, input, denied } of rules === 1000 ? CALLS : CALLS.slice(0, 1)) {
        const payloadFor = (machine: ScratchMachine) =>
          machine.session("bench").payload("PreToolUse", { tool_name: tool, tool_input: input });
        const ms = await alternate(name.endsWith("command") ? ROUNDS : ROUNDS / 10, {
          installed: timed(installed, [installed.launcher], payloadFor(installed), denied),
          peer: timed(bare, peer, payloadFor(bare), denied),
          bare: timed(
            bare,
            [process.execPath, STRAZA, "hook", "--harness", "claude-code"],
            payloadFor(bare),
            denied,
          ),
          node: timed(bare, [process.execPath, "-e", "0"], ""),
        });
        const what = `${name}, ${rules.toLocaleString("en")} rules`;
        report({
          name: `installed hook, ${what}`,
          value: ms.installed,
          unit: "ms",
          beside: { name: "cc-safety-net", value: ms.peer },
        });
        const note = `${(ms.bare / ms.node).toFixed(2)} times as long`;
        report({
          name: `without the daemon, ${what}`,
          value: ms.bare,
          unit: "ms",
          beside: { name: "node -e 0", value: ms.node },
          note,
        });
      }
    }
    const samples = [];
    for (let round = 0; round < 9; round++) samples.push(await revocation(server, installed));
    report({
      name: "a revocation reaches the daemon",
      value: median(samples),
      unit: "ms",
      note: `slowest ${Math.max(...samples).toFixed(0)} ms`,
    });
  } finally {
    await Promise.all([installed.remove(), bare.remove()]);
    await server.close();
  }
};

export default suite;
