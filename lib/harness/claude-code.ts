import { isObject } from "@/lib/base/json";
import {
  actionsBy,
  file,
  just,
  mcpAction,
  optionalText,
  search,
  shell,
  type ToolTable,
  text,
} from "./fields";
import type { Harness } from "./harness";

const delegation = just("task.spawn");

const TOOLS: ToolTable = {
  Bash: shell(),
  // The line is read as a shell's, to find what is denied. It is another language, so that reading cannot allow it.
  PowerShell: (call) => [
    shell()(call),
    { tool: "shell.exec", argv: ["pwsh", "-Command", text(call.input, "command")] },
  ],
  Monitor(call) {
    const { ws, command } = call.input;
    if (!isObject(ws)) return shell()(call);
    return [{ tool: "net.fetch", url: text(ws, "url") }, ...(command === undefined ? [] : [shell()(call)])];
  },
  Read: file("file.read", "file_path"),
  Write: file("file.write", "file_path"),
  Edit: file("file.edit", "file_path"),
  MultiEdit: file("file.edit", "file_path"),
  NotebookEdit: file("file.edit", "notebook_path"),
  Glob: search("path", "pattern"),
  Grep: search("path", "glob"),
  EnterWorktree: ({ input }) => ({
    tool: "file.write",
    paths: [optionalText(input, "path") ?? `.claude/worktrees/${optionalText(input, "name") ?? ""}`],
  }),
  // It publishes a local file.
  Artifact: (call) => [
    { tool: "other" },
    ...(call.input.file_path ? [file("file.read", "file_path")(call)] : []),
  ],
  WebFetch: ({ input }) => ({ tool: "net.fetch", url: text(input, "url") }),
  WebSearch: just("net.fetch"),
  Agent: delegation,
  Task: delegation,
  Workflow: delegation,
  SendMessage: delegation,
  TaskStop: delegation,
  ListAgents: delegation,
  RemoteTrigger: delegation,
  CronCreate: delegation,
  CronDelete: delegation,
  CronList: delegation,
  ScheduleWakeup: delegation,
};

/** Codex has these too. */
export const COMMON_EVENTS: Harness["events"] = {
  SessionStart: "session.start",
  UserPromptSubmit: "prompt.submit",
  PreToolUse: "tool.pre",
  PermissionRequest: "permission.request",
  PostToolUse: "tool.post",
  SubagentStart: "subagent.start",
  SubagentStop: "subagent.stop",
  PreCompact: "compact.pre",
  Stop: "stop",
  SessionEnd: "session.end",
};

export const claudeCode: Harness = {
  name: "claude-code",
  events: { ...COMMON_EVENTS, PostToolUseFailure: "tool.post" },
  defaultTimeoutSeconds: 600,
  contextLimit: 9500,
  actions(call) {
    const { mcp_server: server } = call.payload;
    return (
      mcpAction(call, isObject(server) ? optionalText(server, "name") : undefined) ?? actionsBy(TOOLS, call)
    );
  },
  spells: (name) => name.replaceAll(".", "_"),
  // `permissionDecision: "allow"` would skip Claude Code's own permission check.
  pass: { code: 0 },
  deny(reason, kind) {
    const hookSpecificOutput =
      kind === "permission.request"
        ? { hookEventName: "PermissionRequest", decision: { behavior: "deny", message: reason } }
        : { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason };
    return { code: 2, stdout: { hookSpecificOutput }, stderr: reason };
  },
  greet: ({ context, forPerson }) => ({
    code: 0,
    stdout: {
      hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: context },
      systemMessage: forPerson,
    },
  }),
};
