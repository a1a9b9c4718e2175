export const MiB = 1024 * 1024;

/** Input past one of these is refused at once, and the refusal names the limit. */
export const LIMITS = {
  documentBytes: MiB,
  messageBytes: 16 * MiB,
  commandBytes: MiB,
  nestingDepth: 100,
  waitingCallsPerSession: 16,
  pendingRequestsPerUser: 100,
  streamsPerUser: 256,
  subscriptionsPerUser: 1000,
  subscribedUriLength: 8192,
  unfinishedTasksPerUser: 100,
  serversPerUserAndApp: 16,
  deciderReasonLength: 500,
  hookServerTimeoutMs: 2000,
} as const;
