import fc from "fast-check";
import { expect, test } from "vitest";
import { countMissing, EMPTY_LEDGER, entered } from "./ledger";

test("the ledger counts exactly the numbers that never came, in any order and with any repeats", () => {
  const number = fc.integer({ min: 0, max: 30 });
  const uploads = fc.array(fc.tuple(fc.array(number), fc.option(number, { nil: undefined })));
  fc.assert(
    fc.property(uploads, (sent) => {
      const ledger = sent.reduce(
        (known, [numbers, through]) => entered(known, numbers, through),
        EMPTY_LEDGER,
      );
      const arrived = new Set(sent.flatMap(([numbers]) => numbers));
      const due = Array.from({ length: Math.max(0, ...sent.map(([, last = 0]) => last)) }, (_, n) => n + 1);
      expect(countMissing(ledger)).toBe(due.filter((n) => !arrived.has(n)).length);
    }),
    { seed: 1 },
  );
});

test("a machine that loses every other record keeps a small ledger and a true count", () => {
  const even = Array.from({ length: 5000 }, (_, n) => 2 * n + 2);
  const ledger = entered(entered(EMPTY_LEDGER, even), even, 10_000);
  expect([ledger.runs.length, countMissing(ledger)]).toEqual([1000, 5000]);
});
