import { EventEmitter, once } from "node:events";
import type { Core } from "@/lib/core/core";
import type { LiveState } from "@/lib/live/live";
import type { PolicyEvent } from "@/lib/policy/types";
import { HEARTBEAT_MS, type Notice } from "@/lib/protocol/machine-api";
import { lineStream } from "./line-stream";

const SHOW_TIMEOUT_MS = 3000;

const changed = ({ config }: LiveState): Notice => ({
  changed: { epoch: config.epoch, version: config.version },
});

/** The daemons that listen to this replica. */
export class Daemons {
  readonly #listening = new Map<(notice: Notice) => void, string>();
  readonly #shown = new EventEmitter().setMaxListeners(0);

  constructor(private readonly core: Core) {
    core.live.onChange((state) => this.#tellAll(changed(state)));
    core.jobs.every("daemon heartbeat", HEARTBEAT_MS.watch, async () => this.#tellAll({ alive: true }));
  }

  watch(machine: string): Response {
    return lineStream<Notice>(async (send, gone) => {
      const { stopping } = this.core.jobs;
      // Whatever changed before the stream opened was missed.
      send(changed(await this.core.live.current()));
      if (gone.aborted || stopping.aborted) return;
      this.#listening.set(send, machine);
      await once(gone, "abort", { signal: stopping }).catch(() => {});
      this.#listening.delete(send);
    });
  }

  /** Asks a machine for a call whose arguments it alone keeps. */
  async fetchCall(machine: string, ref: string): Promise<PolicyEvent | undefined> {
    const send = [...this.#listening].findLast(([, listener]) => listener === machine)?.[0];
    if (!send) return undefined;
    send({ show: ref });
    const signal = AbortSignal.timeout(SHOW_TIMEOUT_MS);
    const [call] = await once(this.#shown, `${machine} ${ref}`, { signal }).catch(() => []);
    return call;
  }

  /** Whether anybody on this replica was waiting for the call. */
  receiveCall(machine: string, ref: string, call?: PolicyEvent): boolean {
    return this.#shown.emit(`${machine} ${ref}`, call);
  }

  #tellAll(notice: Notice): void {
    for (const send of this.#listening.keys()) send(notice);
  }
}
