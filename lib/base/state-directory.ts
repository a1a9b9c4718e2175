import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** `$STRAZA_HOME`: where a machine's enrolment and a `strazactl` login are kept. */
export function stateDirectory(env: Partial<NodeJS.ProcessEnv> = process.env): string {
  return resolve(env.STRAZA_HOME || join(homedir(), ".straza"));
}
