import { hostname } from "node:os";
import { ORPCError } from "@orpc/client";
import type { ApiClient } from "@/lib/api/router";
import { Refusal } from "@/lib/base/errors";
import type { HarnessName } from "@/lib/harness/harness";
import { SETTINGS } from "@/lib/harness/settings";
import { checkServer } from "@/lib/machine/doctor/machine-checks";
import { readIfThere, writePrivate } from "@/lib/machine/files";
import { rehearse } from "@/lib/machine/install/probe";
import { directServers, foundHarnesses, installedTarget } from "@/lib/machine/install/survey";
import { supportedPlatform, USER } from "@/lib/machine/install/target";
import { autostartFile, localServerAt, localServerFile, withLocalServer } from "@/lib/machine/local-server";
import { enrolledMachine } from "@/lib/machine/machine";
import { ask, wasRefused } from "@/lib/machine/server";
import { apiClient, serverOrigin } from "../api-client";
import { askSecret, askToConfirm, readSecretFromStdin } from "../input";
import { cellText, print } from "../output";
import { pairInBrowser } from "../pair";
import { readLogin } from "../stored-login";
import { runDoctor } from "./doctor";
import { enrolMachine } from "./enroll";
import { installHarness } from "./installing";
import { setupPolicy, setupSetName, TRIAL_COMMAND } from "./setup-policy";

interface SetupOptions {
  server?: string;
  user?: string;
  passwordStdin?: boolean;
  yes?: boolean;
}

const isInteractive = ({ yes }: SetupOptions): boolean => !yes && process.stdin.isTTY === true;

const agrees = (message: string): Promise<boolean> => askToConfirm(message, true);

function defaultServer(): string {
  const local = JSON.parse(readIfThere(localServerFile()) ?? "{}").url;
  return enrolledMachine()?.server ?? local ?? "http://localhost:8420";
}

/** The API as the person, for a minute and for this process only: nothing is stored that an agent could read. */
async function signIn(
  server: string,
  { user: name, passwordStdin }: SetupOptions,
  servers: string[],
): Promise<ApiClient> {
  if (name) {
    const password = await (passwordStdin ? readSecretFromStdin() : askSecret(`Password for ${name}`));
    return apiClient(
      server,
      (await apiClient(server).auth.login({ name, password, kind: "confirmation" })).token,
    );
  }
  const stored = readLogin();
  if (stored && !stored.limited && stored.server === server) return apiClient(server, stored.token);
  const allowing = servers.length > 0 ? `, and allow the MCP servers ${servers.join(", ")}` : "";
  const label = cellText(`straza setup: enrol ${hostname()}${allowing}`).slice(0, 200);
  return apiClient(server, await pairInBrowser(server, { purpose: "confirmation", label, limited: false }));
}

/** Undefined when the person's console role does not reach that far. */
async function ifPermitted<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error) => {
    if (!(error instanceof ORPCError) || error.code !== "FORBIDDEN") throw error;
    return undefined;
  });
}

async function publishRules(api: ApiClient, user: string, servers: string[]): Promise<void> {
  const name = setupSetName(user);
  const existing = (await ifPermitted(api.documents.export({ kind: "PolicySet", name })))?.text;
  const text = setupPolicy(user, servers, existing);
  if (text === existing) return;
  if (await ifPermitted(api.documents.apply({ text }))) return print(`Published the PolicySet ${name}.`);
  print(
    `You may not publish on your own. A direct MCP server is denied until a rule allows it, so ask an editor to apply this:\n\n${text}`,
  );
}

/** Whether the server still accepts an enrolment that is already here. */
async function isEnrolledWith(server: string): Promise<boolean> {
  try {
    const machine = enrolledMachine();
    return machine?.server === server && (await checkServer(machine)).level === "ok";
  } catch (error) {
    if (wasRefused(error) || (error instanceof Refusal && error.code === "BAD_REQUEST")) return false;
    throw error;
  }
}

function tryHeldCall(harness: HarnessName, options: SetupOptions): Promise<void> {
  return rehearse(installedTarget(harness) ?? { harness, scope: USER }, async ({ ask }) => {
    const answer = ask(TRIAL_COMMAND);
    if (!answer?.includes("(ref "))
      return print(`The trial call was not held. ${answer ?? "No rule holds it."}`);
    print(`\nThe call "${TRIAL_COMMAND}" is now held, and an agent would read:\n  ${answer}`);
    while (isInteractive(options) && (await agrees("Approve it on that page. Try the call again now?"))) {
      if (!ask(TRIAL_COMMAND)) return print("It passed, once. That is how every held call works.");
      print("It is still held.");
    }
  });
}

export async function setUp(options: SetupOptions): Promise<void> {
  supportedPlatform();
  if (options.passwordStdin && !options.user)
    throw new Refusal("BAD_REQUEST", "Say whose password it is, with --user NAME.");
  const harnesses = foundHarnesses();
  const [first] = harnesses;
  if (!first)
    throw new Refusal(
      "NOT_FOUND",
      "Found none of Claude Code, Codex and Gemini CLI. Install one, and run this again.",
    );
  print(`Found ${harnesses.map((harness) => SETTINGS[harness].title).join(", ")}.`);

  const inUse = [...new Set(harnesses.flatMap(directServers))];
  const offer = `An MCP server is denied until a rule allows it. Allow those that you use now (${inUse.join(", ")})?`;
  const servers = inUse.length > 0 && isInteractive(options) && !(await agrees(offer)) ? [] : inUse;

  const server = serverOrigin(options.server ?? defaultServer());
  if (localServerAt(server)) await writePrivate(autostartFile(), "");
  await withLocalServer({ server }, () => ask({ server }, "key", {}));
  const api = await signIn(server, options, servers);
  const { name } = await api.auth.me();
  const enrolled = await isEnrolledWith(server);
  // Before enrolling, which limits a stored login, and before installing, so that no server is ever cut off.
  await publishRules(api, (enrolled && enrolledMachine()?.user) || name, servers);
  if (!enrolled) {
    const token = (await ifPermitted(api.tokens.create({ user: name, kind: "enroll" })))?.secret;
    print(`Enrolled with ${server} as ${(await enrolMachine(server, token)).user}.`);
  }
  for (const harness of harnesses) await installHarness(harness);

  print("");
  if (!(await runDoctor())) return;
  await tryHeldCall(first, options);
  print("\nSetup is done. Your agents are governed from their next session on.");
}
