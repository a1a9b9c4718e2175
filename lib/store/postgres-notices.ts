import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Mutex } from "async-mutex";
import { Client, type ClientConfig, type Pool } from "pg";
import type { Notices } from "./types";

const CHANNEL = "countersign";
const RECONNECT_MS = 500;
/** Advisory locks share one table with all others, and every query fails once that is full. */
const MOST_CLAIMS = 500;
/** How long a claim may take, its turn included. A mostly idle connection can be dropped without a word. */
const CLAIM_MS = 2000;
/** PostgreSQL may not hear of such a drop either, and by default would keep that connection's locks for two hours. */
const KEEP_ALIVE =
  "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3";

/** LISTEN and NOTIFY. Failures are silent here because every listener also checks the database. */
export function postgresNotices(config: ClientConfig, pool: Pool): Notices & { close(): Promise<void> } {
  let closed = false;
  let listener: Client | undefined;
  let listening: Client | undefined;
  let claims = 0;
  const turn = new Mutex();

  /** A lock on the listening connection ends with the replica, so none needs a lease. */
  async function claim(name: string): Promise<(() => void) | undefined> {
    const client = listening;
    if (!client || claims >= MOST_CLAIMS) return () => {};
    const run = (action: string): Promise<boolean> => {
      // That fails every claim in the queue, which leaves each to the replica's own count, and reconnects.
      const timer = setTimeout(() => client.connection.stream.destroy(), CLAIM_MS);
      return turn
        .runExclusive(() => client.query(`SELECT ${action}(hashtextextended($1, 0)) AS done`, [name]))
        .then(
          ({ rows }) => rows[0].done,
          () => true,
        )
        .finally(() => clearTimeout(timer));
    };
    claims++;
    if (await run("pg_try_advisory_lock")) return () => void run("pg_advisory_unlock").then(() => claims--);
    claims--;
    return undefined;
  }

  async function listenUntilClosed(onNotice: (text: string) => void, onGap: () => void): Promise<void> {
    while (!closed) {
      const client = new Client(config);
      listener = client;
      client.on("notification", ({ payload }) => payload && onNotice(payload)).on("error", () => {});
      try {
        await client.connect();
        await client.query(`${KEEP_ALIVE}; LISTEN ${CHANNEL}`);
        listening = client;
        onGap();
        await once(client, "end");
      } catch {
        await client.end();
      }
      listening = undefined;
      await sleep(RECONNECT_MS, undefined, { ref: false });
    }
  }

  return {
    send: (text) => void pool.query("SELECT pg_notify($1, $2)", [CHANNEL, text]).catch(() => {}),
    listen: (onNotice, onGap) => void listenUntilClosed(onNotice, onGap),
    claim,
    async close() {
      closed = true;
      await listener?.end();
    },
  };
}
