import { missingSecret, missingUserSecret, withheldSecret } from "@/lib/answers/secrets";
import { Refusal } from "@/lib/base/errors";
import { SYSTEM } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { App } from "@/lib/documents/kinds/app";
import { identityCache } from "@/lib/live/identity-cache";
import { type Destination, destinationOf, serves } from "./destination";

export const placeOfSecret = (name: string): string => `Secret/${name}`;

export const placeOfUserSecret = ({ user, app, name }: Record<"user" | "app" | "name", string>): string =>
  `UserSecret/${user}/${app}/${name}`;

/** A secret changes with the identities, so each replica drops its copies within the lease. */
const remember = identityCache<string>(3_600_000);

async function cached(core: Core, key: string, read: () => Promise<string>): Promise<string> {
  return remember(await core.live.current(), key, read);
}

/** A secret that was set before its document was published goes to the one it was set for, or the first to ask. */
async function claim(core: Core, name: string, { holder, digest }: Destination): Promise<void> {
  await core.audit.transaction(async (tx, note) => {
    const { count } = await tx.secret.updateMany({
      where: { name, destination: null, OR: [{ holder: null }, { holder }] },
      data: { holder, destination: digest },
    });
    if (count > 0) note({ ...SYSTEM, kind: "secret.bound", target: name, details: { holder } });
  });
  core.bus.publish("secret");
}

/** A shared secret's value, if it belongs to this destination. */
export function readSecret(core: Core, name: string, destination: Destination): Promise<string> {
  const { holder, digest } = destination;
  return cached(core, `${name} ${holder} ${digest}`, async function read(): Promise<string> {
    const row = await core.db.secret.findUnique({ where: { name } });
    if (!row) throw new Refusal("CONFLICT", missingSecret(name, holder));
    if (!serves(row, destination)) {
      throw new Refusal("CONFLICT", withheldSecret(name, holder, row.holder ?? holder));
    }
    if (row.destination === null) return claim(core, name, destination).then(read);
    return core.vault.open(row.sealed, placeOfSecret(name));
  });
}

/** A user's own secret, if they entered it for the App as it is now. */
export function readUserSecret(core: Core, user: string, app: App, name: string): Promise<string> {
  const id = { user, app: app.metadata.name, name };
  const { digest } = destinationOf(app);
  return cached(core, `${placeOfUserSecret(id)} ${digest}`, async () => {
    const row = await core.db.userSecret.findUnique({ where: { user_app_name: id } });
    if (row?.destination === digest) return core.vault.open(row.sealed, placeOfUserSecret(id));
    throw new Refusal("CONFLICT", missingUserSecret(name, id.app, core.settings.server.publicUrl, !!row));
  });
}
