import type { Command } from "commander";
import type { ApiClient } from "@/lib/api/router";
import { Refusal } from "@/lib/base/errors";
import { apiClient, serverOrigin } from "../api-client";
import { askSecret, readSecretFromStdin } from "../input";
import { pairInBrowser } from "../pair";
import { isEnrolled, limitStoredLogin, readLogin, type StoredLogin } from "../stored-login";

export const CONFIRM_METHODS = ["password", "stdin", "browser"] as const;
type ConfirmMethod = (typeof CONFIRM_METHODS)[number];

async function confirmPresence(
  { server, user, token }: StoredLogin,
  chosen?: ConfirmMethod,
): Promise<string> {
  if (!chosen && !process.stdin.isTTY) {
    throw new Refusal(
      "CONFIRMATION_REQUIRED",
      "This machine is enrolled, so the stored login only reads and drafts. Run the command in a terminal to give your password, or add --confirm browser or --confirm stdin.",
    );
  }
  const method = chosen ?? ((await apiClient(server, token).auth.me()).hasPassword ? "password" : "browser");
  if (method === "browser") {
    const label = `strazactl ${process.argv.slice(2).join(" ")}`.slice(0, 200);
    return pairInBrowser(server, { purpose: "confirmation", label, limited: false });
  }
  const password = await (method === "stdin" ? readSecretFromStdin() : askSecret(`Password for ${user}`));
  // With the stored login, a stranger's wrong guesses do not hold this up.
  return (await apiClient(server, token).auth.login({ name: user, password, kind: "confirmation" })).token;
}

/** The api token in the environment, or else the stored login. */
export async function readCredential(): Promise<StoredLogin | Pick<StoredLogin, "server" | "token">> {
  const { STRAZA_SERVER, STRAZA_TOKEN } = process.env;
  if (STRAZA_SERVER && STRAZA_TOKEN) return { server: serverOrigin(STRAZA_SERVER), token: STRAZA_TOKEN };
  if (isEnrolled()) await limitStoredLogin();
  const login = readLogin();
  if (!login) throw new Refusal("UNAUTHORIZED", "You are not signed in. Run: strazactl login --server URL");
  return login;
}

export async function connect(command: Command): Promise<ApiClient> {
  const login = await readCredential();
  const { confirm } = command.optsWithGlobals<{ confirm?: ConfirmMethod }>();
  return apiClient(
    login.server,
    login.token,
    "user" in login ? () => confirmPresence(login, confirm) : undefined,
  );
}
