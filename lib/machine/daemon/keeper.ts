import { statSync } from "node:fs";
import type { SnapshotVersion } from "@/lib/protocol/snapshot";
import type { Machine } from "../machine";
import { wasRefused } from "../server";
import { claimsOf, renewSession, withPolicy } from "../session/standing";
import {
  allSessions,
  amendSession,
  readSession,
  removeSession,
  type SessionPlace,
  type SessionState,
  sessionFile,
} from "../session/state";

/** A session unused for this long is left to renew itself on its next call. */
export const IDLE_MS = 30 * 60_000;
/** A harness that was killed never says that its session ended. */
const FORGOTTEN_MS = 30 * 24 * 3600_000;

/** A call waits for a renewal, so one that fails is not tried again at once. */
const RETRY_MS = 3000;

function isDue(machine: Machine, state: SessionState, connected: boolean): boolean {
  const claims = claimsOf(machine, state);
  if (!claims || state.revoked) return false;
  if (!state.unreachableAt) return Date.now() > claims.expiresAt - (claims.expiresAt - claims.issuedAt) / 3;
  // The renewal that failed may have been the one to bring a revocation. Offline, a hook decides within
  // the grace, and should not be kept waiting by these attempts.
  return connected && !state.refused && Date.now() - state.unreachableAt > RETRY_MS;
}

/** Keeps the machine's sessions current: renewed before they expire, and at once when the server says so. */
export class Keeper {
  readonly #refreshing = new Map<string, Promise<void>>();
  readonly #usedAt = new Map<string, number>();

  /** A call waits for a renewal that is under way, which may be about to revoke it. */
  use(key: string): Promise<void> | undefined {
    this.#usedAt.set(key, Date.now());
    return this.#refreshing.get(key);
  }

  /** Something changed at the server. Any session that could still decide by itself has to ask again. */
  refreshAll(machine: Machine, announced: SnapshotVersion): void {
    for (const session of allSessions(machine)) {
      const claims = claimsOf(machine, session.state);
      if (claims && Date.now() < claims.expiresAt + claims.graceSeconds * 1000)
        this.#queue(session, announced);
    }
  }

  /** `connected` says that the daemon hears the server now. */
  renewDue(machine: Machine, connected: boolean): void {
    for (const session of allSessions(machine)) {
      const { key, state } = session;
      const usedAt = this.#usedAt.get(key) ?? statSync(sessionFile(session)).mtimeMs;
      this.#usedAt.set(key, usedAt);
      const idleMs = Date.now() - usedAt;
      if (idleMs > FORGOTTEN_MS) removeSession(session);
      if (idleMs < IDLE_MS && !this.#refreshing.has(key) && isDue(machine, state, connected))
        this.#queue(session);
    }
  }

  #queue(place: SessionPlace, announced?: SnapshotVersion): void {
    const refresh = (this.#refreshing.get(place.key) ?? Promise.resolve())
      .then(() => this.#refresh(place, announced))
      // The next call meets the same fault, and reports it.
      .catch(() => {})
      .finally(() => this.#refreshing.get(place.key) === refresh && this.#refreshing.delete(place.key));
    this.#refreshing.set(place.key, refresh);
  }

  async #refresh(place: SessionPlace, announced?: SnapshotVersion): Promise<void> {
    const state = readSession(place);
    if (!state || state.revoked) return;
    const renewed = await renewSession(place, state).catch(async (error) => {
      const unreachable = { unreachableAt: Date.now(), announced: announced ?? state.announced };
      await amendSession(place, state, wasRefused(error) ? { revoked: error.message } : unreachable);
    });
    if (renewed) await withPolicy(renewed);
  }
}
