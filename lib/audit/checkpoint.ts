import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import { verifiedText } from "@/lib/protocol/signed";

const position = z.object({ seq: z.int(), hash: z.string() });
export type Position = z.infer<typeof position>;

/** Before a chain's first record. */
export const ORIGIN: Position = { seq: 0, hash: "" };

const checkpointSchema = z.object({
  at: z.iso.datetime(),
  /** Each chain's records run from just after `pruned` up to and including `head`. */
  chains: z.record(z.string(), z.object({ pruned: position, head: position })),
});

/** It names every chain there has ever been, so the latest one vouches for the whole audit. */
export type Checkpoint = z.infer<typeof checkpointSchema>;

export const signedCheckpointSchema = z.object({
  signed: z.string(),
  /** Lead from any earlier audit key to the one that signed. */
  endorsements: z.array(z.string()),
});
export type SignedCheckpoint = z.infer<typeof signedCheckpointSchema>;

/** The checkpoint, if one of these keys signed it. */
export function readCheckpoint(signed: string, publicKeys: readonly string[]): Checkpoint | undefined {
  const text = publicKeys.map((key) => verifiedText("checkpoint", signed, key)).find(Boolean);
  return text === undefined ? undefined : checkpointSchema.parse(JSON.parse(text));
}

/** A checkpoint that a verifier kept from an earlier day. */
export function heldCheckpoint({ signed }: SignedCheckpoint, publicKeys: readonly string[]): Checkpoint {
  const checkpoint = readCheckpoint(signed, publicKeys);
  if (checkpoint) return checkpoint;
  throw new Refusal(
    "BAD_REQUEST",
    "Your checkpoint was not signed by this audit's key. Check that it is from this server, and use the key that you kept with it.",
  );
}
