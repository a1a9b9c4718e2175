/** From the first number to the last, both included. */
type Run = [first: number, last: number];

/** Which of a spool's record numbers have arrived. A count would let one record sent twice stand in for a lost one. */
export interface Ledger {
  /** In order, and never touching. The first starts at 0, which no record has. */
  runs: Run[];
  /** The last number that the machine has said must be here. */
  through: number;
  /** Numbers inside the first run that never came, and are no longer waited for. */
  lost: number;
}

export const EMPTY_LEDGER: Ledger = { runs: [[0, 0]], through: 0, lost: 0 };

/** Keeps the ledger small, whatever a machine sends. */
const MOST_RUNS = 1000;

/** The ledger once these numbers have arrived, in whatever order and however often. */
export function entered(ledger: Ledger, numbers: readonly number[], through = 0): Ledger {
  const sorted = [...ledger.runs, ...numbers.map((number): Run => [number, number])].sort(
    ([a], [b]) => a - b,
  );
  const runs: Run[] = [];
  for (const [first, last] of sorted) {
    const previous = runs.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else runs.push([first, last]);
  }
  const oldest = runs.splice(0, Math.max(1, runs.length - MOST_RUNS + 1));
  const settled = oldest.at(-1)?.[1] ?? 0;
  return {
    runs: [[0, settled], ...runs],
    through: Math.max(ledger.through, through),
    lost: ledger.lost + absentFrom(oldest, settled),
  };
}

function absentFrom(runs: readonly Run[], through: number): number {
  return runs.reduce(
    (left, [first, last]) => left - Math.max(0, Math.min(last, through) - first + 1),
    through + 1,
  );
}

export const countMissing = ({ runs, through, lost }: Ledger): number => lost + absentFrom(runs, through);
