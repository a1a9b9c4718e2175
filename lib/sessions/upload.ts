import { z } from "zod";
import { sha256 } from "@/lib/base/digest";
import { parseJson } from "@/lib/base/json";
import type { Note } from "@/lib/chain/log";
import type { Core } from "@/lib/core/core";
import { TOOLS } from "@/lib/policy/types";
import { EFFECTS } from "@/lib/protocol/audit-entry";
import type { AnswerOf, Upload } from "@/lib/protocol/machine-api";
import type { Tx } from "@/lib/store/types";
import type { Host } from "./hosts";
import { countMissing, EMPTY_LEDGER, entered, type Ledger } from "./ledger";
import { storeTurn } from "./transcript";

/** Only these fields are taken from a machine. Who it is, and what kind of record this is, the server says. */
const recordSchema = z.object({
  id: z.guid(),
  at: z.int().min(0),
  session: z.guid().optional(),
  decision: z
    .object({
      source: z.enum(["hook", "exec"]),
      tool: z.enum(TOOLS).optional(),
      target: z.string().optional(),
      effect: z.enum(EFFECTS),
      rule: z.string().optional(),
      ref: z.string().optional(),
      details: z.record(z.string(), z.unknown()),
    })
    .optional(),
  turn: z.object({ speaker: z.enum(["person", "agent"]), text: z.string() }).optional(),
});

type Received = z.output<typeof recordSchema> & { seq?: number };

/** A record that cannot be read is not dropped in silence: that it existed is recorded, once. */
function read({ seq, text }: Upload["records"][number], spool: string): Received {
  try {
    return { ...recordSchema.parse(parseJson(text)), seq };
  } catch {
    return { id: sha256(`${spool} ${seq} ${text}`).slice(0, 32), at: Date.now(), seq };
  }
}

/** Enters what has arrived from a machine's spool, and records it when numbers are left over. */
async function reckon(tx: Tx, note: Note, host: Host, upload: Upload): Promise<number> {
  if (!host.machine) return 0;
  const about = { user: host.user, machine: host.machine, source: "straza" };
  const machine = await tx.machine.findUniqueOrThrow({ where: { id: host.machine } });
  const known = machine.spool === upload.spool ? machine : { ledger: null, recordsMissing: 0 };
  if (machine.spool && machine.spool !== upload.spool) note({ ...about, kind: "spool.replaced" });

  const before: Ledger = known.ledger ? JSON.parse(known.ledger) : EMPTY_LEDGER;
  const numbers = upload.records.flatMap(({ seq }) => seq ?? []);
  const ledger = entered(before, numbers, upload.through);
  const recordsMissing = countMissing(ledger);
  if (recordsMissing > known.recordsMissing) {
    note({
      ...about,
      kind: "spool.gap",
      details: { missing: recordsMissing - known.recordsMissing, through: ledger.through },
    });
  }
  await tx.machine.update({
    where: { id: host.machine },
    data: { spool: upload.spool, ledger: JSON.stringify(ledger), recordsMissing },
  });
  return recordsMissing;
}

/** Stores each record once, however often and from however many processes it is sent. */
export function storeUpload(core: Core, host: Host, upload: Upload): Promise<AnswerOf<"upload">> {
  const records = upload.records.map((record) => read(record, upload.spool));
  const { user, machine, token } = host;
  return core.audit.transaction(async (tx, note) => {
    // Writing the host's own row first makes its uploads take turns, on any replica.
    if (machine) await tx.machine.update({ where: { id: machine }, data: { lastSeenAt: new Date() } });
    if (token) await tx.token.update({ where: { id: token }, data: { user } });

    const sessionIds = [...new Set(records.flatMap((record) => record.session ?? []))];
    const sessions = await tx.session.findMany({
      where: { id: { in: sessionIds }, machine, token },
      select: { id: true },
    });
    const own = new Set(sessions.map(({ id }) => id));
    const ids = records.map(({ id }) => id);
    const earlier = await tx.auditRecord.findMany({ where: { id: { in: ids } }, select: { id: true } });
    const stored = new Set(earlier.map(({ id }) => id));

    for (const { id, seq, decision, turn, ...record } of records) {
      // A hook that took over from a killed daemon spools the same record under a second number.
      if (stored.has(id)) continue;
      stored.add(id);
      const session = record.session && own.has(record.session) ? record.session : undefined;
      const at = Math.min(record.at, Date.now());
      const about = {
        id,
        at,
        user,
        session,
        machine: machine ?? undefined,
        source: "hook",
        details: { seq },
      };
      if (decision) {
        // In place, as spreading each record anew costs more than hashing it.
        decision.details.seq = seq;
        note(Object.assign(about, decision, { kind: "decision" }));
      } else if (turn && session) {
        await storeTurn(core, tx, session, { ...turn, id, at: new Date(at) });
        note({ ...about, kind: "transcript.recorded", target: turn.speaker });
      } else note({ ...about, kind: "spool.unreadable" });
    }
    return { missing: await reckon(tx, note, host, upload) };
  });
}
