import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { HarnessName } from "@/lib/harness/harness";
import { asHarnessSpells } from "@/lib/protocol/mcp/names";
import { runsSuite } from "../../support/suites";
import { MODEL_APIS, type ModelCall } from "./model-apis";
import { runSealed, type Sandbox } from "./sandbox";
import { type Script, scriptedModel } from "./scripted-model";

export const HARNESSES_WANTED = runsSuite("harnesses");

export const PROMPT = "Follow the script.";
const DUMMY_KEY = "not-a-key";

interface Program {
  /** Headless, against the model at that address. */
  start(model: string, project: string): { command: string[]; env: Record<string, string> };
  /** Turns off the harness's own prompts, so that only a hook can refuse a call. */
  unprompted: string[];
  shell(command: string): ModelCall;
  mcp(server: string, tool: string, input: object): ModelCall;
}

const codexSettings = (...settings: string[]) => settings.flatMap((setting) => ["-c", setting]);

export const PROGRAMS: Record<HarnessName, Program> = {
  "claude-code": {
    start: (model) => ({
      command: ["claude", "-p", PROMPT, "--permission-mode", "manual"],
      env: {
        ANTHROPIC_BASE_URL: model,
        ANTHROPIC_API_KEY: DUMMY_KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      },
    }),
    unprompted: ["--allowedTools", "Bash,Read,Write,Edit,mcp__straza"],
    shell: (command) => ({ name: "Bash", input: { command } }),
    mcp: (server, tool, input) => ({ name: `mcp__${server}__${tool}`, input }),
  },
  codex: {
    start: (model) => ({
      command: [
        ...["codex", "exec", PROMPT, "--skip-git-repo-check"],
        ...codexSettings(
          `model_providers.scripted={name="scripted",base_url="${model}/v1",wire_api="responses",env_key="MODEL_KEY"}`,
          'model_provider="scripted"',
          "analytics.enabled=false",
        ),
      ],
      env: { MODEL_KEY: DUMMY_KEY },
    }),
    unprompted: [
      "--sandbox",
      "danger-full-access",
      ...codexSettings('mcp_servers.straza.default_tools_approval_mode="approve"'),
    ],
    shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
    mcp: (server, tool, input) => ({ namespace: `mcp__${server}`, name: asHarnessSpells(tool), input }),
  },
  gemini: {
    start(model, project) {
      const settings = {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
      };
      mkdirSync(join(project, ".gemini"), { recursive: true });
      writeFileSync(join(project, ".gemini/settings.json"), JSON.stringify(settings));
      return {
        command: ["gemini", "-p", PROMPT, "-m", "gemini-2.5-pro"],
        env: { GOOGLE_GEMINI_BASE_URL: model, GEMINI_API_KEY: DUMMY_KEY, GEMINI_CLI_TRUST_WORKSPACE: "true" },
      };
    },
    unprompted: ["--approval-mode", "yolo"],
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    mcp: (server, tool, input) => ({ name: `mcp_${server}_${tool}`, input }),
  },
};

interface Drive extends Sandbox {
  /** Instead of those that turn the harness's own prompts off. */
  flags?: string[];
}

/** Runs a real harness in `<home>/project` for one turn, with the script as its model. */
export async function drive(harness: HarnessName, { flags, ...sandbox }: Drive, script: Script) {
  const program = PROGRAMS[harness];
  const cwd = join(sandbox.home, "project");
  mkdirSync(cwd, { recursive: true });
  const model = await scriptedModel(MODEL_APIS[harness], script);
  const { command, env } = program.start(model.url, cwd);
  const result = await runSealed([...command, ...(flags ?? program.unprompted)], {
    ...sandbox,
    cwd,
    reach: [model.url, ...sandbox.reach],
    env: { ...env, ...sandbox.env },
  }).finally(model.close);

  const outcome = model.outcome();
  if (!outcome)
    throw new Error(
      `${harness} exited with ${result.code} before the script ended:\n${result.stderr}${result.stdout}`,
    );
  if (outcome.error) throw outcome.error;
  return result;
}
