import { once } from "node:events";
import { prepareSetup } from "@/lib/identity/setup";
import { type Flags, loadSettings } from "@/lib/settings/load";
import type { DirectRoutes } from "./router";
import { serve } from "./serve";

export async function serveUntilStopped(flags: Flags, routes: DirectRoutes, dev?: boolean): Promise<never> {
  const asked = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  const server = await serve(loadSettings(flags), routes, dev);
  const { core } = server.runtime;
  const setupLink = await prepareSetup(core, process.env.STRAZA_ADMIN_PASSWORD);
  if (setupLink) console.log(`Create the first admin with this link, which works once:\n  ${setupLink}\n`);
  console.log(
    `Countersign is listening on ${server.url}. The console is at ${core.settings.server.publicUrl}/console`,
  );

  await asked;
  await server.stop();
  process.exit(0);
}
