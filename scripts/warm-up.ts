import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "@/lib/base/package-root";
import { saveEnrolment } from "@/lib/machine/machine";
import { pretendServer } from "./pretend-server";

/** Every hook pays to load the bytecode of these, so they are the commonest calls and no more. */
const CALLS = [
  { tool_name: "Bash", tool_input: { command: `cd src && git log --oneline -5 "a b.ts" 2>&1 | head -n 5` } },
  { tool_name: "Bash", tool_input: { command: "straza uninstall codex" }, code: 2 },
  { tool_name: "Edit", tool_input: { file_path: "/project/a.ts" } },
];

interface Run {
  input?: string;
  env?: object;
  /** The exit code that it must end with. */
  code?: number;
}

/** Runs the short commands in a throw-away HOME. Each adds the bytecode that it came to need to what is saved. */
export async function saveBytecode(): Promise<void> {
  const home = mkdtempSync(join(tmpdir(), "countersign-build-"));
  const server = await pretendServer(join(home, "server"));

  async function run(bin: string, args: string[], { input, env, code = 0 }: Run = {}): Promise<void> {
    // So that it starts no uploader.
    writeFileSync(join(home, "helper-started"), "");
    const child = spawn(process.execPath, [packagePath("dist", bin), ...args], {
      env: {
        HOME: home,
        STRAZA_HOME: home,
        STRAZA_DAEMON: "off",
        STRAZA_SAVE_BYTECODE: "1",
        ...env,
      } as never,
      cwd: home,
      stdio: ["pipe", "ignore", code === 0 ? "inherit" : "ignore"],
    });
    child.stdin.end(input);
    const [ended] = await once(child, "exit");
    // A machine whose administrator pinned another server refuses this one. The commands work without bytecode.
    if (ended !== code)
      console.warn(`${bin} ${args.join(" ")} ended with ${ended}, and may start more slowly.`);
  }

  function hook(hook_event_name: string, { code, ...fields }: Run = {}): Promise<void> {
    const input = JSON.stringify({ session_id: "build", cwd: "/project", hook_event_name, ...fields });
    return run("straza.cjs", ["hook", "--harness", "claude-code"], { input, code });
  }

  try {
    await saveEnrolment(home, { server: server.url, credential: "none", key: server.key });
    await hook("SessionStart");
    for (const call of CALLS) await hook("PreToolUse", call);
    await run("straza.cjs", ["exec", "--", "/bin/sh", "-c", "true"]);
    await run("strazactl.cjs", ["approvals", "list"], {
      env: { STRAZA_SERVER: server.url, STRAZA_TOKEN: "none" },
    });
    await run("strazactl.cjs", ["policy", "validate", packagePath("examples/quickstart/policy.yaml")]);
  } finally {
    server.close();
    rmSync(home, { recursive: true });
  }
}
