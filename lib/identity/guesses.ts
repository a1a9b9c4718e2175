import { Refusal } from "@/lib/base/errors";
import type { Tx } from "@/lib/store/types";

const FREE_ATTEMPTS = 5;
const FIRST_PAUSE_SECONDS = 30;
const LONGEST_PAUSE_SECONDS = 15 * 60;

/**
 * Wrong guesses at a name are counted apart for each of these, so a stranger cannot lock its person out.
 * Each kind has one count, however many browsers or tokens there are, so collecting them buys no guesses.
 */
const GUESSERS = ["stranger", "known-browser", "signed-in"] as const;
export type Guesser = (typeof GUESSERS)[number];

/** No name has a space in it. */
export const countOf = (name: string, guesser: Guesser): string =>
  guesser === "stranger" ? name : `${name} ${guesser}`;

export async function refuseWhilePaused(tx: Tx, name: string, guesser: Guesser): Promise<void> {
  const failures = await tx.signInFailure.findUnique({ where: { name: countOf(name, guesser) } });
  if (!failures || failures.count < FREE_ATTEMPTS) return;
  const pause = Math.min(FIRST_PAUSE_SECONDS * 2 ** (failures.count - FREE_ATTEMPTS), LONGEST_PAUSE_SECONDS);
  const left = Math.ceil(pause - (Date.now() - failures.lastAt.getTime()) / 1000);
  if (left > 0) {
    const otherWay = guesser === "stranger" ? ", or from a browser that has signed in before" : "";
    throw new Refusal(
      "TOO_MANY_REQUESTS",
      `Too many wrong passwords for this name. Try again in ${left} seconds${otherWay}.`,
    );
  }
}

export async function countGuess(tx: Tx, name: string, guesser: Guesser): Promise<void> {
  const count = countOf(name, guesser);
  const lastAt = new Date();
  await tx.signInFailure.upsert({
    where: { name: count },
    create: { name: count, count: 1, lastAt },
    update: { count: { increment: 1 }, lastAt },
  });
}

export async function forgetGuesses(tx: Tx, name: string, by: readonly Guesser[] = GUESSERS): Promise<void> {
  await tx.signInFailure.deleteMany({ where: { name: { in: by.map((guesser) => countOf(name, guesser)) } } });
}
