import { z } from "zod";
import { type Page, type pageInput, toPage } from "@/lib/base/page";
import type { Actor } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { Tx } from "@/lib/store/types";

export const turnSchema = z.object({
  id: z.string().describe("Begins with the time, so turns sort by it."),
  at: z.date(),
  speaker: z.enum(["person", "agent"]),
  text: z.string(),
});
export type Turn = z.infer<typeof turnSchema>;

const sealedFor = (session: string, id: string): string => `transcript ${session} ${id}`;

/** A turn that is sent again is stored once. */
export async function storeTurn(
  { vault }: Core,
  tx: Tx,
  session: string,
  { text, ...turn }: Turn,
): Promise<void> {
  const sealed = vault.seal(text, sealedFor(session, turn.id));
  await tx.transcriptTurn.upsert({
    where: { id: turn.id },
    create: { ...turn, session, sealed },
    update: {},
  });
}

/** The read is in the audit before any of the text is handed out. */
export async function readTranscript(
  core: Core,
  actor: Actor,
  session: string,
  { cursor, limit }: z.output<typeof pageInput>,
): Promise<Page<Turn>> {
  await core.audit.record({ ...actor, kind: "transcript.read", session, details: { cursor } });
  const rows = await core.db.transcriptTurn.findMany({
    where: { session, id: { gt: cursor } },
    orderBy: { id: "asc" },
    take: limit + 1,
  });
  const turns = rows.map((row) =>
    turnSchema.parse({ ...row, text: core.vault.open(row.sealed, sealedFor(session, row.id)) }),
  );
  return toPage(turns, limit, (turn) => turn.id);
}
