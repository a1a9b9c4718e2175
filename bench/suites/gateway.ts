import { MiB } from "@/lib/base/limits";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import type { EchoClient } from "../gateway/clients";
import { startBridge, startGateway, startGatewayToHttp, startProxy } from "../gateway/contenders";
import { alternate, load, median, type Suite } from "../measure";

interface Case {
  name: string;
  unit: "calls/s" | "ms";
  measure(client: EchoClient): Promise<number>;
}

const LINE = "A line of a file that a tool has read, as long as lines usually are. ".slice(0, 64);

const throughput = (inFlight: number): Case => ({
  name: `tools/call, ${inFlight} in flight`,
  unit: "calls/s",
  measure: async ({ echo }) => (await load(10_000, inFlight, (index) => echo(`call ${index}.`))).perSecond,
});

const latency = (
  name: string,
  calls: number,
  call: (client: EchoClient, index: number) => Promise<void>,
): Case => ({
  name,
  unit: "ms",
  measure: async (client) => median((await load(calls, 1, (index) => call(client, index))).latencies),
});

const listing = (tools: number, calls: number): Case =>
  latency(`tools/list of ${tools.toLocaleString("en")} tools`, calls, ({ list }) => list(tools));

const USUAL = [
  throughput(32),
  latency("tools/call, one in flight", 300, ({ echo }, index) => echo(`call ${index}.`)),
];
const LARGE = [
  throughput(320),
  latency("1 MiB of arguments, sent back", 15, ({ echo }) => echo(LINE.repeat(MiB / LINE.length))),
  latency("a 1 MiB result", 15, ({ echo }) => echo(LINE, MiB / LINE.length)),
  latency("an 8 MiB result", 2, ({ echo }) => echo(LINE, (8 * MiB) / LINE.length)),
];

const suite: Suite = async (report) => {
  /** Measures each case on both, and then closes them. */
  async function compare(
    label: string,
    cases: Case[],
    ours: EchoClient,
    peer: EchoClient,
    peerName = "mcp-proxy",
  ) {
    try {
      for (const { name, unit, measure } of cases) {
        const figures = await alternate(3, { ours: () => measure(ours), peer: () => measure(peer) });
        report({
          name: `${name} (${label})`,
          unit,
          value: figures.ours,
          beside: { name: peerName, value: figures.peer },
        });
      }
    } finally {
      await ours.close();
      await peer.close();
    }
  }

  for (const dialect of TEST_DIALECTS) {
    const cases = dialect === "sqlite" ? [...USUAL, ...LARGE, listing(20, 200)] : USUAL;
    await compare(dialect, cases, await startGateway(20, dialect), await startProxy(20));
  }
  await compare("sqlite", [listing(2000, 10)], await startGateway(2000), await startProxy(2000));

  // mcp-proxy's command takes neither of these routes.
  const gateway = await startGateway(20);
  await compare("through straza mcp", USUAL, await startBridge(gateway.server), gateway, "straight to /mcp");
  await compare(
    "to an HTTP server",
    USUAL,
    await startGatewayToHttp(20),
    await startGateway(20),
    "to a stdio server",
  );
};

export default suite;
