import { spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { Refusal } from "@/lib/base/errors";
import type { Moment } from "@/lib/harness/harness";
import { HARNESSES } from "@/lib/harness/payload";
import { valueAt } from "@/lib/harness/settings/syntax";
import { strazaBin } from "../background";
import { type Target, wantedHooks } from "./target";

const PATIENCE_MS = 30_000;

/** Plays a harness against its installed hook. No command is run: the hook is only asked about it. */
export interface Rehearsal {
  /** Why the hook refuses the command, or undefined if it would run. Without a command, the call is malformed. */
  ask(command?: string): string | undefined;
}

function jsonIn(text: string): unknown {
  return text.startsWith("{") ? JSON.parse(text) : undefined;
}

/** Starts a session through the installed hook, and ends it after the work. */
export async function rehearse<T>(target: Target, work: (hook: Rehearsal) => T | Promise<T>): Promise<T> {
  const { events } = HARNESSES[target.harness];
  const session = { session_id: randomUUID(), cwd: process.cwd() };

  function send(moment: Moment, fields: object = {}): { refusal?: string; output: unknown } {
    const event = Object.keys(events).find((name) => events[name] === moment) ?? "";
    const command = String(wantedHooks(target)[event]?.hooks[0].command);
    const input = JSON.stringify({ ...session, hook_event_name: event, ...fields });
    const { status, stdout, stderr, error } = spawnSync(command, {
      shell: true,
      input,
      encoding: "utf8",
      timeout: PATIENCE_MS,
    });
    if (status !== 0 && status !== 2) {
      throw new Refusal(
        "CONFLICT",
        `The hook ${command} does not run (${stderr?.trim() || error?.message}). Check that it is executable, and its file system too.`,
      );
    }
    const output = jsonIn(stdout);
    const reason = status === 2 ? stderr.trim() : valueAt(output, ["reason"]);
    return { output, refusal: typeof reason === "string" ? reason : undefined };
  }

  const { output, refusal } = send("session.start");
  if (!valueAt(output, ["hookSpecificOutput", "additionalContext"])) {
    throw new Refusal(
      "FORBIDDEN",
      refusal ??
        `The hook gives no banner. To see why, run: ${process.execPath} ${strazaBin()} hook --harness ${target.harness}`,
    );
  }
  const tool_name = target.harness === "gemini" ? "run_shell_command" : "Bash";
  try {
    return await work({ ask: (command) => send("tool.pre", { tool_name, tool_input: { command } }).refusal });
  } finally {
    send("session.end");
  }
}

/** Starts the gateway as the harness does, and counts the tools on the first page of its list. */
export async function countGatewayTools({ harness }: Target): Promise<number> {
  const child = spawn(process.execPath, [strazaBin(), "mcp", "--harness", harness], { timeout: PATIENCE_MS });
  const send = (message: object): boolean =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let complaint = "";
  child.stdin.on("error", () => {});
  child.stderr.on("data", (chunk) => {
    complaint += chunk;
  });
  const clientInfo = { name: "straza doctor", version: "1" };
  send({
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo },
  });
  try {
    for await (const line of createInterface(child.stdout)) {
      const message = jsonIn(line);
      const [fault, tools] = [valueAt(message, ["error", "message"]), valueAt(message, ["result", "tools"])];
      if (fault) throw new Refusal("SERVICE_UNAVAILABLE", `The gateway answers: ${fault}`);
      if (Array.isArray(tools)) return tools.length;
      if (valueAt(message, ["id"]) !== 1) continue;
      send({ method: "notifications/initialized" });
      send({ id: 2, method: "tools/list" });
    }
    throw new Refusal(
      "SERVICE_UNAVAILABLE",
      `The gateway gave no list of tools (${complaint.trim()}). To see why, run straza mcp.`,
    );
  } finally {
    child.stdin.end();
  }
}
