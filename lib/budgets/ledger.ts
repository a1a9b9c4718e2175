import { setTimeout as sleep } from "node:timers/promises";
import { Mutex } from "async-mutex";
import type { Core } from "@/lib/core/core";
import { reserveWithin } from "./balance";
import { type Charge, chargeInFull, type Reservation, tokensOf, writeCharges } from "./charges";
import type { Limit } from "./limits";

/** Calls that end this close together share a commit. Until then their reservations stand for them. */
const GATHER_MS = 20;
const BATCH_SIZE = 1000;
const RENEW_MS = 10_000;
/** A reservation that no replica has renewed for this long was lost with its server. */
const LOST_AFTER_MS = 60_000;

/** This replica's side of the accounts: the calls that it carries, from reservation to charge. */
export class Ledger {
  readonly #carried = new Set<string>();
  readonly #due: Charge[] = [];
  /** One admission at a time is what bounds the overshoot to one call for each replica. */
  readonly #admitting = new Mutex();
  readonly #writing = new Mutex();
  #gathering = false;
  #understated = false;

  constructor(private readonly core: Core) {
    core.jobs.every("reservations", RENEW_MS, () => this.upkeep());
  }

  /** After `true`, every replica sees the reservation, and the caller owes a `charge`. */
  async reserve(reservation: Reservation, limits: readonly Limit[]): Promise<boolean> {
    const store = async (): Promise<boolean> => {
      if (this.#understated && limits.length > 0) await this.flush();
      return reserveWithin(this.core, reservation, limits);
    };
    let stored = false;
    this.#carried.add(reservation.id);
    try {
      stored = await (limits.length > 0 ? this.#admitting.runExclusive(store) : store());
      return stored;
    } finally {
      if (!stored) this.#carried.delete(reservation.id);
    }
  }

  charge(charge: Charge, reservation: Reservation): void {
    this.#due.push(charge);
    // A reservation that fell short cannot stand for its call, so the next call must wait for the charge.
    this.#understated ||=
      (charge.nanos ?? 0) > (reservation.nanos ?? 0) || tokensOf(charge) > tokensOf(reservation);
    if (this.#gathering) return;
    this.#gathering = true;
    void this.core.jobs.run("charges", async () => {
      await sleep(GATHER_MS);
      this.#gathering = false;
      await this.flush();
    });
  }

  /** Commits the charges that are due. What fails stays due, and `upkeep` tries it again. */
  flush(): Promise<void> {
    const { audit, bus, store } = this.core;
    return this.#writing.runExclusive(async () => {
      while (this.#due.length > 0) {
        const batch = this.#due.slice(0, BATCH_SIZE);
        await audit.transaction((tx, note) => writeCharges(store.dialect, tx, note, batch));
        for (const { id } of this.#due.splice(0, batch.length)) this.#carried.delete(id);
        bus.publish("budget");
      }
      this.#understated = false;
    });
  }

  /** Waits until every call that this replica carries is charged, for that long at most. */
  async drain(milliseconds: number): Promise<void> {
    const until = performance.now() + milliseconds;
    while (this.#carried.size > 0 && performance.now() < until) await sleep(GATHER_MS);
  }

  /** Renews this replica's reservations, and charges those of calls that were lost, in full. */
  async upkeep(): Promise<void> {
    const { db, store } = this.core;
    await this.flush();
    const now = await store.now();
    const carried = new Set(this.#carried);
    if (carried.size > 0) {
      await db.modelReservation.updateMany({ where: { id: { in: [...carried] } }, data: { seenAt: now } });
    }
    // SQLite has one server, so there whatever it does not carry is lost.
    const lostBefore = new Date(now.getTime() - (store.dialect === "sqlite" ? 0 : LOST_AFTER_MS));
    const stale = await db.modelReservation.findMany({ where: { seenAt: { lt: lostBefore } } });
    for (const { seenAt: _, inputTokens, outputTokens, nanos, ...call } of stale) {
      if (this.#carried.has(call.id)) continue;
      const counts = { inputTokens: Number(inputTokens), outputTokens: Number(outputTokens) };
      this.#due.push(chargeInFull({ ...call, ...counts, nanos: nanos === null ? null : Number(nanos) }));
    }
    await this.flush();
  }
}
