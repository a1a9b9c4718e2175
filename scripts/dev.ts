/** Serves with Next's hot reloading for pages, and restarts whenever the server's own bundle changes. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { context } from "esbuild";
import { packagePath } from "@/lib/base/package-root";
import { bundleOptions } from "./bundles";

let server: ChildProcess | undefined;

async function stopServer(): Promise<void> {
  if (server?.kill()) await once(server, "exit");
}

async function restart(): Promise<void> {
  await stopServer();
  const args = [packagePath("dist/straza.cjs"), "serve", "--dev", ...process.argv.slice(2)];
  server = spawn(process.execPath, args, { stdio: "inherit" });
}

const restarter = await context({
  ...bundleOptions,
  plugins: [
    ...(bundleOptions.plugins ?? []),
    {
      name: "restart",
      setup: (build) => build.onEnd(({ errors }) => (errors.length ? undefined : restart())),
    },
  ],
});
await restarter.watch();
await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
await Promise.all([restarter.dispose(), stopServer()]);
