import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { LRUCache } from "lru-cache";
import { Refusal } from "@/lib/base/errors";
import type { Settings } from "@/lib/settings/schema";

/** Returns the check that keeps other sites out: by Host against DNS rebinding, and by Origin. */
export function originCheck({
  publicUrl,
  allowedHosts,
}: Settings["server"]): (headers: IncomingHttpHeaders) => Refusal | undefined {
  const names = new Set([
    "localhost",
    new URL(publicUrl).hostname,
    ...allowedHosts.map((name) => name.toLowerCase()),
  ]);
  const isOurs = new LRUCache<string, boolean>({
    max: 100,
    memoMethod(host) {
      const name = URL.parse(`http://${host}`)?.hostname ?? "";
      // Rebinding needs a name, so an address is always safe.
      return names.has(name) || name.startsWith("[") || isIP(name) !== 0;
    },
  });

  return ({ host = "", origin }) => {
    if (!isOurs.memo(host)) {
      return new Refusal(
        "FORBIDDEN",
        "This server does not go by that host name. Set server.publicUrl, or add the name to server.allowedHosts.",
      );
    }
    if (origin !== undefined && origin !== publicUrl && origin !== `http://${host}`) {
      return new Refusal("FORBIDDEN", `Requests from another site are refused. Open ${publicUrl} instead.`);
    }
    return undefined;
  };
}
