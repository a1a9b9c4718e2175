import { Mutex } from "async-mutex";
import { Refusal } from "@/lib/base/errors";
import { newId } from "@/lib/base/id";
import type { AuditedWork } from "@/lib/chain/log";
import type { Core } from "@/lib/core/core";
import { subjectOf } from "@/lib/identity/accounts";
import type { Config } from "@/lib/live/config";
import type { AnswerOf, Grant, RequestOf } from "@/lib/protocol/machine-api";
import { writeSessionToken } from "@/lib/protocol/session-token";
import { believable, refuseBelowMinimum } from "./attestation";
import { rememberAgent } from "./authenticate";
import { activeHost, type Host } from "./hosts";
import type { Presence } from "./presence";
import { type Agent, readStanding, sessionEnded } from "./standing";

const SESSION_COLUMNS = [
  "id",
  "user",
  "machine",
  "token",
  "harness",
  "attestation",
  "workspace",
  "startedAt",
  "lastSeenAt",
];

function grant(
  { settings }: Core,
  config: Config,
  { session, subject, workspace }: Agent,
): Grant & { expiresAt: number } {
  refuseBelowMinimum(settings.sessions, subject);
  const { privateKey, publicKey: key, endorsements } = config.signingKey;
  const issuedAt = Date.now();
  const claims = {
    session,
    subject,
    workspace,
    issuedAt,
    expiresAt: issuedAt + settings.sessions.tokenSeconds * 1000,
    graceSeconds: settings.sessions.offlineGraceSeconds,
    snapshot: { epoch: config.epoch, version: config.version },
    localDefault: settings.policy.localDefault,
    privacy: settings.privacy.arguments,
  };
  return { token: writeSessionToken(claims, privateKey), key, endorsements, expiresAt: claims.expiresAt };
}

export async function checkIn(
  core: Core,
  presence: Presence,
  credential: string,
  { harness, workspace, continues, ...claimed }: RequestOf<"check-in">,
): Promise<AnswerOf<"check-in">> {
  const state = await core.live.current();
  const { config } = state;
  const { user, machine, token, account } = await activeHost(core, credential);
  const attestation = believable(claimed.attestation, harness, machine !== null);
  const subject = subjectOf(account, { attestation, harness });
  const same = { machine, token, harness: harness ?? null, attestation, workspace: workspace ?? null };
  const open = { ...same, endedAt: null, revokedAt: null };
  const kept = continues && (await core.db.session.findFirst({ where: { id: continues, user, ...open } }));
  const session = kept ? kept.id : newId();
  const agent = { session, machine: machine ?? undefined, workspace, account, subject };
  const granted = grant(core, config, agent);

  const now = new Date();
  const row = [session, user, machine, token, harness ?? null, attestation, workspace ?? null, now, now];
  const details = { attestation, workspace };
  if (!kept)
    await core.audit.record(
      {
        kind: "session.started",
        user,
        session,
        machine: agent.machine,
        source: "straza",
        target: harness,
        details,
      },
      { table: "Session", columns: SESSION_COLUMNS, values: [row] },
    );
  presence.saw({ machine });
  rememberAgent(state, granted.token, { agent, expiresAt: granted.expiresAt });

  const packs = [...config.documents.KnowledgePack]
    .filter(([, { spec }]) => spec.roles.some((role) => account.roles.includes(role)))
    .map(([name, { spec }]) => ({ name, content: spec.content }));
  return { ...granted, packs };
}

export async function renew(core: Core, presence: Presence, host: Host, session: string): Promise<Grant> {
  const row = await core.db.session.findFirst({
    where: { id: session, machine: host.machine, token: host.token },
  });
  if (!row) throw new Refusal("UNAUTHORIZED", "This server does not know the session. Start a new one.");
  // The agent reads these words inside a sentence that says the rest.
  if (row.revokedAt) throw new Refusal("FORBIDDEN", row.revokedReason ?? "revoked");
  if (row.endedAt) throw new Refusal("FORBIDDEN", sessionEnded().message);
  const agent = await readStanding(core.db, session);
  presence.saw({ machine: host.machine, session });
  // The daemon may have heard of a new policy or key from another replica, ahead of this one.
  return grant(core, (await core.live.refresh()).config, agent);
}

/** Endings queue for one row anyway. Here they wait without holding a connection that calls need. */
const endings = new Mutex();

/** The session's token stops working on this replica by the time this returns. */
export async function endSession(core: Core, { user, machine, token }: Host, session: string): Promise<void> {
  const end: AuditedWork<void> = async (tx, note) => {
    // Raising the count locks its row, so the numbers are committed in order and no replica skips one.
    const { sessionsEnded: endNumber } = await tx.workspace.update({
      where: { id: 1 },
      data: { sessionsEnded: { increment: 1 } },
    });
    const where = { id: session, machine, token, endedAt: null };
    const { count } = await tx.session.updateMany({ where, data: { endedAt: new Date(), endNumber } });
    if (count > 0)
      note({ kind: "session.ended", user, session, machine: machine ?? undefined, source: "straza" });
  };
  await endings.runExclusive(() => core.audit.transaction(end));
  core.bus.publish("session");
  await core.live.refresh();
}
