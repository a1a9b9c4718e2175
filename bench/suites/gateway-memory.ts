import { execFileSync } from "node:child_process";
import { startGateway } from "../gateway/contenders";
import { load, type Suite } from "../measure";

const STEP = 100_000;
const CALLS = 1_000_000;

const residentMiB = (pid: number): number =>
  Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024;

const suite: Suite = async (report) => {
  const gateway = await startGateway(20);
  try {
    const samples: number[] = [];
    for (let made = 0; made < CALLS; made += STEP) {
      await load(STEP, 32, (index) => gateway.echo(`call ${made + index}.`));
      samples.push(residentMiB(gateway.pid));
    }
    report({
      name: "resident memory after 1,000,000 calls",
      value: samples.at(-1)!,
      unit: "MiB",
      beside: { name: "after 100,000", value: samples[0] },
      note: `after each 100,000: ${samples.map(Math.round).join(", ")}`,
    });
  } finally {
    await gateway.close();
  }
};

export default suite;
