import { z } from "zod";
import { type AuditRecord, digestOfDetails, hashOf } from "@/lib/chain/link";
import { type Checkpoint, ORIGIN, type Position } from "./checkpoint";

/** The kind of record that accounts for another's missing details. Its target is that record's id. */
export const ERASED = "audit.erased";

const MOST_LISTED = 100;

export const verdictSchema = z.object({
  ok: z.boolean(),
  records: z.int(),
  chains: z.int(),
  erased: z.int(),
  /** When the checkpoint was signed. */
  checkpointAt: z.string(),
  /** The first hundred. */
  breaks: z.array(z.string()),
});
export type Verdict = z.infer<typeof verdictSchema>;

export type LinkedRecord = Omit<AuditRecord, "seal">;

/** What is wrong with a record, given the one before it in its chain. */
export function faultOf(record: LinkedRecord, previous: Position): string | undefined {
  const { seq, id, salt, details } = record;
  if (seq <= previous.seq) return `record ${seq} (${id}) is out of order: it follows record ${previous.seq}`;
  if (seq > previous.seq + 1) return `records ${previous.seq + 1} to ${seq - 1} are missing or out of order`;
  if (hashOf(record, previous.hash) !== record.hash) return `record ${seq} (${id}) was edited or moved`;
  if (details !== null && digestOfDetails(salt ?? "", details) !== record.detailsDigest) {
    return `the details of record ${seq} (${id}) were edited`;
  }
  return undefined;
}

/** Checks records as they stream by. It keeps one position for each chain, and the ids of erasures. */
export class Verifier {
  readonly #reached = new Map<string, Position>();
  readonly #withoutDetails = new Set<string>();
  readonly #erasures = new Set<string | null>();
  readonly #breaks: string[] = [];
  #records = 0;

  /** `held` is an earlier checkpoint that the verifier kept, which the audit must still reach. */
  constructor(
    private readonly checkpoint: Checkpoint,
    private readonly held?: Checkpoint,
  ) {}

  add(record: LinkedRecord): void {
    const { chain, seq, hash } = record;
    const previous = this.#positionOf(chain);
    const fault = faultOf(record, previous);
    if (fault) this.report(`Chain ${chain}: ${fault}.`);
    for (const [name, checkpoint] of this.#checkpoints()) {
      const head = checkpoint.chains[chain]?.head;
      if (head?.seq === seq && head.hash !== hash) {
        this.report(`Chain ${chain} was rewritten: record ${seq} is not the one that ${name} names.`);
      }
    }
    if (seq > previous.seq) this.#reached.set(chain, { seq, hash });
    if (record.details === null) this.#withoutDetails.add(record.id);
    if (record.kind === ERASED) this.#erasures.add(record.target);
    this.#records++;
  }

  report(fault: string): void {
    if (this.#breaks.length < MOST_LISTED) this.#breaks.push(fault);
  }

  finish(): Verdict {
    for (const [name, checkpoint] of this.#checkpoints()) {
      for (const [chain, { head }] of Object.entries(checkpoint.chains)) {
        const { seq } = this.#positionOf(chain);
        if (seq >= head.seq) continue;
        const how = this.#reached.has(chain) ? `was cut after record ${seq}` : "was removed";
        this.report(`Chain ${chain} ${how}: ${name} has it reach record ${head.seq}.`);
      }
    }
    for (const [chain, { seq }] of this.#reached) {
      const vouched = this.checkpoint.chains[chain]?.head.seq ?? 0;
      if (seq > vouched) this.report(`Chain ${chain}: no signature covers records ${vouched + 1} to ${seq}.`);
    }
    for (const id of this.#withoutDetails) {
      if (!this.#erasures.has(id))
        this.report(`The details of record ${id} are gone, and no erasure was recorded.`);
    }
    return {
      ok: this.#breaks.length === 0,
      records: this.#records,
      chains: this.#reached.size,
      erased: this.#withoutDetails.size,
      checkpointAt: this.checkpoint.at,
      breaks: this.#breaks,
    };
  }

  #positionOf(chain: string): Position {
    return this.#reached.get(chain) ?? this.checkpoint.chains[chain]?.pruned ?? ORIGIN;
  }

  *#checkpoints(): Generator<[string, Checkpoint]> {
    yield ["the signed checkpoint", this.checkpoint];
    if (this.held) yield ["your checkpoint", this.held];
  }
}
