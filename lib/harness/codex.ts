import { asHarnessSpells } from "@/lib/protocol/mcp/names";
import { COMMON_EVENTS, claudeCode } from "./claude-code";
import { actionsBy, file, just, mcpAction, type ToolTable, text } from "./fields";
import type { Harness } from "./harness";
import { patchActions } from "./patch";

const delegation = just("task.spawn");

const TOOLS: ToolTable = {
  // Codex does not report the directory that a command runs in.
  Bash: ({ input }) => ({ tool: "shell.exec", command: text(input, "command"), cwd: undefined }),
  apply_patch: ({ input }) => patchActions(text(input, "command")),
  view_image: file("file.read", "path"),
  web_search: just("net.fetch"),
  spawn_agent: delegation,
  send_input: delegation,
  send_message: delegation,
  followup_task: delegation,
  resume_agent: delegation,
  wait_agent: delegation,
  close_agent: delegation,
  interrupt_agent: delegation,
  list_agents: delegation,
};

/** Codex runs a built-in tool's namespace into its name, as in `collaborationspawn_agent`. */
const NAMESPACE = /^(collaboration|multi_agent_v1|clock)(?=[a-z])/;

export const codex: Harness = {
  ...claudeCode,
  name: "codex",
  events: COMMON_EVENTS,
  actions: (call) => mcpAction(call) ?? actionsBy(TOOLS, { ...call, name: call.name.replace(NAMESPACE, "") }),
  spells: asHarnessSpells,
  deny: (reason) => ({ code: 2, stderr: reason }),
};
