import { once } from "node:events";
import { userInfo } from "node:os";
import { setFlagsFromString } from "node:v8";
import type { Actor } from "@/lib/core/change";
import { type Core, openCore } from "@/lib/core/core";
import type { Account } from "@/lib/identity/accounts";
import { type ResetOptions, resetPassword } from "@/lib/identity/password-changes";
import { prepareSetup } from "@/lib/identity/setup";
import { backUp, restore } from "@/lib/ops/backup";
import { rotateMasterKey } from "@/lib/ops/rotation";
import { quoteArgv } from "@/lib/policy/shell/quote";
import { type Flags, loadSettings } from "@/lib/settings/load";
import { rememberLocalServer, STRAZA_COMMAND } from "./local-server";
import type { DirectRoutes } from "./router";
import { serve } from "./serve";

export async function serveUntilStopped(flags: Flags, routes: DirectRoutes, dev?: boolean): Promise<never> {
  // On a host with memory to spare, V8 would let the heap grow to four times what is in use before collecting.
  setFlagsFromString("--heap-growing-percent=50");
  // V8 would take a call that waits for its record for long-lived, and keep it until a full collection.
  setFlagsFromString("--no-allocation-site-pretenuring");
  const asked = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  const server = await serve(loadSettings(flags), routes, dev);
  const { core } = server.runtime;
  const { publicUrl } = core.settings.server;
  process.on("unhandledRejection", (err) => core.log.error({ err }, "A failure went unhandled"));
  await core.jobs.run("local server note", async () => rememberLocalServer(core.settings, server.url));

  const firstStart = (await core.db.user.count()) === 0;
  const setupLink = await prepareSetup(core, process.env.STRAZA_ADMIN_PASSWORD);
  if (setupLink) console.log(`Create the first admin with this link, which works once:\n  ${setupLink}\n`);
  if (firstStart) {
    const setup = quoteArgv([...STRAZA_COMMAND, "setup", "--server", publicUrl]);
    console.log(`To govern the agents on this machine, run:\n  ${setup}\n`);
  }
  console.log(`Countersign is listening on ${server.url} with its console at ${publicUrl}/console`);

  await asked;
  await server.stop();
  process.exit(0);
}

/** Works on the database directly, as whoever can read the master key. A running server may go on. */
async function asOperator<T>(flags: Flags, work: (core: Core, actor: Actor) => Promise<T>): Promise<T> {
  const settings = loadSettings(flags);
  const core = await openCore(
    { ...settings, server: { ...settings.server, publicUrl: "http://localhost" } },
    "existing",
  );
  try {
    return await work(core, { user: `(os:${userInfo().username})`, source: "straza" });
  } finally {
    await core.close();
  }
}

export const backUpTo = (flags: Flags, file: string): Promise<void> => backUp(loadSettings(flags), file);
export const restoreFrom = (flags: Flags, file: string): Promise<void> => restore(loadSettings(flags), file);
export const rotateKey = (flags: Flags): Promise<string> => asOperator(flags, rotateMasterKey);

export function resetPasswordOf(
  flags: Flags,
  name: string,
  password: string,
  options: ResetOptions,
): Promise<Account> {
  return asOperator(flags, (core) => resetPassword(core, name, password, options));
}
