import { Refusal } from "@/lib/base/errors";
import { isObject } from "@/lib/base/json";
import { actionsBy, file, just, optionalText, search, shell, type ToolTable, text } from "./fields";
import { guessedPaths, repairedPaths } from "./gemini-paths";
import type { Action, Harness, ToolCall } from "./harness";

/** The URLs are in prose. Gemini fetches each word that has `://` in it, with or without its closing punctuation. */
function fetches({ input }: ToolCall): Action[] {
  const words = `${optionalText(input, "url") ?? ""} ${optionalText(input, "prompt") ?? ""}`.split(/\s+/);
  const urls = words.flatMap((word) =>
    word.includes("://") ? (/https?:\/\/.*/i.exec(word)?.[0] ?? word) : [],
  );
  const spellings = new Set(urls.flatMap((url) => [url, url.replace(/[.,;:!?)\]>"']{1,5}$/, "")]));
  return spellings.size > 0
    ? [...spellings].map((url) => ({ tool: "net.fetch", url }))
    : [{ tool: "net.fetch" }];
}

function withRepairs(action: Action, { name, input, cwd }: ToolCall): Action[] {
  if (action.tool === "shell.exec" && action.cwd !== cwd) {
    return repairedPaths(action.cwd ?? cwd, cwd).map((directory) => ({ ...action, cwd: directory }));
  }
  if (!action.paths) return [action];
  const paths = action.paths.flatMap((path) => repairedPaths(path, cwd));
  const guesses = name === "replace" && input.old_string !== "";
  return [{ ...action, paths: guesses ? [...paths, ...guessedPaths(paths, cwd)] : paths }];
}

const TOOLS: ToolTable = {
  run_shell_command: shell("dir_path"),
  read_file: file("file.read", "file_path"),
  read_many_files: search("dir_path", "include"),
  write_file: file("file.write", "file_path"),
  replace: file("file.edit", "file_path"),
  list_directory: search("dir_path"),
  glob: search("dir_path", "pattern"),
  grep_search: search("dir_path", "include_pattern"),
  web_fetch: fetches,
  google_web_search: just("net.fetch"),
  invoke_agent: just("task.spawn"),
};

export const gemini: Harness = {
  name: "gemini",
  events: {
    SessionStart: "session.start",
    BeforeAgent: "prompt.submit",
    BeforeTool: "tool.pre",
    AfterTool: "tool.post",
    PreCompress: "compact.pre",
    AfterAgent: "stop",
    SessionEnd: "session.end",
  },
  defaultTimeoutSeconds: 60,
  contextLimit: 100_000,
  actions(call) {
    // `tool_name` may have been cut short.
    const { mcp_context: mcp } = call.payload;
    if (mcp === undefined && !call.name.startsWith("mcp_")) {
      return actionsBy(TOOLS, call).flatMap((action) => withRepairs(action, call));
    }
    if (!isObject(mcp)) throw new Refusal("BAD_REQUEST", "mcp_context is missing");
    return [
      { tool: "mcp.call", app: text(mcp, "server_name"), toolName: text(mcp, "tool_name"), cwd: call.cwd },
    ];
  },
  pass: { code: 0, stdout: {} },
  deny: (reason) => ({ code: 0, stdout: { decision: "deny", reason } }),
  // Gemini CLI reads only the inner one, and the protocol names the outer.
  greet: ({ context }) => ({
    code: 0,
    stdout: {
      additionalContext: context,
      hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: context },
    },
  }),
};
