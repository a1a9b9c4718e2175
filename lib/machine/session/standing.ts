import {
  CLOCK_WENT_BACK,
  graceExhausted,
  NO_SESSION,
  renewalRefused,
  sessionRevoked,
} from "@/lib/answers/session";
import { Refusal } from "@/lib/base/errors";
import type { Policy } from "@/lib/policy/load";
import { readSessionToken, type SessionClaims } from "@/lib/protocol/session-token";
import { isOlder, type Snapshot } from "@/lib/protocol/snapshot";
import type { Machine } from "../machine";
import { wasRefused } from "../server";
import { lastSpooledAt } from "../spool/counter";
import { currentSnapshot, policyOf } from "./policy";
import { renew } from "./renewal";
import { amendSession, readSession, type SessionPlace, type SessionState } from "./state";

/** How far the machine's clock may lag the server's, or step back, without counting as gone backwards. */
const CLOCK_SLACK_MS = 60_000;
/** While the grace lasts, a server that hangs delays one call in this time, not each. */
const RETRY_MS = 15_000;

/** A session whose token is good, or within its grace. */
export interface Session extends SessionPlace {
  state: SessionState;
  claims: SessionClaims;
}

/** All that a decision needs. */
export interface Standing extends Session {
  snapshot: Snapshot;
  policy: Policy;
}

const deny = (sentence: string): Refusal => new Refusal("FORBIDDEN", sentence);

/** The daemon checks each token's signature once. */
const verified = new Map<string, SessionClaims | undefined>();

export function claimsOf({ key }: Machine, { token }: SessionState): SessionClaims | undefined {
  const entry = `${key} ${token}`;
  if (verified.size > 1000) verified.clear();
  if (!verified.has(entry)) verified.set(entry, key ? readSessionToken(token, key) : undefined);
  return verified.get(entry);
}

/** Gets a new token and stores it. It throws what the server said, or that it is out of reach. */
export async function renewSession(place: SessionPlace, state: SessionState): Promise<Session> {
  const { token, claims } = await renew(place.machine, state.id);
  const cleared = {
    announced: undefined,
    refused: undefined,
    clockWentBack: undefined,
    unreachableAt: undefined,
  };
  return { ...place, claims, state: await amendSession(place, state, { token, ...cleared }) };
}

/** The stored session, renewed if it is due. A refusal's message is for the agent. */
export async function liveSession(place: SessionPlace, renewNow = false): Promise<Session> {
  const state = readSession(place);
  if (!state) throw deny(NO_SESSION);
  if (state.revoked) throw deny(sessionRevoked(state.revoked));

  const claims = claimsOf(place.machine, state);
  const now = Date.now();
  const seenBefore = Math.max(claims?.issuedAt ?? 0, lastSpooledAt(place.machine));
  const clockWentBack = state.clockWentBack || now < seenBefore - CLOCK_SLACK_MS;
  const trusted = claims && !clockWentBack && !state.refused;
  const inGrace = trusted && now < claims.expiresAt + claims.graceSeconds * 1000;
  const resting = inGrace && now - (state.unreachableAt ?? 0) < RETRY_MS;
  if (trusted && !renewNow && (now < claims.expiresAt || resting)) return { ...place, state, claims };

  try {
    return await renewSession(place, state);
  } catch (error) {
    const refused = wasRefused(error) ? error.message : state.refused;
    await amendSession(place, state, { refused, clockWentBack, unreachableAt: now });
    if (refused) throw deny(renewalRefused(refused));
    if (!claims) throw deny(NO_SESSION);
    if (clockWentBack) throw deny(CLOCK_WENT_BACK);
    if (!inGrace) throw deny(graceExhausted((now - claims.expiresAt) / 1000, claims.graceSeconds));
    return { ...place, state, claims };
  }
}

export async function withPolicy(session: Session): Promise<Standing> {
  const { claims, state } = session;
  const least =
    state.announced && isOlder(claims.snapshot, state.announced) ? state.announced : claims.snapshot;
  const snapshot = await currentSnapshot(session.machine, least);
  return { ...session, snapshot, policy: policyOf(snapshot, claims.localDefault) };
}
