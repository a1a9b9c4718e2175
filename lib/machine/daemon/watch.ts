import { setTimeout as sleep } from "node:timers/promises";
import { HEARTBEAT_MS, type Notice } from "@/lib/protocol/machine-api";
import { keptCall } from "../kept-calls";
import type { Machine } from "../machine";
import { ask, listen } from "../server";
import type { Keeper } from "./keeper";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 5000;
/** Behind a load balancer, the answer may first reach replicas that did not ask. */
const SHOW_ATTEMPTS = 10;

async function show(machine: Machine, ref: string): Promise<void> {
  const event = keptCall(machine, ref);
  for (let attempt = 0; attempt < SHOW_ATTEMPTS; attempt++) {
    if (await ask(machine, "show", { ref, event }).catch(() => undefined)) return;
  }
}

/** Listens to the server for as long as the daemon runs. */
export class Watch {
  connected = false;

  constructor(
    private readonly machine: () => Machine,
    private readonly keeper: Keeper,
  ) {}

  async run(): Promise<never> {
    for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      await this.#listen().catch(() => {});
      if (this.connected) pause = FIRST_PAUSE_MS;
      this.connected = false;
      // Machines that lost the server together do not all come back together.
      await sleep(pause * (0.5 + Math.random()));
    }
  }

  async #listen(): Promise<void> {
    const hear = (notice: Notice): void => {
      this.connected = true;
      if ("changed" in notice) this.keeper.refreshAll(this.machine(), notice.changed);
      if ("show" in notice) show(this.machine(), notice.show).catch(() => {});
    };
    await listen(this.machine(), "watch", {}, hear, { firstMs: 10_000, silenceMs: 3 * HEARTBEAT_MS.watch });
  }
}
