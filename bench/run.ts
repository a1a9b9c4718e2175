/** `npm run bench` runs every suite, and `npm run bench -- hook gateway` only those. */
import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { packagePath } from "@/lib/base/package-root";
import { withPostgres } from "@/scripts/postgres";
import type { Figure, Suite } from "./measure";

const amount = (value: number, unit: string): string =>
  `${value.toLocaleString("en", { maximumSignificantDigits: value < 1000 ? 3 : 21, maximumFractionDigits: 0, roundingPriority: value < 1000 ? "morePrecision" : "lessPrecision" })} ${unit}`;

function comparison({ value, unit, beside }: Figure): string {
  if (!beside) return "";
  const ratio = unit.endsWith("/s") ? value / beside.value : beside.value / value;
  return `${beside.name} ${amount(beside.value, unit)} (${ratio.toFixed(2)}x)`;
}

function report(figure: Figure): void {
  const columns = [
    figure.name.padEnd(58),
    amount(figure.value, figure.unit).padStart(17),
    comparison(figure),
    figure.note,
  ];
  console.log(`  ${columns.filter(Boolean).join("  ")}`);
}

const known = readdirSync(packagePath("bench/suites")).map((file) => file.replace(/\.ts$/, ""));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = chosen.find((name) => !known.includes(name));
if (unknown) throw new Error(`There is no suite "${unknown}". The suites are: ${known.join(", ")}`);

/** Each suite gets a fresh process, as one that has grown large takes milliseconds longer to start any other. */
async function runAll(): Promise<void> {
  // It adds about 30 ms to every start of Node, ours and the peers' alike.
  delete process.env.NODE_EXTRA_CA_CERTS;
  console.log(
    `Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}. A ratio above 1 is in Countersign's favour.`,
  );
  for (const name of chosen) {
    console.log(`\n${name}`);
    const [code] = await once(
      fork(import.meta.filename, { env: { ...process.env, BENCH_SUITE: name } }),
      "exit",
    );
    if (code !== 0) throw new Error(`The suite "${name}" failed.`);
  }
}

if (process.env.BENCH_SUITE) {
  const suite: Suite = (await import(`./suites/${process.env.BENCH_SUITE}.ts`)).default;
  await suite(report);
  process.disconnect?.();
} else await withPostgres(runAll);
