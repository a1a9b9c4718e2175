/** What an agent reads when the proxy answers a model call itself. Each follows `Straza: `. */
export const modelAnswers = {
  noCredential: "send a gateway token as the API key, or start the agent with straza run.",
  runEnded: "this run has ended, and its key with it. Start the agent again with straza run.",
  noProvider:
    "no role of yours may use a model provider at this address. Check the base URL, or ask an admin for access.",
  notAModelCall: (paths: readonly string[]): string =>
    `only model calls are forwarded to this provider: POST ${paths.join(" and ")}.`,
  compressed: "a compressed request cannot be metered. Send it without Content-Encoding.",
  unreadable: (cause: string): string => `the request cannot be metered, as ${cause}. Send one JSON object.`,
  noModel: 'the request names no model. Send a JSON object with the model\'s name in "model".',
  background: "a background response reports no usage, so it cannot be metered. Send it without background.",
  unpriced: (model: string, provider: string): string =>
    `the model "${model}" has no known price, so it cannot run under a budget in money. Use another model, or ask an admin to add its price to the ModelProvider "${provider}".`,
  unmeteredTool: (tool: string): string =>
    `the provider does not report what its tool "${tool}" costs, so it cannot run under a budget in money. Send the call without that tool.`,
  unreachable: (provider: string, cause: string): string =>
    `the model provider "${provider}" did not finish its answer (${cause}). Retry shortly.`,
  redirected: (provider: string): string =>
    `the model provider "${provider}" answered with a redirect, which is not followed. Ask an admin to check its url.`,
  failed: "the server could not check this call's budgets, so the call did not run. Retry in a moment.",
  stopping: "the server is stopping, so this call did not run. Retry in a moment.",
  tooManyWaiting: (limit: number): string =>
    `${limit} model calls of this user are already waiting at a budget. Retry when they have ended.`,
  reserved: (limit: string): string =>
    `calls in flight have reserved what is left of ${limit}, so this call did not run. Retry when they have ended.`,

  usedUp: (limit: string, spent: string, allowed: string): string =>
    `${limit} is used up (${spent} of ${allowed})`,
  blocked: (usedUp: string, renewal?: string): string =>
    `${usedUp}${renewal ? ` until ${renewal}` : ""}. Tell the user and stop.`,
  pending: (usedUp: string, ref: string, page: string): string =>
    `${usedUp}, and a raise awaits approval (ref ${ref}). A person decides at ${page}; send the call again after that.`,
  denied: (usedUp: string, by: string, ref: string, reason?: string): string =>
    `${usedUp}, and a raise was denied by ${by} (ref ${ref})${reason ? `. Reason: ${reason}` : ""}`,
  expired: (usedUp: string, ref: string): string =>
    `${usedUp}, and the request to raise it ended with no decision (ref ${ref}). Tell the user and stop.`,
  unroutable: (usedUp: string, cause: string): string =>
    `${usedUp}, and a raise cannot be asked for: ${cause}`,
};
