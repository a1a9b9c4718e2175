import { realpathSync } from "node:fs";
import type { RequestOf } from "@/lib/protocol/machine-api";
import { unlessMissing } from "../files";
import type { Machine } from "../machine";
import { ask } from "../server";
import { flush } from "../spool/upload";
import { checkIn } from "./renewal";
import type { Session } from "./standing";
import {
  allSessions,
  readSession,
  removeSession,
  type SessionPlace,
  type SessionState,
  writeSession,
} from "./state";

/** Checks in and stores the session. If that fails, whatever session was stored there is gone too. */
export async function startSession(
  place: SessionPlace,
  request: RequestOf<"check-in"> & { workspace: string },
  notes: Omit<SessionState, "id" | "token"> = {},
): Promise<Session> {
  removeSession(place);
  // An allow needs a file's real path to match, so the project's root has to be real too.
  const workspace = unlessMissing(() => realpathSync(request.workspace)) ?? request.workspace;
  const { token, claims, packs } = await checkIn(place.machine, { ...request, workspace });
  const state = { ...notes, id: claims.session, token, packs };
  await writeSession(place, state);
  const { continues } = request;
  if (continues && continues !== state.id)
    await ask(place.machine, "end", { session: continues }).catch(() => {});
  return { ...place, state, claims };
}

/** The id of a session that `straza mcp` began for this harness process. It is no longer that command's to end. */
export function takeStandIn(machine: Machine, owner: string): string | undefined {
  const standIn = allSessions(machine).find(({ state }) => state.standsInFor === owner);
  if (standIn) removeSession(standIn);
  return standIn?.state.id;
}

/** Uploads what is spooled, since a job's machine may not outlive its session. Offline, the records stay. */
export async function endSession(place: SessionPlace): Promise<void> {
  const state = readSession(place);
  removeSession(place);
  const told = state && ask(place.machine, "end", { session: state.id });
  await Promise.allSettled([flush(place.machine, {}), told]);
}
