import { lookup as systemLookup } from "node:dns/promises";
import { BlockList, isIP, type LookupFunction } from "node:net";
import { Agent, buildConnector } from "undici";

export type Resolver = (hostname: string) => Promise<{ address: string; family: number }[]>;

const forbidden = new BlockList();
forbidden.addSubnet("fe80::", 10, "ipv6");
// The metadata services of AWS and Google Cloud over IPv6.
forbidden.addSubnet("fd00:ec2::", 32, "ipv6");
forbidden.addAddress("fd20:ce::254", "ipv6");
// Link-local, then the metadata services of Alibaba Cloud, Oracle Cloud and Azure that lie outside it.
for (const [address, bits] of [
  ["169.254.0.0", 16],
  ["100.100.100.200", 32],
  ["192.0.0.192", 32],
  ["168.63.129.16", 32],
] as const) {
  forbidden.addSubnet(address, bits, "ipv4");
  // The same through a NAT64 gateway. BlockList itself sees through IPv4-mapped addresses.
  forbidden.addSubnet(`64:ff9b::${address}`, 96 + bits, "ipv6");
}

/** The reason to stay away from an IP address, if there is one. */
export function refusalOf(address: string): Error | undefined {
  const family = isIP(address);
  if (family === 0 || !forbidden.check(address.replace(/%.*/, ""), family === 6 ? "ipv6" : "ipv4")) {
    return undefined;
  }
  return new Error(`${address} is a link-local or metadata address, which is never contacted`);
}

/** Checks the very addresses that the socket will use, so a name cannot change between check and use. */
export function guardedLookup(resolve: Resolver): LookupFunction {
  return (hostname, options, done) => {
    resolve(hostname).then(
      (addresses) => {
        const refusal = addresses.map(({ address }) => refusalOf(address)).find(Boolean);
        if (refusal) done(refusal, []);
        else if (options.all) done(null, addresses);
        else done(null, addresses[0]?.address ?? "", addresses[0]?.family);
      },
      (error) => done(error, []),
    );
  };
}

const connectionErrors = new WeakSet<object>();

/** Whether a request of a guarded agent failed before there was a connection to send it on. */
export const neverConnected = (error: unknown): boolean =>
  error instanceof Error && connectionErrors.has(error);

/** An HTTP client that refuses link-local and metadata addresses, and leaves time limits to its caller. */
export function guardedAgent(resolve: Resolver = (name) => systemLookup(name, { all: true })): Agent {
  const connect = buildConnector({ lookup: guardedLookup(resolve) });
  return new Agent({
    headersTimeout: 0,
    bodyTimeout: 0,
    connect(options, done) {
      const fail = (error: Error): void => {
        connectionErrors.add(error);
        done(error, null);
      };
      // An address in the URL itself is never looked up.
      const refusal = refusalOf(options.hostname);
      if (refusal) return fail(refusal);
      connect(options, (error, socket) => (error ? fail(error) : done(null, socket)));
    },
  });
}
