/**
 * Runs inside the sandbox: `relay.mjs <directory> <command…>`. Each socket in the directory is named after a
 * loopback port outside, and is offered here on the same port for as long as the command runs.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";

const [directory, program, ...args] = process.argv.slice(2);
for (const port of readdirSync(directory)) {
  const relay = createServer((client) => pipeline(client, connect(join(directory, port)), client, () => {}));
  await once(relay.listen(Number(port), "127.0.0.1"), "listening");
}
spawn(program, args, { stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1));
