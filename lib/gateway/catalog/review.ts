import { messageOf, Refusal } from "@/lib/base/errors";
import { type Actor, SYSTEM } from "@/lib/core/change";
import { type App, needsUserSecret } from "@/lib/documents/kinds/app";
import { destinationOf } from "@/lib/secrets/destination";
import type { Parts } from "../parts";
import { heldBack, type Sighting, surveyed, wasReached, wentEmpty, withAccepted } from "./catalog";
import { heldEntry } from "./store";
import { survey } from "./survey";

/** Begins the notice that has every replica restart an App. */
export const RESTART = "restart ";

export async function publishedApp({ core }: Parts, name: string): Promise<App> {
  const app = (await core.live.current()).config.documents.App.get(name);
  if (app) return app;
  throw new Refusal("NOT_FOUND", `There is no App "${name}". See the names with: strazactl apps list`);
}

/** Ends an App's processes and sessions once their calls are answered. The next call starts new ones. */
export async function retireApp({ pool }: Parts, name: string): Promise<void> {
  await Promise.all(pool.of(name).map((upstream) => pool.retire(upstream)));
}

/** Does the same on every replica. */
export async function restartApp(parts: Parts, actor: Actor, name: string): Promise<void> {
  await publishedApp(parts, name);
  await parts.core.audit.record({ ...actor, kind: "app.restarted", target: name });
  parts.core.bus.publish("relay", `${RESTART}${name}`);
}

async function look(parts: Parts, app: App, user?: string): Promise<Sighting[]> {
  const { name } = app.metadata;
  // A shared server may be unable to run twice.
  if (app.spec.shared && app.spec.command) await retireApp(parts, name);
  try {
    const sightings = await survey(parts, app, user);
    parts.monitor.contacted(name, user);
    return sightings;
  } catch (error) {
    parts.monitor.contacted(name, user, messageOf(error));
    throw new Refusal("CONFLICT", `The tools of App/${name} could not be read: ${messageOf(error)}.`);
  }
}

/** Accepts all that an App offers now. Throws a refusal if it cannot be reached. */
export async function acceptOffered(parts: Parts, name: string): Promise<void> {
  const app = await publishedApp(parts, name);
  const catalog = { ...surveyed(await look(parts, app)), destination: destinationOf(app).digest };
  const details = { tools: catalog.accepted.length, because: "published" };
  await parts.catalogs.update(name, () => ({
    catalog,
    entry: { ...SYSTEM, kind: "tools.accepted", target: name, details },
  }));
}

/** Whether the App's tools could not be read when it was published with its present command or URL. */
export async function awaitsFirstAcceptance(parts: Parts, name: string): Promise<boolean> {
  return parts.catalogs.of(name).destination !== destinationOf(await publishedApp(parts, name)).digest;
}

/** A server that lists nothing without a credential is first read with a user's. What it offers is held back. */
export function checkIfUnreached(parts: Parts, name: string, user: string): void {
  void parts.core.jobs.run("first reading", async () => {
    // A failure shows in the App's health.
    if (await awaitsFirstAcceptance(parts, name)) await checkApp(parts, name, user).catch(() => {});
  });
}

/** Reads an App's tools afresh, and holds back what is new. `user` lends their own secrets. */
export async function checkApp(parts: Parts, name: string, user?: string): Promise<void> {
  const app = await publishedApp(parts, name);
  const running = parts.pool.of(name).filter(({ link }) => link);
  await Promise.all(running.map((upstream) => upstream.recheck()));
  // A running server may have gained tools that a new one lacks.
  if (running.some(({ link }) => link)) return;
  const sightings = await look(parts, app, user);
  await parts.catalogs.update(name, (before) => {
    const catalog = surveyed(sightings, before);
    return { catalog, entry: heldEntry(name, before, catalog) };
  });
}

/** Looks for the tools of Apps that could not be reached when they were published, or have lost them all. */
export async function checkUnreached(parts: Parts, isBusy: (app: string) => boolean): Promise<void> {
  const { documents } = (await parts.core.live.current()).config;
  const unreached = [...documents.App].filter(([name, app]) => {
    const catalog = parts.catalogs.of(name);
    return (!wasReached(catalog) || wentEmpty(catalog)) && !needsUserSecret(app.spec) && !isBusy(name);
  });
  await Promise.allSettled(unreached.map(([name]) => checkApp(parts, name)));
}

/** Accepts exactly the definitions that the admin was shown. */
export async function acceptTools(
  parts: Parts,
  actor: Actor,
  name: string,
  digests: string[],
): Promise<void> {
  const app = await publishedApp(parts, name);
  await parts.catalogs.update(name, (before) => {
    const held = new Map(heldBack(before).map(({ digest, name }) => [digest, name]));
    if (!digests.every((digest) => held.has(digest) || before.accepted.includes(digest))) {
      throw new Refusal("CONFLICT", `The tools of ${name} changed again. Look at the new difference first.`);
    }
    const tools = digests.flatMap((digest) => (held.has(digest) ? { name: held.get(digest), digest } : []));
    return {
      catalog: withAccepted(before, digests, needsUserSecret(app.spec)),
      entry:
        tools.length > 0 ? { ...actor, kind: "tools.accepted", target: name, details: { tools } } : undefined,
    };
  });
}
