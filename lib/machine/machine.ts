import { join } from "node:path";
import { sha256 } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import { stateDirectory } from "@/lib/base/state-directory";
import { endorsedKeys } from "@/lib/protocol/signed";
import { readIfThere, writePrivate } from "./files";

const FORMAT = 1;

export interface Enrolment {
  server: string;
  credential: string;
  /** The policy key. A job with an agent token has none until its first check-in. */
  key?: string;
  machine?: string;
  user?: string;
}

/** An enrolled host, or a job with an agent token. */
export interface Machine extends Enrolment {
  /** Holds its sessions, snapshot and spool. */
  directory: string;
  enrolled: boolean;
}

const fileIn = (directory: string): string => `${directory}/enrolment.json`;

function readEnrolment(directory: string): Enrolment | undefined {
  const text = readIfThere(fileIn(directory));
  if (text === undefined) return undefined;
  let stored: Partial<Enrolment & { format: number }> | undefined;
  try {
    stored = JSON.parse(text);
  } catch {
    // Reported below, without the parser's message, which would quote the credential.
  }
  if (stored?.format === FORMAT && stored.server && stored.key) return stored as Enrolment;
  throw new Refusal(
    "BAD_REQUEST",
    `${fileIn(directory)} is damaged, or from a newer version. Run straza enroll again.`,
  );
}

export async function saveEnrolment(
  directory: string,
  { server, credential, key, machine, user }: Enrolment,
): Promise<void> {
  await writePrivate(
    fileIn(directory),
    JSON.stringify({ format: FORMAT, server, credential, key, machine, user }),
  );
}

export function enrolledMachine(): Machine | undefined {
  const directory = stateDirectory();
  const enrolment = readEnrolment(directory);
  return enrolment && { ...enrolment, directory, enrolled: true };
}

/** The job that the environment describes, if it does, and otherwise the enrolment. */
export function findMachine(): Machine | undefined {
  const { STRAZA_SERVER, STRAZA_TOKEN: credential } = process.env;
  // An api token is strazactl's.
  if (!STRAZA_SERVER || !credential || credential.startsWith("cs_api_")) return enrolledMachine();
  const server = URL.parse(STRAZA_SERVER)?.origin;
  if (!server?.startsWith("http"))
    throw new Refusal("BAD_REQUEST", "STRAZA_SERVER is not a URL. Write it as https://host.");
  // Jobs with different tokens share nothing, even in one home.
  const directory = join(stateDirectory(), "jobs", sha256(`${server} ${credential}`).slice(0, 16));
  return { server, credential, key: readEnrolment(directory)?.key, directory, enrolled: false };
}

export function requireMachine(): Machine {
  const machine = findMachine();
  if (machine) return machine;
  throw new Refusal(
    "UNAUTHORIZED",
    "This machine is not enrolled. Run straza enroll --server URL, or set STRAZA_SERVER and STRAZA_TOKEN.",
  );
}

/** Moves the pin to the server's current key, if the pinned one leads to it. */
export async function followKey(
  machine: Machine,
  endorsements: readonly string[],
  offered?: string,
): Promise<string> {
  const pinned = machine.key ?? offered;
  const key = pinned && endorsedKeys(pinned, endorsements).at(-1);
  if (!key || (offered && offered !== key)) {
    throw new Refusal(
      "FORBIDDEN",
      "The server does not hold the key that this machine pinned. If it was really replaced, run straza enroll again.",
    );
  }
  if (key !== machine.key) {
    machine.key = key;
    // A job's token stays in its environment.
    await saveEnrolment(machine.directory, machine.enrolled ? machine : { ...machine, credential: "" });
  }
  return key;
}
