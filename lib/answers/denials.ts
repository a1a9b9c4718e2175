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
