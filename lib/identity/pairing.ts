import { randomInt } from "node:crypto";
import { z } from "zod";
import { randomSecret, sha256 } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import type { Actor } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import { activeAccount } from "./accounts";
import { logIn } from "./logins";
import { holdActor, issueToken, tokenLabel } from "./tokens";

/** A command shows a code, a signed-in person confirms it in the browser, and the command gets a token. */
export const pairingRequest = z.object({
  purpose: z.enum(["enroll", "login", "confirmation"]),
  /** The command's own words for the machine or the act. Nothing vouches for them. */
  label: tokenLabel,
  limited: z.boolean().default(false),
});
export type PairingRequest = z.infer<typeof pairingRequest>;

const LIFETIME_MS = 10 * 60 * 1000;
const MOST_OPEN = 1000;
/** No vowels, so no words, and nothing that is easily misread. */
const ALPHABET = "BCDFGHJKLMNPQRSTVWXZ";

const gone = (): Refusal =>
  new Refusal("NOT_FOUND", "That code is unknown, used or expired. Run the command again.");
const open = (): { expiresAt: { gt: Date } } => ({ expiresAt: { gt: new Date() } });

export async function startPairing(
  core: Core,
  request: PairingRequest,
): Promise<{ code: string; secret: string; url: string }> {
  await core.db.pairing.deleteMany({ where: { NOT: open() } });
  // Anyone can ask for a code. Refusing past a limit would let one burst shut everybody out for minutes.
  const surplus = await core.db.pairing.findMany({
    where: { user: null },
    select: { code: true },
    orderBy: { expiresAt: "desc" },
    skip: MOST_OPEN - 1,
  });
  await core.db.pairing.deleteMany({ where: { code: { in: surplus.map(({ code }) => code) } } });
  const code = "XXXX-XXXX".replaceAll("X", () => ALPHABET.charAt(randomInt(ALPHABET.length)));
  const secret = randomSecret();
  const expiresAt = new Date(Date.now() + LIFETIME_MS);
  await core.db.pairing.create({ data: { ...request, code, secretDigest: sha256(secret), expiresAt } });
  return { code, secret, url: `${core.settings.server.publicUrl}/pair?code=${code}` };
}

export async function describePairing(core: Core, code: string): Promise<PairingRequest> {
  const pairing = await core.db.pairing.findFirst({ where: { code, user: null, ...open() } });
  if (!pairing) throw gone();
  return pairingRequest.parse(pairing);
}

/** A person confirms for themselves, or enrols a machine for an agent that they sponsor. */
export async function confirmPairing(
  core: Core,
  actor: Actor,
  code: string,
  user = actor.user,
): Promise<void> {
  const { purpose, label } = await describePairing(core, code);
  const account = await activeAccount(core.db, user);
  const sponsored = purpose === "enroll" && account.type !== "human" && account.sponsor === actor.user;
  if (user !== actor.user && !sponsored) {
    throw new Refusal(
      "FORBIDDEN",
      "Confirm as yourself, or enrol the machine for an agent that you sponsor.",
    );
  }
  await core.audit.transaction(async (tx, note) => {
    await holdActor(tx, actor);
    const { count } = await tx.pairing.updateMany({
      where: { code, user: null, ...open() },
      data: { user, confirmedBy: actor.user },
    });
    if (count === 0) throw gone();
    note({ ...actor, kind: "pairing.confirmed", target: user, details: { purpose, label } });
  });
}

/** The token once the code is confirmed, and nothing until then. It is handed out once. */
export async function collectPairing(core: Core, secret: string): Promise<string | undefined> {
  const pairing = await core.db.pairing.findFirst({ where: { secretDigest: sha256(secret), ...open() } });
  if (!pairing) throw gone();
  const { code, user, confirmedBy } = pairing;
  if (!user || !confirmedBy) return undefined;

  const { purpose: kind, label, limited } = pairingRequest.parse(pairing);
  const actor = { user: confirmedBy, source: "console" };
  // One transaction, so that a reset of the password finds either the code or its token.
  const token = await core.audit.transaction(async (tx, note) => {
    await holdActor(tx, actor);
    if ((await tx.pairing.deleteMany({ where: { code } })).count === 0) throw gone();
    return kind === "enroll"
      ? issueToken(tx, note, actor, { kind, user, label })
      : logIn(tx, note, { kind, user, label, limited });
  });
  return token.secret;
}
