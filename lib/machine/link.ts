import { newId } from "@/lib/base/id";
import { harnessNamed } from "@/lib/harness/payload";
import { harnessProcess, withVersion } from "./harness-process";
import { installedAttestation } from "./install/inspect";
import { findMachine, requireMachine } from "./machine";
import { endSession, startSession } from "./session/lifecycle";
import { liveSession, type Session } from "./session/standing";
import { allSessions, readSession, type SessionPlace } from "./session/state";

/** A session for a command that runs for a while, kept alive for as long as it is used. */
export interface Link {
  server: string;
  /** A token that is good now. `fresh` renews it first, as after a 401. A refusal's message is for the agent. */
  token(fresh?: boolean): Promise<string>;
  session(fresh?: boolean): Promise<Session>;
  /** Ends the session, unless it is a hook's. */
  close(): Promise<void>;
}

export interface LinkOptions {
  /** What the session's harness is reported as. */
  harness?: string;
  /** Act in the session that a hook checked in for the same harness process, whenever there is one. */
  share?: boolean;
}

/** A token is renewed this long before it expires, so that none expires on its way. */
const EARLY_MS = 5000;
const LOOK_AGAIN_MS = 500;

export async function linkToServer({ harness, share }: LinkOptions = {}): Promise<Link> {
  const own: SessionPlace = { machine: requireMachine(), key: newId() };
  const running = share ? harnessProcess() : undefined;
  let checkedIn: Promise<unknown> | undefined;
  let known: { session: Session; at: number } | undefined;

  const close = async (): Promise<void> => (readSession(own) ? endSession(own) : undefined);

  async function checkIn(): Promise<void> {
    const named = harnessNamed(harness);
    // A harness starts its MCP servers before its first hook, so only its settings can vouch for it yet.
    const request = named
      ? { harness: withVersion(named.name, running), attestation: installedAttestation(named.name) }
      : { harness, attestation: "none" as const };
    await startSession(own, { ...request, workspace: process.cwd() }, { standsInFor: named && running?.id });
  }

  async function place(again = true): Promise<SessionPlace> {
    // Another process may have moved the pin.
    own.machine = findMachine() ?? own.machine;
    const hooks = running ? allSessions(own.machine).filter(({ state }) => state.owner === running.id) : [];
    const newest = hooks.sort((a, b) => (a.state.id < b.state.id ? 1 : -1))[0];
    if (newest) {
      // A session that the hook did not take over would otherwise stay beside the hook's.
      checkedIn?.then(close).catch(() => {});
      checkedIn = undefined;
      return newest;
    }
    checkedIn ??= checkIn().catch((error) => {
      checkedIn = undefined;
      throw error;
    });
    const awaited = checkedIn;
    await awaited;
    if (!running || !again || readSession(own)) return own;
    // A hook has taken it over.
    if (checkedIn === awaited) checkedIn = undefined;
    return place(false);
  }

  async function session(fresh = false): Promise<Session> {
    const expiring = (session: Session): boolean => session.claims.expiresAt - Date.now() < EARLY_MS;
    if (known && !fresh && !expiring(known.session) && Date.now() - known.at < LOOK_AGAIN_MS)
      return known.session;
    const current = await liveSession(await place(), fresh);
    known = {
      session: !fresh && expiring(current) ? await liveSession(current, true) : current,
      at: Date.now(),
    };
    return known.session;
  }

  if (!share) await session();
  return {
    server: own.machine.server,
    session,
    token: async (fresh) => (await session(fresh)).state.token,
    close,
  };
}
