import { Mutex } from "async-mutex";
import { LRUCache } from "lru-cache";
import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import { activeAccount, userName } from "./accounts";
import type { Proof } from "./logins";
import { mayUsePassword, passwordMatches } from "./passwords";

const FREE_ATTEMPTS = 5;
const FIRST_PAUSE_SECONDS = 30;
const LONGEST_PAUSE_SECONDS = 15 * 60;

/** Guesses at one name take turns, so that many at once cannot outrun the count. */
const turns = new LRUCache<string, Mutex>({ max: 10_000, memoMethod: () => new Mutex() });

const wrong = (): Refusal =>
  new Refusal("UNAUTHORIZED", "The name or the password is wrong. Check both and try again.");

async function refuseWhilePaused(core: Core, name: string): Promise<void> {
  const failures = await core.db.signInFailure.findUnique({ where: { name } });
  if (!failures || failures.count < FREE_ATTEMPTS) return;
  const pause = Math.min(FIRST_PAUSE_SECONDS * 2 ** (failures.count - FREE_ATTEMPTS), LONGEST_PAUSE_SECONDS);
  const left = Math.ceil(pause - (Date.now() - failures.lastAt.getTime()) / 1000);
  if (left > 0) {
    throw new Refusal(
      "TOO_MANY_REQUESTS",
      `Too many wrong passwords for this name. Try again in ${left} seconds.`,
    );
  }
}

/** Refuses unless this is the password of a person who may act. Wrong guesses slow further ones down, and are audited. */
export async function checkPassword(
  core: Core,
  given: string,
  password: string,
  source: string,
): Promise<Proof> {
  const name = userName.safeParse(given.trim()).data;
  if (!name) throw wrong();
  return turns.memo(name).runExclusive(async () => {
    await refuseWhilePaused(core, name);
    const user = await core.db.user.findUnique({ where: { name } });
    const hash = mayUsePassword(core.settings.signIn, name) ? user?.passwordHash : undefined;
    if ((await passwordMatches(password, hash)) && hash) {
      await core.db.signInFailure.deleteMany({ where: { name } });
      await activeAccount(core.db, name);
      return { user: name, passwordHash: hash };
    }
    await core.audit.transaction(async (tx, note) => {
      const lastAt = new Date();
      await tx.signInFailure.upsert({
        where: { name },
        create: { name, count: 1, lastAt },
        update: { count: { increment: 1 }, lastAt },
      });
      // An unknown name stays out of the audit: it may be a password typed into the wrong field.
      note({ kind: "sign-in.failed", user: user?.name, source });
    });
    throw wrong();
  });
}
