import { setTimeout as sleep } from "node:timers/promises";
import type { PairingRequest } from "@/lib/identity/pairing";
import { apiClient } from "./api-client";

const POLL_MS = 500;

/** Shows a code, waits for a person to confirm it in the browser, and returns the token that this earns. */
export async function pairInBrowser(server: string, request: PairingRequest): Promise<string> {
  const api = apiClient(server);
  const { code, secret, url } = await api.pairings.start(request);
  console.error(`Open ${url} and confirm the code ${code}.`);
  if (process.stdout.isTTY && /^https?:/.test(url)) {
    const { default: open } = await import("open");
    // The address is on the screen, so a machine without a browser loses nothing.
    await open(url).then(
      (child) => child.on("error", () => {}),
      () => {},
    );
  }
  for (;;) {
    const { token } = await api.pairings.collect({ secret });
    if (token) return token;
    await sleep(POLL_MS);
  }
}
