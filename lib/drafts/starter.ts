import { SYSTEM } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import { starterPolicy } from "@/lib/policy/starter";
import { publishText } from "./publish";

/** Publishes the starter policy on a server where nothing was ever published. */
export async function publishStarter(core: Core): Promise<void> {
  const { policy, dataDir, file } = core.settings;
  if (!policy.starter || (await core.live.current()).config.version > 0) return;
  await publishText(core, SYSTEM, starterPolicy({ dataDirectory: dataDir, settingsFile: file }));
}
