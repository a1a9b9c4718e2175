import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { Semaphore } from "async-mutex";
import { z } from "zod";
import type { SignInSettings } from "@/lib/settings/sections/sign-in";

export const newPassword = z.string().min(8, "use at least 8 characters").max(1024);

const SCHEME = "scrypt-15-8-3";
/** One of OWASP's equivalent scrypt settings: 32 MiB for each hash. */
const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 2 ** 26 };

/** A flood of guesses leaves half of Node's four threads to files and name lookups. */
const hashing = new Semaphore(2);

/** What is `urgent` goes ahead of strangers' guesses, of which there can be any number. */
function derive(password: string, salt: string, urgent: boolean): Promise<Buffer> {
  return hashing.runExclusive(
    () =>
      new Promise<Buffer>((resolve, reject) =>
        scrypt(password.normalize("NFKC"), salt, 32, COST, (error, key) =>
          error ? reject(error) : resolve(key),
        ),
      ),
    1,
    Number(urgent),
  );
}

export function mayUsePassword({ passwords, breakGlassUser }: SignInSettings, name: string): boolean {
  return passwords === "everyone" || name === breakGlassUser;
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("hex");
  return [SCHEME, salt, (await derive(password, salt, true)).toString("hex")].join("$");
}

/** Takes as long without a hash as with one, so that timing does not tell which users exist. */
export async function passwordMatches(
  password: string,
  stored: string | null | undefined,
  { urgent = false } = {},
): Promise<boolean> {
  const [, salt = "", expected] = stored?.split("$") ?? [];
  const actual = await derive(password, salt, urgent);
  return expected !== undefined && timingSafeEqual(actual, Buffer.from(expected, "hex"));
}
