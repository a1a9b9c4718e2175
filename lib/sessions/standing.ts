import { Refusal } from "@/lib/base/errors";
import { type Account, activeAccount, subjectOf } from "@/lib/identity/accounts";
import { refuseUnlessLive } from "@/lib/identity/tokens";
import type { Attestation, Subject } from "@/lib/policy/types";
import type { Tx } from "@/lib/store/types";

/** A session that may act, with its user as the database has them now. */
export interface Agent {
  session: string;
  machine?: string;
  workspace?: string;
  account: Account;
  subject: Subject;
}

export const machineDisabled = (): Refusal =>
  new Refusal("FORBIDDEN", "This machine is disabled. Ask an administrator to enable it.");

export const sessionEnded = (): Refusal =>
  new Refusal("UNAUTHORIZED", "The session has ended. Start a new one.");

/** Reads a session's standing from the database, and refuses if anything that it rests on is gone. */
export async function readStanding(tx: Tx, sessionId: string): Promise<Agent> {
  const session = await tx.session.findUnique({ where: { id: sessionId } });
  if (!session) throw new Refusal("UNAUTHORIZED", "This server does not know the session. Start a new one.");
  if (session.revokedAt) {
    throw new Refusal("FORBIDDEN", `The session was revoked: ${session.revokedReason}. Start a new one.`);
  }
  const account = await activeAccount(tx, session.user);
  if (session.token) refuseUnlessLive(await tx.token.findUniqueOrThrow({ where: { id: session.token } }));
  if (session.machine && (await tx.machine.findUniqueOrThrow({ where: { id: session.machine } })).revokedAt) {
    throw machineDisabled();
  }
  if (session.endedAt) throw sessionEnded();
  const subject = subjectOf(account, {
    attestation: session.attestation as Attestation,
    harness: session.harness ?? undefined,
  });
  return {
    session: session.id,
    machine: session.machine ?? undefined,
    workspace: session.workspace ?? undefined,
    account,
    subject,
  };
}
