/** What an agent reads from the three built-in approval tools. */

export const APPROVAL_TOOL_DESCRIPTIONS = {
  request:
    "Ask ahead of time for a ticket that lets one exact call run later. Describe the call as you will make it. A person decides; this tool never does.",
  status: "Read the state of an approval request by its reference. It changes nothing.",
  await:
    "Wait for a person to decide an approval request. A timeout is not a denial: call it again. Once the state is approved, retry the original call unchanged.",
} as const;

export const APPROVAL_FIELD_DESCRIPTIONS = {
  tool: "mcp.call for an MCP tool, or shell.exec for a command.",
  app: "The MCP server's name.",
  toolName: "The tool's own name, without the server's prefix.",
  args: "The exact arguments of the later call.",
  command: "The exact command line.",
  argv: "The command as separate words. It wins over command.",
  cwd: "The directory that the command will run in. Without it the ticket covers any directory.",
  reason: "Why you need this, for the person who decides.",
  ref: "The reference that an answer gave you.",
  maxWait: "How long to wait for a decision.",
} as const;

export const NO_APPROVAL_NEEDED =
  "Straza: no approval needed. The described call is already allowed by policy; just make the call";

export const GATED_BY_HOLD =
  "Straza: that action is gated by an interactive approval (a hold), not a ticket. A hold is decided in-line while the real call blocks. Make the real call and a person is prompted; approval_request opens day-scale tickets only";

export const wouldBeDenied = (reason: string): string =>
  `Straza: denied by policy. The described call would be denied (${reason}); an approval ticket cannot override a deny`;

export const CONCRETE_CALL_REQUIRED =
  "Straza: a concrete call is required. approval_request needs action.tool plus an app+tool_name, a command, or argv (free-text requests are rejected)";

export const ARGUMENTS_REQUIRED =
  "Straza: this rule's approval covers the exact call. approval_request needs action.args (the exact tool arguments the later real call will use); without them the approved ticket could never be consumed";

export const noSuchApproval = (ref: string): string => `Straza: no such approval ${ref}`;

export const badToolArgument = (name: string, fault: string): string =>
  `Straza: the argument ${name} is not valid (${fault}). Correct it and call the tool again.`;
