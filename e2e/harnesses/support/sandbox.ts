import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream";
import { type RunOptions, run } from "../../support/commands";

const HARNESS_BIN = join(import.meta.dirname, "../node_modules/.bin");

export interface Sandbox extends RunOptions {
  home: string;
  /** The loopback servers that can be reached from inside. Nothing else can. */
  reach: string[];
}

/** What a command writes to /etc lands in `<home>/etc`, where the next one in the same home finds it. */
const PREPARE = `ip link set lo up && mount -t overlay -o "lowerdir=/etc,upperdir=$HOME/etc,workdir=$HOME/etc-work" overlay /etc && exec "$@"`;

/**
 * Runs a command with an empty environment, in Linux namespaces of its own: no network but the servers named,
 * a private /etc, and no process left when it ends.
 */
export async function runSealed(command: string[], { home, reach, env, ...options }: Sandbox) {
  const sockets = mkdtempSync(join(tmpdir(), "relay-"));
  const relays = reach.map((url) => {
    const { port } = new URL(url);
    const relay = createServer((client) =>
      pipeline(client, connect(Number(port), "127.0.0.1"), client, () => {}),
    );
    return relay.listen(join(sockets, port));
  });
  await Promise.all(relays.map((relay) => once(relay, "listening")));
  for (const name of ["etc", "etc-work", "tmp"]) mkdirSync(join(home, name), { recursive: true });

  const namespaces = ["--net", "--mount", "--pid", "--mount-proc", "--kill-child"];
  if (process.getuid?.() !== 0) namespaces.push("--map-root-user");
  const relayed = [process.execPath, join(import.meta.dirname, "relay.mjs"), sockets, ...command];
  const PATH = [HARNESS_BIN, dirname(process.execPath), "/usr/sbin:/usr/bin:/sbin:/bin"].join(":");
  try {
    return await run(
      "timeout",
      ["-s", "KILL", "110", "unshare", ...namespaces, "sh", "-c", PREPARE, "sh", ...relayed],
      {
        ...options,
        env: { PATH, HOME: home, TMPDIR: join(home, "tmp"), SHELL: "/bin/bash", ...env },
      },
    );
  } finally {
    for (const relay of relays) relay.close();
    rmSync(sockets, { recursive: true });
  }
}
