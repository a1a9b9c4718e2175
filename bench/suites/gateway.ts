import { MiB } from "@/lib/base/limits";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { type Contender, startGateway, startProxy } from "../gateway/contenders";
import { alternate, load, median, type Suite } from "../measure";

type Measure = (contender: Contender) => Promise<number>;

const LINE = "A line of a file that a tool has read, as long as lines usually are. ".slice(0, 64);

const throughput: Measure = async ({ echo }) =>
  (await load(10_000, 32, (index) => echo(`call ${index}.`))).perSecond;
const latency =
  (calls: number, call: (contender: Contender, index: number) => Promise<void>): Measure =>
  async (contender) =>
    median((await load(calls, 1, (index) => call(contender, index))).latencies);

const suite: Suite = async (report) => {
  async function compare(
    name: string,
    unit: "calls/s" | "ms",
    ours: Contender,
    peer: Contender,
    measure: Measure,
  ) {
    const figures = await alternate(3, { ours: () => measure(ours), peer: () => measure(peer) });
    report({ name, unit, value: figures.ours, beside: { name: "mcp-proxy", value: figures.peer } });
  }
  const small = latency(300, ({ echo }, index) => echo(`call ${index}.`));
  const large = (size: number, calls: number) => latency(calls, ({ echo }) => echo(LINE, size / LINE.length));

  for (const dialect of TEST_DIALECTS) {
    const [ours, peer] = await Promise.all([startGateway(20, dialect), startProxy(20)]);
    try {
      await compare(`tools/call, 32 in flight (${dialect})`, "calls/s", ours, peer, throughput);
      await compare(`tools/call, one in flight (${dialect})`, "ms", ours, peer, small);
      if (dialect !== "sqlite") continue;
      await compare("tools/call with a 1 MiB result", "ms", ours, peer, large(MiB, 15));
      await compare("tools/call with an 8 MiB result", "ms", ours, peer, large(8 * MiB, 2));
      await compare(
        "tools/list of 20 tools",
        "ms",
        ours,
        peer,
        latency(200, ({ list }) => list(20)),
      );
    } finally {
      await Promise.all([ours.close(), peer.close()]);
    }
  }

  const [ours, peer] = await Promise.all([startGateway(2000), startProxy(2000)]);
  try {
    await compare(
      "tools/list of 2,000 tools",
      "ms",
      ours,
      peer,
      latency(10, ({ list }) => list(2000)),
    );
  } finally {
    await Promise.all([ours.close(), peer.close()]);
  }
};

export default suite;
