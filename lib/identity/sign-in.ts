import { Mutex } from "async-mutex";
import { LRUCache } from "lru-cache";
import { sha256 } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import type { Row } from "@/lib/store/types";
import { activeAccount, userName } from "./accounts";
import { countGuess, countOf, forgetGuesses, type Guesser, refuseWhilePaused } from "./guesses";
import type { Proof } from "./logins";
import { mayUsePassword, passwordMatches } from "./passwords";

export interface Attempt {
  name: string;
  password: string;
  source: string;
  /** What an earlier sign-in left in this browser. */
  mark?: string;
  /** The live token that the request came with. */
  token?: Row.Token;
}

/** Guesses under one count take turns, so that many at once cannot outrun it. */
const turns = new LRUCache<string, Mutex>({ max: 10_000, memoMethod: () => new Mutex() });

const wrong = (): Refusal =>
  new Refusal("UNAUTHORIZED", "The name or the password is wrong. Check both and try again.");

/** Shows that a browser has given this very password before. It signs nobody in. */
export const browserMark = ({ vault }: Core, passwordHash: string): string =>
  vault.digest(`known browser ${passwordHash}`);

function guesserOf(core: Core, { mark, token }: Attempt, user: Row.User | null): Guesser {
  if (token && token.user === user?.name && token.kind !== "api") return "signed-in";
  // Digests are compared, so that the time taken says nothing of the mark.
  const known = mark && user?.passwordHash && sha256(mark) === sha256(browserMark(core, user.passwordHash));
  return known ? "known-browser" : "stranger";
}

/** Refuses unless this is the password of a person who may act. Wrong guesses slow further ones down, and are audited. */
export async function checkPassword(core: Core, attempt: Attempt): Promise<Proof> {
  const name = userName.safeParse(attempt.name.trim()).data;
  if (!name) throw wrong();
  const readUser = (): Promise<Row.User | null> => core.db.user.findUnique({ where: { name } });
  const guesser = guesserOf(core, attempt, await readUser());
  return turns.memo(countOf(name, guesser)).runExclusive(async () => {
    await refuseWhilePaused(core.db, name, guesser);
    const user = await readUser();
    const hash = mayUsePassword(core.settings.signIn, name) ? user?.passwordHash : undefined;
    if ((await passwordMatches(attempt.password, hash, { urgent: guesser !== "stranger" })) && hash) {
      await forgetGuesses(core.db, name, [guesser]);
      await activeAccount(core.db, name);
      return { user: name, passwordHash: hash };
    }
    await core.audit.transaction(async (tx, note) => {
      await countGuess(tx, name, guesser);
      // An unknown name stays out of the audit: it may be a password typed into the wrong field.
      note({ kind: "sign-in.failed", user: user?.name, source: attempt.source, details: { guesser } });
    });
    throw wrong();
  });
}
