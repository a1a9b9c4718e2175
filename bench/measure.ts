export interface Figure {
  name: string;
  value: number;
  unit: "µs" | "ms" | "s" | "calls/s" | "records/s" | "MiB" | "errors";
  /** The peer or baseline, measured in the same run and the same unit. */
  beside?: { name: string; value: number };
  note?: string;
}

/** Each file in `suites/` exports one as its default. */
export type Suite = (report: (figure: Figure) => void) => Promise<void>;

export function percentile(samples: readonly number[], fraction: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))];
}

export const median = (samples: readonly number[]): number => percentile(samples, 0.5);

/** Milliseconds. */
export async function time(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Each contender's median. They take turns, so that noise falls on all alike, after a round to warm up. */
export async function alternate<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => Promise<number>>(contenders).map(([name, run]) => ({
    name,
    run,
    samples: [] as number[],
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const { run, samples } of entries) samples.push(await run());
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, median(samples.slice(1))])) as Record<
    Name,
    number
  >;
}

/** Makes that many calls with so many in flight, and returns calls a second and each call's milliseconds. */
export async function load(
  total: number,
  inFlight: number,
  call: (index: number, worker: number) => Promise<unknown>,
) {
  const latencies: number[] = [];
  let next = 0;
  const work = async (_: unknown, worker: number) => {
    while (next < total) latencies.push(await time(() => call(next++, worker)));
  };
  const elapsed = await time(() => Promise.all(Array.from({ length: inFlight }, work)));
  return { perSecond: (total / elapsed) * 1000, latencies };
}
