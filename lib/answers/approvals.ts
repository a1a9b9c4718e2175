/** What an agent reads about a call that needs a person. */

/** What an answer depends on, besides the request itself. */
export interface Directions {
  publicUrl: string;
  /** The requester decides, and must sign. */
  signedByRequester: boolean;
  /** Policy allows `straza__approval_await`, and the endpoint lists it. */
  canAwait: boolean;
}

/** Who was told, by the way that the rules name them. */
export interface Notified {
  roles: readonly string[];
  approvers: readonly string[];
  sponsor?: string;
}

export interface Refused {
  ref: string;
  by: string;
  reason?: string | null;
}

const AWAIT = "the straza__approval_await tool";

function places({ publicUrl, signedByRequester }: Directions): string {
  const page = `${publicUrl}/self-service/`;
  return signedByRequester
    ? `their enrolled phone, or the self-service page under This browser (${page})`
    : `the self-service page (${page}), the console, or an enrolled phone`;
}

function whoWasTold({ roles, approvers, sponsor }: Notified): string {
  const told = [];
  if (roles.length > 0) told.push(`roles [${roles.join(" ")}]`);
  if (approvers.length > 0) told.push(`approvers [${approvers.join(" ")}]`);
  if (sponsor) told.push(`sponsor ${sponsor}`);
  return told.join(" and ");
}

/** The largest unit that fits exactly. One day reads as 24 hours. */
function inWords(seconds: number): string {
  const units = { day: seconds > 86_400 ? 86_400 : Number.POSITIVE_INFINITY, hour: 3600, minute: 60 };
  const [unit, size] = Object.entries(units).find(([, size]) => seconds % size === 0) ?? ["second", 1];
  return `${seconds / size} ${unit}${seconds === size ? "" : "s"}`;
}

/** An instant as answers and tools give it: in UTC, to the second. */
export const timestamp = (at: Date): string => at.toISOString().replace(/\.\d+Z$/, "Z");

const withReason = (sentence: string, { reason }: Refused): string =>
  reason ? `${sentence}. Reason: ${reason}` : sentence;

export function approvalRequested(ref: string, notified: Notified, directions: Directions): string {
  const next = directions.canAwait
    ? `Wait for the decision with ${AWAIT}, then retry`
    : "Retry this exact call after approval";
  return `Straza: approval requested (notified ${whoWasTold(notified)}); a person decides on ${places(directions)}. ${next} (ref ${ref})`;
}

export function confirmationNeeded(ref: string, directions: Directions): string {
  const next = directions.canAwait
    ? `wait for it with ${AWAIT}, then retry`
    : "retry this exact call after approval";
  return `Straza: this call needs the requester's confirmation, on ${places(directions)}; ${next} (ref ${ref})`;
}

export function approvalPending(ref: string, secondsLeft: number, directions: Directions): string {
  const next = directions.canAwait
    ? `Wait for the decision with ${AWAIT}, then retry the call.`
    : "Retry this exact call after approval.";
  return `Straza: approval pending (ref ${ref}), ${secondsLeft}s left in the decision window; a person decides on ${places(directions)}. ${next} An approval within the window lets the retry proceed.`;
}

export function ticketPending(ref: string, windowSeconds: number, directions: Directions): string {
  const next = directions.canAwait
    ? `Wait for the decision with ${AWAIT} (ref ${ref}), or retry this exact call after approval`
    : `Retry this exact call after approval (ref ${ref})`;
  return `Straza: approval ticket ${ref} is pending. A person decides within ${inWords(windowSeconds)}, on ${places(directions)}. ${next}; it fails if denied or expired.`;
}

export const approvalDenied = (refused: Refused): string =>
  withReason(`Straza: approval denied by ${refused.by} (ref ${refused.ref})`, refused);

export const ticketDenied = (refused: Refused, until: Date): string =>
  withReason(
    `Straza: ticket ${refused.ref} was denied by ${refused.by}; this call stays denied until ${timestamp(until)}`,
    refused,
  );

export const approvalExpired = (ref: string, windowSeconds: number): string =>
  `Straza: approval request expired after ${windowSeconds}s with no decision (ref ${ref})`;

export const approvalWithdrawn = (ref: string): string =>
  `Straza: approval request ${ref} was withdrawn, so this call did not run. Ask the user before you send it again.`;

export const approvalSpent = (ref: string): string =>
  `Straza: approval ${ref} allows one run of this call, and that run already happened or its time ran out, so this call did not run. Send the call again to ask for a new approval.`;

export const DATABASE_OUT_OF_REACH =
  "Straza: this call needs an approval, and the Straza server could not reach its database to check for one, so the call did not run. Denied (fail-closed). Retry the call in a moment, and if this keeps happening ask your Straza administrator to check the server's database connection.";

export const CALLER_GONE =
  "Straza: the caller went away before this call could run, so it did not run and no approval was used.";

export const standingLost = (refusal: string): string =>
  `Straza: this call did not run, because the session may no longer act. ${refusal}`;

export const tooManyWaiting = (limit: number): string =>
  `Straza: this session is at the limit of ${limit} calls waiting for a person, so this call did not run. Send it again when one of them has ended.`;

export const tooManyPending = (user: string, limit: number): string =>
  `Straza: ${user} is at the limit of ${limit} pending approval requests, so no new one was opened. Try again when some have been decided or have expired.`;

export const unroutable = (cause: string): string =>
  `Straza: approval cannot be routed: ${cause}. Denied (fail-closed)`;

export const noPersonBehind = (asker: string, user: string): string =>
  `${asker} names no approver, and ${user} has no sponsor and cannot confirm its own calls`;

export const requesterIsNoPerson = (asker: string, user: string): string =>
  `${asker} needs the requester's confirmation, and ${user} is not a person`;

export function tooFewDeciders(asker: string, needed: number, found: number, barred?: string): string {
  const cause =
    found === 0
      ? `nobody may decide for ${asker}`
      : `${asker} needs ${needed} people, and only ${found} may decide`;
  return barred ? `${cause} (${barred} made the request, and self-approval is off)` : cause;
}
