import { z } from "zod";
import { type Page, pageInput, toPage } from "@/lib/base/page";
import type { Core } from "@/lib/core/core";
import { sessionRow } from "@/lib/sessions/revoke";
import type { Prisma, Row } from "@/lib/store/types";
import { filterText } from "./sql";

const state = z.enum(["open", "ended", "revoked"]);

export const listedSession = z.object({
  id: z.string(),
  state,
  user: z.string(),
  machine: z.string().nullable(),
  machineName: z.string().nullable(),
  harness: z.string().nullable(),
  attestation: z.string(),
  workspace: z.string().nullable(),
  startedAt: z.date(),
  lastSeenAt: z.date(),
  endedAt: z.date().nullable(),
  revokedAt: z.date().nullable(),
  revokedReason: z.string().nullable(),
});
export type ListedSession = z.infer<typeof listedSession>;

export const sessionDetail = listedSession.extend({
  turns: z.int().describe("How much of it was recorded."),
});

export const sessionQuery = pageInput.extend({
  user: filterText,
  search: filterText.describe("Part of a user's name."),
  machine: filterText,
  state: state.optional(),
});
export type SessionFilter = z.input<typeof sessionQuery>;

const IN_STATE: Record<ListedSession["state"], Prisma.SessionWhereInput> = {
  open: { revokedAt: null, endedAt: null },
  ended: { revokedAt: null, endedAt: { not: null } },
  revoked: { revokedAt: { not: null } },
};

async function describer(
  { db }: Core,
  sessions: Row.Session[],
): Promise<(session: Row.Session) => ListedSession> {
  const ids = sessions.flatMap(({ machine }) => machine ?? []);
  const machines = await db.machine.findMany({
    where: { id: { in: ids } },
    select: { id: true, name: true },
  });
  return (session) => ({
    ...session,
    state: session.revokedAt ? "revoked" : session.endedAt ? "ended" : "open",
    machineName: machines.find(({ id }) => id === session.machine)?.name ?? null,
  });
}

/** Newest first: an id begins with the time. */
export async function listSessions(
  core: Core,
  query: z.output<typeof sessionQuery>,
): Promise<Page<ListedSession>> {
  const { user, search, machine, state, cursor, limit } = query;
  const sessions = await core.db.session.findMany({
    where: {
      user: { equals: user, contains: search?.toLowerCase() },
      machine,
      id: { lt: cursor },
      ...(state && IN_STATE[state]),
    },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(sessions.map(await describer(core, sessions)), limit, ({ id }) => id);
}

export async function getSession(core: Core, id: string): Promise<z.infer<typeof sessionDetail>> {
  const session = await sessionRow(core.db, id);
  const describe = await describer(core, [session]);
  return { ...describe(session), turns: await core.db.transcriptTurn.count({ where: { session: id } }) };
}
