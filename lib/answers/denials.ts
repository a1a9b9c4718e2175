/** Why policy refused a call. */

export const blockedByRule = (setName: string, ruleId: string): string =>
  `Straza: blocked by policy rule ${setName}/${ruleId}`;

export const noAccessToMcpTool = (server: string, tool: string): string =>
  `Straza: no role of yours has access to MCP tool ${server}/${tool}. Ask an admin to give a role you hold access to it, or to allow it by policy.`;

export const notPermittedByDefault = (tool: string): string =>
  `Straza: ${tool} is not permitted by default in this profile. Ask an admin for a policy rule that allows it.`;

export const classifierRefused = (reason: string): string => `Straza: classifier: ${reason}`;

export const nobodyToConfirm = (setName: string, ruleId: string): string =>
  `Straza: rule ${setName}/${ruleId} requires the requester's confirmation; an autonomous session has no human to confirm`;

export const requirementNotMet = (setName: string, ruleId: string, required: string): string =>
  `${blockedByRule(setName, ruleId)}: it requires ${required}, which this session lacks. Ask an admin how to meet it.`;

export const cedarFailed = (setName: string, ruleId: string, cause: string): string =>
  `${blockedByRule(setName, ruleId)}: its Cedar condition could not be evaluated (${cause}). Check the call's arguments, or ask an admin to fix the policy.`;

export const unreadableCommand = (cause: string): string =>
  `Straza: this command cannot be parsed, so policy cannot tell what it would run: ${cause}. Fix its syntax and try again.`;

export const pastLimit = (limit: string): string =>
  `Straza: this call is past the limit of ${limit}, so policy cannot judge it. Split it into smaller calls.`;

export const evaluationFailed = (cause: string): string =>
  `Straza: policy could not be evaluated for this call (${cause}). Denied (fail-closed). Tell your administrator.`;

/** What the classifier can find. */
export const SIGNALS = {
  download: "a download is run as code. Save it to a file and read it, then run it in a call of its own.",
  decoded: "decoded text is run as code. Write the command out in plain text.",
  computed: "the command is computed when the line runs. Write the command out.",
  inlineShell: (program: string): string =>
    `inline ${program} code reaches a shell. Run that command directly instead.`,
};
