import type { App } from "@/lib/documents/kinds/app";
import { result } from "@/lib/protocol/mcp/jsonrpc";
import {
  ALL_ABILITIES,
  abilitiesAt,
  isWithin,
  NO_ABILITIES,
  type Profile,
  SINGLE_ABILITIES,
  STATELESS,
} from "../profile";
import { launchOf } from "../upstream/launch";
import { openLink } from "../upstream/link";
import type { UpstreamParts } from "../upstream/upstream";
import type { Sighting } from "./catalog";

const fingerprint = ({ tools }: Sighting, by: "name" | "digest"): string =>
  tools.map((tool) => tool[by]).join();

/**
 * Reads what a server offers each kind of client, so that no tool list has to start it. Most servers offer
 * everyone the same, which two connections show. Those are made one after another, as a server may hold a
 * port or a lock.
 */
export async function survey(parts: UpstreamParts, app: App, user?: string): Promise<Sighting[]> {
  const { core, dispatcher, monitor } = parts;
  const { startSeconds } = core.settings.apps;
  const launch = await launchOf(core, app, user);
  const log = (line: string): void => monitor.log(app.metadata.name, user, line);

  async function look(profile: Profile, seconds = startSeconds): Promise<Sighting> {
    const events = {
      log,
      ask: parts.ask,
      roots: async () => result({ roots: [] }),
      notified() {},
      closed() {},
    };
    const stopping = core.jobs.stopping;
    const { link, tools } = await openLink({ launch, profile, dispatcher, events, seconds, stopping });
    await link.connection.close("its tools have been read");
    return { profile: link.profile, greeting: link.greeting, tools };
  }

  const startedAt = Date.now();
  const abilities = abilitiesAt(app.spec, ALL_ABILITIES);
  const fullest = await look(abilities);
  if (fullest.profile === STATELESS) return [fullest];
  // A server from before `server/discover` may ignore it or die of it.
  const patience = Math.min(startSeconds, 2 + (3 * (Date.now() - startedAt)) / 1000);
  const plainest = await look(STATELESS, patience).catch(() => look(NO_ABILITIES));

  const sightings = [fullest, plainest];
  const by = plainest.profile === STATELESS ? "name" : "digest";
  if (fingerprint(fullest, by) === fingerprint(plainest, by)) return sightings;
  const profiles = [NO_ABILITIES, ...SINGLE_ABILITIES].filter(
    (profile) => profile !== plainest.profile && isWithin(profile, abilities),
  );
  // These are only a head start: a kind of client that is left out is learned when it first calls.
  const others = await Promise.all(profiles.map((profile) => look(profile).catch(() => [])));
  return [...sightings, ...others.flat()];
}
