import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, type ClientConfig, type Pool } from "pg";
import type { Notices } from "./types";

const CHANNEL = "countersign";
const RECONNECT_MS = 500;

/** LISTEN and NOTIFY. Failures are silent here because every listener also checks the database. */
export function postgresNotices(config: ClientConfig, pool: Pool): Notices & { close(): Promise<void> } {
  let closed = false;
  let listener: Client | undefined;

  async function listenUntilClosed(onNotice: (text: string) => void, onGap: () => void): Promise<void> {
    while (!closed) {
      const client = new Client(config);
      listener = client;
      client.on("notification", ({ payload }) => payload && onNotice(payload)).on("error", () => {});
      try {
        await client.connect();
        await client.query(`LISTEN ${CHANNEL}`);
        onGap();
        await once(client, "end");
      } catch {
        await client.end();
      }
      await sleep(RECONNECT_MS, undefined, { ref: false });
    }
  }

  return {
    send: (text) => void pool.query("SELECT pg_notify($1, $2)", [CHANNEL, text]).catch(() => {}),
    listen: (onNotice, onGap) => void listenUntilClosed(onNotice, onGap),
    async close() {
      closed = true;
      await listener?.end();
    },
  };
}
