/** What an MCP client reads from the gateway itself. */

export const unknownTool = (name: string): string => `unknown tool "${name}"`;
export const unknownPrompt = (name: string): string => `unknown prompt "${name}"`;
export const unknownResource = (uri: string): string => `unknown resource "${uri}"`;
export const unknownTask = (id: string): string => `unknown task "${id}"`;

export const unknownServer = (name: string): string =>
  `Straza: unknown MCP server "${name}", or no role of yours has access to it. Check the name, or ask an admin for access.`;

export const rateLimited = (server: string, rps: number): string =>
  `Straza: rate limit exceeded for the MCP server "${server}" (${rps} rps). Retry shortly`;

export const tooManyTasks = (limit: number): string =>
  `Straza: you have ${limit} unfinished tasks, which is the limit, so the call did not run. Wait for one or cancel it, then retry.`;

export const replicaSilent = (): string =>
  "Straza: the replica of the gateway that has the task stopped answering. Ask again in a moment.";

export const tooManyStreams = (limit: number): string =>
  `You have ${limit} streams open at the gateway, which is the limit. Close a client that you no longer use, then retry.`;

export const tooManySubscriptions = (limit: number): string =>
  `Straza: this would pass the limit of ${limit} subscriptions to one server's resources. Unsubscribe from some, then retry.`;

export const uriTooLong = (limit: number): string =>
  `Straza: a URI that is subscribed to may have at most ${limit} characters.`;

export const serverUnavailable = (server: string, cause: string): string =>
  `Straza: the MCP server "${server}" is unavailable, so the call did not run: ${cause}. Retry shortly, and if this keeps happening ask an admin to run: strazactl apps show ${server}`;

export const serverLacksSecret = (server: string, cause: string): string =>
  `Straza: the MCP server "${server}" cannot be used yet, so the call did not run: ${cause}`;

export const outcomeUnknown = (server: string, cause: string): string =>
  `Straza: the MCP server "${server}" did not finish the call: ${cause}. The call may have run, so it was not sent again. Check its effect before you retry.`;

export const couldNotAudit = (): string =>
  "Straza: the server could not reach its database to record this call, so the call did not run. Denied (fail-closed). Retry the call in a moment, and if this keeps happening ask your Straza administrator to check the server's database connection.";

export const changedWhileHeld = (server: string): string =>
  `Straza: the MCP server "${server}" or this tool changed while the call was held, so the call did not run. Send the call again to ask for a new approval.`;

export const callCancelled = (): string => "Straza: the call was cancelled before it ran.";

export const needsNewerClient = (): string =>
  "Straza: the MCP server asks for more input in the way of MCP 2026-07-28, which this client does not speak. Use a client that does.";

export const gatewayFailed = (): string =>
  "Straza: the gateway failed at this request, and its log says why. Denied (fail-closed). Retry in a moment.";

export const badMessage = (cause: string): string =>
  `Straza: the message was refused: ${cause}. Nothing ran. Correct it and send it again.`;

export const heldForApproval = (ref: string): string => `Waiting for a person to decide (ref ${ref})`;

export const gatewayUnreachable = (server: string, cause: string): string =>
  `Straza: the gateway at ${server} cannot be reached (${cause}). Denied (fail-closed). Run straza doctor, then retry.`;

export const gatewayBrokeOff = (): string =>
  "Straza: the connection to the gateway broke before it answered. The call may have run, so it was not sent again. Check its effect before you retry.";

export const serverInstructions = (server: string, instructions: string): string =>
  `The MCP server "${server}", whose tools are named ${server}__<tool> here, says:\n${instructions}`;

export const lookAlikeArgument = (key: string, declared: string): string =>
  `Straza: the argument "${key}" differs from "${declared}" only in letter case, so the server might take one for the other. The call did not run. Send "${declared}" alone.`;
