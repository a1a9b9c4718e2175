import { rmSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "@/lib/base/digest";
import type { HarnessName } from "@/lib/harness/harness";
import type { Pack } from "@/lib/protocol/machine-api";
import type { SnapshotVersion } from "@/lib/protocol/snapshot";
import { listIfThere, readIfThere, writePrivate } from "../files";
import type { Machine } from "../machine";

/** What a machine keeps of one session. Whatever a decision rests on is inside the signed token. */
export interface SessionState {
  id: string;
  token: string;
  harness?: HarnessName;
  /** The harness's process, by which `straza mcp` finds the session that it serves. */
  owner?: string;
  /** The harness's process, where `straza mcp` checked in before its hook did. The hook takes the session over. */
  standsInFor?: string;
  /** The harness's MCP server named `straza` is the entry that `install` wrote. */
  gatewayIsOurs?: boolean;
  /** Said again after the harness compacts its context. */
  packs?: Pack[];
  /** The daemon heard of this snapshot, and could not renew the token to match. */
  announced?: SnapshotVersion;
  /** Why the daemon dropped the session. It is final. */
  revoked?: string;
  /** Why the last renewal was refused. Going offline does not undo that. */
  refused?: string;
  clockWentBack?: boolean;
  /** When the server was last found out of reach. */
  unreachableAt?: number;
}

/** A session's file. `key` is safe in a path. */
export interface SessionPlace {
  machine: Machine;
  key: string;
}

export const sessionKey = (harness: string, harnessSession: string): string =>
  sha256(`${harness} ${harnessSession}`).slice(0, 32);

export const sessionFile = ({ machine, key }: SessionPlace): string =>
  `${machine.directory}/sessions/${key}.json`;

/** A damaged file is no session. */
export function readSession(place: SessionPlace): SessionState | undefined {
  try {
    const state: Partial<SessionState> = JSON.parse(readIfThere(sessionFile(place)) ?? "");
    return typeof state.id === "string" && typeof state.token === "string"
      ? (state as SessionState)
      : undefined;
  } catch {
    return undefined;
  }
}

export function writeSession(place: SessionPlace, state: SessionState): Promise<void> {
  return writePrivate(sessionFile(place), JSON.stringify(state));
}

/** Changes the stored session, unless it has ended or another has taken its place meanwhile. */
export async function amendSession(
  place: SessionPlace,
  state: SessionState,
  change: Partial<SessionState>,
): Promise<SessionState> {
  const stored = readSession(place);
  if (stored?.id !== state.id) return { ...state, ...change };
  const amended = { ...stored, ...change };
  await writeSession(place, amended);
  return amended;
}

export function removeSession(place: SessionPlace): void {
  rmSync(sessionFile(place), { force: true });
}

export function allSessions(machine: Machine): (SessionPlace & { state: SessionState })[] {
  return listIfThere(join(machine.directory, "sessions")).flatMap((name) => {
    const place = { machine, key: name.replace(/\.json$/, "") };
    const state = readSession(place);
    return state ? { ...place, state } : [];
  });
}
