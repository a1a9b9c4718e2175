/** What an agent reads when its session starts, and when its hook cannot decide. */

interface Subject {
  user: string;
  roles: readonly string[];
  attestation?: string;
}

/** How the conversation is recorded, if it is. */
type Capture = "redact" | "verbatim" | undefined;

export interface Governance {
  subject: Subject;
  server: string;
  snapshot: string;
}

const rolesOf = ({ roles }: Subject): string => roles.join(", ") || "none";

export function banner({ subject, server, snapshot }: Governance, capture: Capture): string {
  const active = `Straza governance is active for this session. You are operating as "${subject.user}" (roles: ${rolesOf(subject)}) against ${server}; policy snapshot ${snapshot}, attestation ${subject.attestation}. Tool use is checked locally against signed policy and every decision is audited. A denied tool call always carries its reason: relay it to the user and do not retry or work around the denial.`;
  if (!capture) return active;
  const how = capture === "redact" ? "with secrets masked" : "word for word";
  return `${active} Recording is on: by policy, the prompts and responses of this session are recorded ${how} to the audit system.`;
}

export function lineForPerson({ subject, server, snapshot }: Governance, capture: Capture): string {
  const recording = capture ? ", conversation recorded" : "";
  return `🛡 Straza governance active: ${subject.user} (roles: ${rolesOf(subject)}) on ${server}, policy ${snapshot}, attestation ${subject.attestation}${recording}`;
}

export const packHeading = (name: string): string => `## Knowledge pack: ${name}`;

export const packsLeftOut = (names: readonly string[]): string =>
  `Straza: these knowledge packs did not fit in this harness's limit, and were left out: ${names.join(", ")}. Tell the user if you need them.`;

export const checkInFailed = (refusal: string): string => `Straza: checkin failed: ${refusal}`;

export const NO_SESSION = "Straza: no active Straza session. Restart the session so straza can check in";

/** A sentence of the server's, to go inside one of these. */
const clause = (sentence: string): string => sentence.replace(/\.$/, "");

export const sessionRevoked = (reason: string): string =>
  `Straza: session revoked (${clause(reason)}). Tool calls stay denied until a new session starts and checks in again. If only this session was revoked, that check-in starts a new session. If the device or user was disabled, the check-in is refused until an administrator re-enables it. Inform the user and stop.`;

/** Such as `1h2m3s`. */
function duration(seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours ? `${hours}h` : ""}${hours || minutes ? `${minutes}m` : ""}${whole % 60}s`;
}

export const graceExhausted = (ageSeconds: number, graceSeconds: number): string =>
  `Straza: session token expired ${duration(ageSeconds)} ago and the offline grace period (${duration(graceSeconds)}) is exhausted. Straza cannot verify current policy, so reconnect to the server and run straza doctor.`;

export const CLOCK_WENT_BACK =
  "Straza: this machine's clock went backwards, so the session token counts as expired, and the server is out of reach to renew it. Correct the clock, reconnect to the server and run straza doctor.";

export const renewalRefused = (refusal: string): string => `Straza: session renewal was refused: ${refusal}`;

export const policyOutOfDate = (cause: string): string =>
  `Straza: this session's policy is out of date: the server holds a newer policy that straza could not fetch. ${clause(cause)}. Tool calls stay denied until straza can fetch the current policy.`;

export const snapshotRefused = (cause: string): string =>
  `Straza: the policy snapshot on this machine is missing or fails its signature check, and straza could not fetch it again. ${clause(cause)}. Tool calls stay denied until straza can fetch the current policy.`;

export const UPGRADE_NEEDED =
  "Straza: the server's policy is in a format that this version of straza cannot read. Denied (fail-closed). Ask the user to install the same version as the server.";

export const UNREACHABLE_FOR_APPROVAL =
  "Straza: security layer unreachable for an approval-gated action. Denied (fail-closed)";

export const UNREACHABLE_FOR_CHECK =
  "Straza: security layer unreachable for a server-checked action. Denied (fail-closed)";

export const GATED_IN_PARTS =
  "Straza: parts of this call fall under different approval rules, and one request cannot cover them all. Split it, so that each file or URL has a call of its own.";

export const badPayload = (cause: string): string =>
  `Straza: the hook's payload cannot be read: ${clause(cause)}. Denied (fail-closed). If this keeps happening, ask the user to run straza doctor.`;

export const cannotAudit = (cause: string): string =>
  `Straza: this call could not be written to the audit spool (${cause}), so it did not run. Denied (fail-closed). Ask the user to free disk space, reconnect to the server and run straza flush.`;

export const hookFailed = (cause: string): string =>
  `Straza: the hook failed before it could decide (${clause(cause)}). Denied (fail-closed). Ask the user to run straza doctor.`;
