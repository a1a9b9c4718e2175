import type { Core } from "@/lib/core/core";

const WRITE_MS = 1000;
const IDS_AT_ONCE = 500;

/** When machines and sessions were last seen. No decision rests on it, so it is written once a second. */
export class Presence {
  readonly #machines = new Set<string>();
  readonly #sessions = new Set<string>();
  #changed = false;

  constructor(private readonly core: Core) {
    core.jobs.every("presence", WRITE_MS, () => this.#write());
  }

  saw({ machine, session }: { machine: string | null; session?: string }): void {
    if (machine) this.#machines.add(machine);
    if (session) this.#sessions.add(session);
    this.#changed = true;
  }

  async #write(): Promise<void> {
    if (!this.#changed) return;
    this.#changed = false;
    const { db, bus } = this.core;
    const data = { lastSeenAt: new Date() };
    for (const ids of drain(this.#machines))
      await db.machine.updateMany({ where: { id: { in: ids } }, data });
    for (const ids of drain(this.#sessions))
      await db.session.updateMany({ where: { id: { in: ids } }, data });
    bus.publish("session");
  }
}

function* drain(set: Set<string>): Generator<string[]> {
  const ids = [...set];
  set.clear();
  while (ids.length > 0) yield ids.splice(0, IDS_AT_ONCE);
}
