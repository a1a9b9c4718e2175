import { randomSecret, sha256 } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import { newId } from "@/lib/base/id";
import type { Core } from "@/lib/core/core";
import { type Account, activeAccount } from "@/lib/identity/accounts";
import { findToken, spendToken } from "@/lib/identity/tokens";
import type { AnswerOf, RequestOf } from "@/lib/protocol/machine-api";
import type { Db } from "@/lib/store/types";
import { machineDisabled } from "./standing";
import { cachedByCredential } from "./standing-cache";

const CREDENTIAL_PREFIX = "cs_machine_";

/** Where sessions check in from: an enrolled machine, or a job with an agent token. One of the two is set. */
export interface Host {
  user: string;
  machine: string | null;
  token: string | null;
}

export async function enrol(
  core: Core,
  { token, ...described }: RequestOf<"enroll">,
): Promise<AnswerOf<"enroll">> {
  const { config } = await core.live.current();
  const credential = `${CREDENTIAL_PREFIX}${randomSecret()}`;
  const machine = newId();
  const user = await core.audit.transaction(async (tx, note) => {
    const { user, createdBy: enrolledBy } = await spendToken(tx, token, "enroll");
    await activeAccount(tx, user);
    await tx.machine.create({
      data: { ...described, id: machine, user, enrolledBy, credentialDigest: sha256(credential) },
    });
    note({
      kind: "machine.enrolled",
      user,
      machine,
      source: "straza",
      target: described.name,
      details: described,
    });
    return user;
  });
  core.bus.publish("session");
  return { machine, user, credential, key: config.signingKey.publicKey };
}

async function findHost(db: Db, credential: string): Promise<Host & { disabled: boolean }> {
  if (!credential.startsWith(CREDENTIAL_PREFIX)) {
    const digest = sha256(credential);
    const token =
      (await db.token.findFirst({ where: { digest, kind: "agent" } })) ??
      (await findToken(db, credential, ["agent"]));
    return { user: token.user, machine: null, token: token.id, disabled: false };
  }
  const machine = await db.machine.findUnique({ where: { credentialDigest: sha256(credential) } });
  if (machine)
    return { user: machine.user, machine: machine.id, token: null, disabled: machine.revokedAt !== null };
  throw new Refusal(
    "UNAUTHORIZED",
    "This server does not know this machine. Enrol it again with: straza enroll",
  );
}

/** Whose credential this is, whatever its standing: a revoked host may still upload what it recorded. */
export const identifyHost = cachedByCredential<Host>(({ db }, credential) => findHost(db, credential));

/** The host with its user, if it may start sessions now. */
export const activeHost = cachedByCredential<Host & { account: Account }>(async ({ db }, credential) => {
  const { disabled, ...host } = await findHost(db, credential);
  if (disabled) throw machineDisabled();
  if (host.token) await findToken(db, credential, ["agent"]);
  return { ...host, account: await activeAccount(db, host.user) };
});
