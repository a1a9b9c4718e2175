/** Harness tools that touch nothing outside the conversation: to-do lists, questions, plans and tool search. */
export const CONVERSATION_TOOLS: ReadonlySet<string> = new Set([
  // Claude Code
  "AskUserQuestion",
  "EnterPlanMode",
  "ExitPlanMode",
  "ReportFindings",
  "TaskCreate",
  "TaskGet",
  "TaskList",
  "TaskUpdate",
  "TodoRead",
  "TodoWrite",
  "ToolSearch",
  // Codex
  "curr_time",
  "list_agent_models",
  "request_user_input",
  "request_user_input_async",
  "send_message_to_user_async",
  "sleep",
  "tool_search",
  "update_plan",
  // Gemini CLI
  "ask_user",
  "enter_plan_mode",
  "exit_plan_mode",
  "update_topic",
  "write_todos",
]);
