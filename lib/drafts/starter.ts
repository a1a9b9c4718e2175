import { SYSTEM } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import { starterPolicy } from "@/lib/policy/starter";
import { proposeValid } from "./proposal";
import { commit } from "./publish";
import { readPublished } from "./published";
import { insertDraft } from "./save";

/** Publishes the starter policy on a server where nothing was ever published. Of several replicas, one does. */
export async function publishStarter(core: Core): Promise<void> {
  const { policy, dataDir, file } = core.settings;
  if (!policy.starter || (await core.live.current()).config.version > 0) return;
  const published = await readPublished(core);
  if (published.config.version > 0) return;

  const text = starterPolicy({ dataDirectory: dataDir, settingsFile: file });
  const stored = { text, removals: "[]", bases: "{}", note: null };
  await commit(core, {
    actor: SYSTEM,
    proposal: await proposeValid(published, { text, removals: [] }),
    risks: [],
    draft: async (tx) => ({
      id: await insertDraft(tx, SYSTEM, { author: SYSTEM.user, sponsor: null }, "Starter policy", stored),
      revision: 1,
    }),
  });
  await core.live.refresh();
}
