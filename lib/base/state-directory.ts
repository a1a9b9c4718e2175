import { resolve } from "node:path";

/** As `os.homedir()`, without a cold hook having to load that module. */
export function homeDirectory(): string {
  return process.env.HOME || process.getBuiltinModule("node:os").homedir();
}

/** `$STRAZA_HOME`: where a machine's enrolment and a `strazactl` login are kept. */
export function stateDirectory(env: Partial<NodeJS.ProcessEnv> = process.env): string {
  return resolve(env.STRAZA_HOME || `${homeDirectory()}/.straza`);
}
