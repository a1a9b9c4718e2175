import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { HarnessName } from "@/lib/harness/harness";
import { HARNESSES } from "@/lib/harness/payload";
import { askDaemon } from "@/lib/machine/daemon/socket";
import { launcherScript } from "@/lib/machine/launcher";
import { run, STRAZA, scratchHome, succeed } from "./commands";

export interface MachineOptions {
  harness?: HarnessName;
  /** Hooks go through the launcher to a daemon. Otherwise they are `straza hook`, with no daemon. */
  daemon?: boolean;
  env?: Record<string, string>;
}

/** A throw-away HOME that plays a harness by piping payloads into the built hook. It is not enrolled yet. */
export function scratchMachine({ harness = "claude-code", daemon = false, env: more }: MachineOptions = {}) {
  const home = scratchHome();
  const state = join(home.home, ".straza");
  const project = join(home.home, "project");
  const launcher = join(home.home, "launcher");
  const env = { ...home.env, ...(daemon ? {} : { STRAZA_DAEMON: "off" }), ...more };
  mkdirSync(project);
  const script = launcherScript({
    harness: HARNESSES[harness],
    node: process.execPath,
    bin: STRAZA,
    stateDirectory: state,
  });
  writeFileSync(launcher, script, { mode: 0o700 });
  const straza: typeof home.straza = (args, options) =>
    home.straza(args, { cwd: project, ...options, env: { ...env, ...options?.env } });

  /** Sends any text. `reason` is undefined when the call may go ahead. */
  async function pipe(input: string, ...launcherArgs: string[]) {
    const result = await (daemon
      ? run(launcher, launcherArgs, { input, env, cwd: project })
      : straza(["hook", "--harness", harness], { input }));
    const json = result.stdout ? JSON.parse(result.stdout) : undefined;
    const reason: string | undefined = result.code === 0 ? json?.reason : result.stderr.trimEnd();
    return { ...result, json, reason };
  }

  /** One session of the harness. Nothing is sent until a method is called. */
  function session(id: string = randomUUID()) {
    const payload = (event: string, fields: object) =>
      JSON.stringify({ session_id: id, cwd: project, hook_event_name: event, ...fields });
    const preTool = harness === "gemini" ? "BeforeTool" : "PreToolUse";
    const tool = (tool_name: string, tool_input: object, fields = {}) =>
      pipe(payload(preTool, { tool_name, tool_input, ...fields }));
    return {
      payload,
      tool,
      shell: (command: string) => tool(harness === "gemini" ? "run_shell_command" : "Bash", { command }),
      report: (event: string, fields = {}) => pipe(payload(event, fields), "report"),
      start: (source = "startup") => pipe(payload("SessionStart", { source }), "start"),
    };
  }

  /** Resolves once a daemon answers and is listening to the server. */
  async function connectedDaemon() {
    for (;;) {
      const status = await askDaemon(state, "status");
      if (status?.connected) return status;
      await sleep(25);
    }
  }

  return {
    ...home,
    env,
    state,
    project,
    launcher,
    straza,
    pipe,
    session,
    connectedDaemon,
    /** A session that has checked in. */
    async started() {
      const started = session();
      await succeed(started.start());
      if (daemon) await connectedDaemon();
      return started;
    },
    flush: () => succeed(straza(["flush"])),
    async remove() {
      await askDaemon(state, "stop");
      home.remove();
    },
  };
}

export type ScratchMachine = ReturnType<typeof scratchMachine>;

interface Enroller {
  url: string;
  admin: { tokens: { create(token: { user: string; kind: "enroll" }): Promise<{ secret: string }> } };
}

/** A machine enrolled for an existing user, with the built server or the in-process one. */
export async function enrolledMachine(server: Enroller, user: string, options?: MachineOptions) {
  const machine = scratchMachine(options);
  const { secret } = await server.admin.tokens.create({ user, kind: "enroll" });
  await succeed(machine.straza(["enroll", "--server", server.url, "--token", secret]));
  return machine;
}
