import { LRUCache } from "lru-cache";
import { canonicalJson } from "@/lib/base/json";
import { MiB } from "@/lib/base/limits";
import type { Core } from "@/lib/core/core";
import { type SeenCall, substanceOf } from "./fingerprint";
import { type ApprovalRequest, contextOf, placeOf } from "./record";
import { startRelay } from "./relay";
import { openRefs } from "./requests";
import { type ShownCall, showCall } from "./shown";

const MEMORY_BYTES = 256 * MiB;
const FORGET_MS = 5000;

/** Asks a machine's daemon for a call. Undefined when the daemon is not connected to this replica. */
export type MachineReader = (wanted: { ref: string; machine: string }) => Promise<SeenCall | undefined>;

/** Where the page finds a call's arguments: in the database, in a gateway's memory, or on a machine. */
export class Arguments {
  readFromMachine?: MachineReader;
  readonly #remembered = new LRUCache<string, string>({
    maxSize: MEMORY_BYTES,
    sizeCalculation: (text) => 2 * text.length,
  });
  readonly #askOtherReplicas: (ref: string) => Promise<string | undefined>;

  constructor(private readonly core: Core) {
    this.#askOtherReplicas = startRelay(core, async (ref) => {
      const request = await core.db.approval.findUnique({ where: { id: ref } });
      return request ? this.#readHere(request) : undefined;
    });
    core.jobs.every("approval-arguments", FORGET_MS, () => this.#forgetEnded());
  }

  /** A keyed digest of what an approval binds, by which a daemon's copy is known to be the same call. */
  digestOf(call: SeenCall): string {
    return this.core.vault.digest(canonicalJson(substanceOf(call)));
  }

  /** Keeps in memory, until the request ends, a call that the gateway saw and may not store. */
  remember(ref: string, call: () => ShownCall): void {
    if (!this.#remembered.has(ref)) this.#remembered.set(ref, JSON.stringify(call()));
  }

  /** Whether the arguments are somewhere that may be out of reach. */
  areElsewhere(request: ApprovalRequest): boolean {
    return contextOf(request).seen !== undefined;
  }

  /** Undefined when the request has ended, or whoever saw the call is out of reach. */
  async read(request: ApprovalRequest): Promise<ShownCall | undefined> {
    if (request.endedAt) return undefined;
    const text = this.areElsewhere(request)
      ? ((await this.#readHere(request)) ?? (await this.#askOtherReplicas(request.id)))
      : await this.#readStored(request.id);
    return text === undefined ? undefined : JSON.parse(text);
  }

  async #readStored(ref: string): Promise<string | undefined> {
    const stored = await this.core.db.approvalCall.findUnique({ where: { ref } });
    return stored ? this.core.vault.open(stored.sealed, placeOf(ref, "call")) : undefined;
  }

  async #readHere(request: ApprovalRequest): Promise<string | undefined> {
    const { id: ref, machine } = request;
    const remembered = this.#remembered.get(ref);
    if (remembered || !machine) return remembered;
    const call = await this.readFromMachine?.({ ref, machine });
    // The agent can reach its own machine, so what comes from there is believed only if it matches.
    if (!call || this.digestOf(call) !== contextOf(request).seen) return undefined;
    return JSON.stringify(showCall(call));
  }

  async #forgetEnded(): Promise<void> {
    const refs = [...this.#remembered.keys()];
    if (refs.length === 0) return;
    const open = new Set(await openRefs(this.core.db, refs));
    for (const ref of refs) if (!open.has(ref)) this.#remembered.delete(ref);
  }
}
