import type { AuditedWork, Note } from "@/lib/chain/log";
import type { Prisma, Row, Tx } from "@/lib/store/types";
import type { Core } from "./core";

/** Who makes a change, and through what. Spread it into an audit entry. */
export interface Actor {
  user: string;
  source: string;
  /** The id of the token that they came with, if they called the API. */
  token?: string;
}

/** The server itself, as on a first start. No user can have this name. */
export const SYSTEM: Actor = { user: "(system)", source: "server" };

async function change<T>(
  core: Core,
  topic: "config" | "identity",
  raise: Prisma.WorkspaceUpdateInput,
  work: (tx: Tx, note: Note, workspace: Row.Workspace) => Promise<T>,
): Promise<T> {
  // Raising the version first locks its row, so such changes run one at a time across replicas.
  const result = await core.audit.transaction(async (tx, note) =>
    work(tx, note, await tx.workspace.update({ where: { id: 1 }, data: raise })),
  );
  core.bus.publish(topic);
  await core.live.refresh();
  return result;
}

/** Changes a user, token, machine or session. It holds on this replica by the time this returns. */
export function changeIdentity<T>(core: Core, work: AuditedWork<T>): Promise<T> {
  return change(core, "identity", { identityVersion: { increment: 1 } }, work);
}

/** Changes what is published, as the given new version. It is live on this replica when this returns. */
export function changeConfig<T>(
  core: Core,
  work: (tx: Tx, note: Note, version: number) => Promise<T>,
): Promise<T> {
  return change(core, "config", { configVersion: { increment: 1 } }, (tx, note, workspace) =>
    work(tx, note, workspace.configVersion),
  );
}
