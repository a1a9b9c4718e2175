import type { Core } from "@/lib/core/core";
import { replay } from "@/lib/replay/replay";
import type { Report } from "@/lib/replay/report";
import { proposeValid } from "./proposal";
import { readPublished } from "./published";
import type { Content } from "./schemas";

/** What the content would have changed about the calls of the last days, against what is live now. */
export async function replayContent(
  core: Core,
  content: Omit<Content, "bases">,
  days: number,
  signal?: AbortSignal,
): Promise<Report> {
  const published = await readPublished(core);
  const live = { documents: published.config.documents };
  const draft = { documents: (await proposeValid(published, content)).documents };
  return replay(core, { live, draft }, days, signal);
}
