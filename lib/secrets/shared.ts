import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import { type Actor, changeIdentity } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { Row } from "@/lib/store/types";
import { type Destination, serves, wantedSecrets } from "./destination";
import { placeOfSecret } from "./read";
import { SHORTEST_SECRET } from "./scrub";

export const secretValue = z
  .string()
  .min(
    SHORTEST_SECRET,
    `use at least ${SHORTEST_SECRET} characters, as a shorter secret cannot be kept out of results; a plain setting belongs in the document`,
  )
  .max(65_536, "use at most 65,536 characters")
  .regex(/^[^\0]*$/, "remove the NUL character");

export const holderSchema = z
  .string()
  .regex(/^(?:App|ModelProvider)\/[\w.-]+$/, "write it as App/<name> or ModelProvider/<name>");

/** A secret as one published document wants it, or as it lies unused. Its value is never shown. */
export const secretSchema = z.object({
  name: z.string(),
  state: z.enum(["ready", "missing", "withheld", "unused"]),
  wantedBy: z.string().nullable(),
  /** The command line or URL of the document that wants it. */
  target: z.string().nullable(),
  belongsTo: z.string().nullable(),
  updatedBy: z.string().nullable(),
  updatedAt: z.date().nullable(),
});
export type SecretStatus = z.infer<typeof secretSchema>;

export async function listSecrets(core: Core): Promise<SecretStatus[]> {
  const wanted = wantedSecrets((await core.live.current()).config);
  const rows = new Map((await core.db.secret.findMany()).map((row) => [row.name, row]));
  return [...new Set([...rows.keys(), ...wanted.keys()])].sort().flatMap((name): SecretStatus[] => {
    const row = rows.get(name);
    const known = {
      name,
      belongsTo: row?.holder ?? null,
      updatedBy: row?.updatedBy ?? null,
      updatedAt: row?.updatedAt ?? null,
    };
    const uses = wanted.get(name)?.map((destination): SecretStatus => {
      const state = serves(row, destination) ? "ready" : row ? "withheld" : "missing";
      return { ...known, state, wantedBy: destination.holder, target: destination.target };
    });
    return uses ?? [{ ...known, state: "unused", wantedBy: null, target: null }];
  });
}

export interface SecretChange {
  name: string;
  /** Absent when only the destination changes. */
  value?: string;
  holder?: string;
}

function chooseHolder(
  { name, holder }: SecretChange,
  wanting: Destination[],
  old: Row.Secret | null,
): string | null {
  if (holder) return holder;
  // A new value stays where the old one was, even if another document has begun to ask for it.
  if (old?.holder) return old.holder;
  if (wanting.length <= 1) return wanting[0]?.holder ?? null;
  const holders = wanting.map((destination) => destination.holder).join(" and ");
  throw new Refusal(
    "CONFLICT",
    `${holders} each ask for "${name}", and a secret belongs to one. Name it with --to.`,
  );
}

const notSet = (name: string): Refusal =>
  new Refusal("NOT_FOUND", `There is no secret "${name}". Set it with: strazactl secrets set ${name}`);

/**
 * Stores a value, gives the secret to a destination as that is now, or both. Returns its holder, and
 * whether that holder was waiting for it.
 */
export async function putSecret(
  core: Core,
  actor: Actor,
  change: SecretChange,
): Promise<{ holder: string | null; released: boolean }> {
  const { name, value } = change;
  const wanting = wantedSecrets((await core.live.refresh()).config).get(name) ?? [];
  const outcome = await changeIdentity(core, async (tx, note) => {
    const old = await tx.secret.findUnique({ where: { name } });
    const sealed = value === undefined ? old?.sealed : core.vault.seal(value, placeOfSecret(name));
    if (!sealed) throw notSet(name);
    const holder = chooseHolder(change, wanting, old);
    const destination = wanting.find((wanted) => wanted.holder === holder);
    if (value === undefined && !destination) {
      throw new Refusal(
        "CONFLICT",
        `${holder ?? "No document"} does not ask for "${name}". Publish one that does first.`,
      );
    }
    const data = {
      sealed,
      holder,
      destination: destination?.digest ?? null,
      updatedBy: actor.user,
      updatedAt: new Date(),
    };
    await tx.secret.upsert({ where: { name }, create: { name, ...data }, update: data });
    note({
      ...actor,
      kind: value === undefined ? "secret.bound" : "secret.set",
      target: name,
      details: { holder },
    });
    return { holder, released: !!destination && !serves(old, destination) };
  });
  core.bus.publish("secret");
  return outcome;
}

export async function removeSecret(core: Core, actor: Actor, name: string): Promise<void> {
  await changeIdentity(core, async (tx, note) => {
    if ((await tx.secret.deleteMany({ where: { name } })).count === 0) throw notSet(name);
    note({ ...actor, kind: "secret.removed", target: name });
  });
  core.bus.publish("secret");
}
