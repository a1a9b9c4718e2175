import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ORPCError } from "@orpc/client";
import writeFileAtomic from "write-file-atomic";
import { Refusal } from "@/lib/base/errors";
import { stateDirectory } from "@/lib/base/state-directory";
import { apiClient } from "./api-client";

export interface StoredLogin {
  server: string;
  user: string;
  token: string;
  limited: boolean;
}

const loginFile = (): string => join(stateDirectory(), "login.json");

/** Whether an agent runs as this person, and so can read what is stored for them. */
export function isEnrolled(): boolean {
  return existsSync(join(stateDirectory(), "enrolment.json"));
}

export function readLogin(): StoredLogin | undefined {
  if (!existsSync(loginFile())) return undefined;
  try {
    return JSON.parse(readFileSync(loginFile(), "utf8"));
  } catch {
    throw new Refusal("BAD_REQUEST", `${loginFile()} is damaged. Delete it and run strazactl login.`);
  }
}

export function storeLogin(login: StoredLogin): void {
  mkdirSync(stateDirectory(), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(loginFile(), JSON.stringify(login), { mode: 0o600 });
}

export function forgetLogin(): void {
  rmSync(loginFile(), { force: true });
}

/** Has the server limit the stored login to reading and drafting. One that cannot be limited is removed. */
export async function limitStoredLogin(): Promise<void> {
  const login = readLogin();
  if (!login || login.limited) return;
  try {
    await apiClient(login.server, login.token).auth.limit();
    storeLogin({ ...login, limited: true });
  } catch (error) {
    forgetLogin();
    if (!(error instanceof ORPCError))
      console.error(`Signed strazactl out of ${login.server}, which did not answer.`);
  }
}
