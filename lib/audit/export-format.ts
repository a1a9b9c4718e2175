import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import { parseJson } from "@/lib/base/json";
import type { AuditRecord } from "@/lib/chain/link";
import { endorsedKeys } from "@/lib/protocol/signed";
import { heldCheckpoint, readCheckpoint, type SignedCheckpoint, signedCheckpointSchema } from "./checkpoint";
import { describingColumns } from "./columns";
import { type Verdict, Verifier } from "./verifier";

const column = z.string().nullable();

/** One line of an export. The first also carries the checkpoint that vouches for them all. */
const lineSchema = z.strictObject({
  id: z.string(),
  at: z.iso.datetime().transform((text) => new Date(text)),
  ...describingColumns,
  details: z.unknown().transform((value) => (value === null ? null : JSON.stringify(value))),
  chain: z.string(),
  seq: z.int(),
  salt: column,
  detailsDigest: z.string(),
  hash: z.string(),
  checkpoint: signedCheckpointSchema.optional(),
});

/** Details that were edited into something other than JSON are shown as text, and fail their digest. */
function detailsOf(text: string | null): unknown {
  try {
    return text === null ? null : (JSON.parse(text) ?? text);
  } catch {
    return text;
  }
}

/** The seal stays behind, as only a server can check it. */
export function exportedRecord(
  record: AuditRecord,
  checkpoint?: SignedCheckpoint,
): z.input<typeof lineSchema> {
  const line = {
    ...record,
    at: record.at.toISOString(),
    details: detailsOf(record.details),
    seal: undefined,
  };
  return checkpoint ? { ...line, checkpoint } : line;
}

function readLine(line: string): z.output<typeof lineSchema> | undefined {
  try {
    return lineSchema.parse(parseJson(line));
  } catch {
    return undefined;
  }
}

/** Verifies an export with nothing but the public key and, if one was kept, an earlier checkpoint. */
export async function verifyExport(
  lines: AsyncIterable<string>,
  publicKey: string,
  held?: SignedCheckpoint,
): Promise<Verdict> {
  let verifier: Verifier | undefined;
  let number = 0;
  for await (const line of lines) {
    number++;
    // Trimming also drops the byte order mark that an editor or PowerShell may have added.
    const text = line.trim();
    if (!text) continue;
    const record = readLine(text);
    if (!verifier) {
      const keys = endorsedKeys(publicKey, record?.checkpoint?.endorsements ?? []);
      const checkpoint = readCheckpoint(record?.checkpoint?.signed ?? "", keys);
      if (!checkpoint) break;
      verifier = new Verifier(checkpoint, held && heldCheckpoint(held, keys));
    }
    if (record) verifier.add(record);
    else verifier.report(`Line ${number} is not an audit record.`);
  }
  if (verifier) return verifier.finish();
  throw new Refusal(
    "BAD_REQUEST",
    "The export does not begin with a checkpoint that this key signed. Check the key, and that the file is the whole output of: strazactl audit export",
  );
}
