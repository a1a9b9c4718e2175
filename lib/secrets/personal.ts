import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import { type Actor, changeIdentity } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import { type App, referencesIn } from "@/lib/documents/kinds/app";
import { type Account, getAccount } from "@/lib/identity/accounts";
import type { Config } from "@/lib/live/config";
import { destinationOf } from "./destination";
import { placeOfUserSecret } from "./read";

export const userSecretSchema = z.object({
  user: z.string(),
  app: z.string(),
  name: z.string(),
  /** `moved`: the App's command or URL changed after it was entered. `unused`: nothing asks for it any more. */
  state: z.enum(["ready", "missing", "moved", "unused"]),
  /** The command or URL that gets it. */
  target: z.string().nullable(),
  /** What the person was shown, so that a secret is never stored for a destination that they did not see. */
  destination: z.string().nullable(),
  updatedAt: z.date().nullable(),
});
export type UserSecretStatus = z.infer<typeof userSecretSchema>;

export type UserSecretId = Record<"user" | "app" | "name", string>;

interface Wanted {
  app: App;
  name: string;
}

function wantedOf({ documents }: Config, roles: readonly string[]): Wanted[] {
  const reached = new Set(
    roles.flatMap((role) => documents.Role.get(role)?.spec.access ?? []).map(({ app }) => app),
  );
  return [...documents.App.values()]
    .filter(({ metadata }) => reached.has(metadata.name))
    .flatMap((app) =>
      referencesIn(app.spec).flatMap(({ kind, name }) => (kind === "userSecret" ? { app, name } : [])),
    );
}

/** A person keeps their own secrets. An agent or a service cannot sign in, so its sponsor or an admin does. */
async function ownerFor(core: Core, keeper: Account, user: string): Promise<Account> {
  if (user === keeper.name) return keeper;
  const owner = await getAccount(core.db, user).catch(() => undefined);
  if (owner && owner.type !== "human" && (owner.sponsor === keeper.name || keeper.consoleRole === "admin"))
    return owner;
  throw new Refusal("FORBIDDEN", "You keep your own secrets, and those of the agents that you sponsor.");
}

async function statusesOf(core: Core, { name: user, roles }: Account): Promise<UserSecretStatus[]> {
  const stored = await core.db.userSecret.findMany({
    where: { user },
    orderBy: [{ app: "asc" }, { name: "asc" }],
  });
  const wanted = wantedOf((await core.live.current()).config, roles).map(
    ({ app, name }): UserSecretStatus => {
      const row = stored.find((row) => row.app === app.metadata.name && row.name === name);
      const { digest, target } = destinationOf(app);
      const state = !row ? "missing" : row.destination === digest ? "ready" : "moved";
      const updatedAt = row?.updatedAt ?? null;
      return {
        user,
        app: app.metadata.name,
        name,
        state,
        target,
        destination: digest,
        updatedAt,
      };
    },
  );
  const unused = stored
    .filter((row) => !wanted.some(({ app, name }) => app === row.app && name === row.name))
    .map(
      ({ app, name, updatedAt }): UserSecretStatus => ({
        user,
        app,
        name,
        state: "unused",
        target: null,
        destination: null,
        updatedAt,
      }),
    );
  return [...wanted, ...unused];
}

/** The secrets that a person and the agents that they sponsor have, or are asked for. */
export async function listUserSecrets(core: Core, keeper: Account): Promise<UserSecretStatus[]> {
  const agents = await core.db.user.findMany({
    where: { sponsor: keeper.name, type: { not: "human" }, disabledAt: null },
    orderBy: { name: "asc" },
  });
  const owners = [keeper, ...(await Promise.all(agents.map(({ name }) => getAccount(core.db, name))))];
  return (await Promise.all(owners.map((owner) => statusesOf(core, owner)))).flat();
}

interface Keeper {
  account: Account;
  actor: Actor;
}

export async function setUserSecret(
  core: Core,
  { account, actor }: Keeper,
  id: UserSecretId,
  given: { value: string; destination?: string },
): Promise<void> {
  const owner = await ownerFor(core, account, id.user);
  const wanted = wantedOf((await core.live.refresh()).config, owner.roles).find(
    ({ app, name }) => app.metadata.name === id.app && name === id.name,
  );
  if (!wanted) {
    throw new Refusal(
      "NOT_FOUND",
      `No App "${id.app}" that ${id.user} can use asks for a secret "${id.name}". See what is asked for with: strazactl secrets mine`,
    );
  }
  const { digest } = destinationOf(wanted.app);
  if ((given.destination ?? digest) !== digest) {
    throw new Refusal(
      "CONFLICT",
      `The command or URL of ${id.app} has just changed. Look at it again first.`,
    );
  }
  const data = {
    sealed: core.vault.seal(given.value, placeOfUserSecret(id)),
    destination: digest,
    updatedAt: new Date(),
  };
  await changeIdentity(core, async (tx, note) => {
    await tx.userSecret.upsert({ where: { user_app_name: id }, create: { ...id, ...data }, update: data });
    note({
      ...actor,
      kind: "secret.set",
      target: id.name,
      details: { holder: `App/${id.app}`, owner: id.user },
    });
  });
  core.bus.publish("secret");
}

export async function removeUserSecret(
  core: Core,
  { account, actor }: Keeper,
  id: UserSecretId,
): Promise<void> {
  await ownerFor(core, account, id.user);
  await changeIdentity(core, async (tx, note) => {
    if ((await tx.userSecret.deleteMany({ where: id })).count === 0) {
      throw new Refusal(
        "NOT_FOUND",
        `${id.user} has no secret "${id.name}" for ${id.app}. See: strazactl secrets mine`,
      );
    }
    note({
      ...actor,
      kind: "secret.removed",
      target: id.name,
      details: { holder: `App/${id.app}`, owner: id.user },
    });
  });
  core.bus.publish("secret");
}
