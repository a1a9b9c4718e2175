import { resolve } from "node:path";
import { Refusal } from "@/lib/base/errors";
import type { HarnessName } from "@/lib/harness/harness";
import { SETTINGS } from "@/lib/harness/settings";
import { whyNotManaged } from "@/lib/machine/install/inspect";
import { install, uninstall } from "@/lib/machine/install/install";
import { systemScope, type Target, USER } from "@/lib/machine/install/target";
import { findMachine } from "@/lib/machine/machine";
import type { ManagedPin } from "@/lib/machine/managed-pin";
import { ask, PATIENTLY } from "@/lib/machine/server";
import { serverOrigin } from "../api-client";
import { print } from "../output";

interface Options {
  managed?: boolean;
  server?: string;
  root?: string;
}

function targetOf(harness: HarnessName, { managed, server, root }: Options): Target {
  if (managed) return { harness, scope: systemScope(root && resolve(root)) };
  if (server === undefined && root === undefined) return { harness, scope: USER };
  throw new Refusal(
    "BAD_REQUEST",
    "--server and --root go with --managed. For your own settings, leave them out and run straza enroll --server URL.",
  );
}

async function pinOf(address: string | undefined): Promise<ManagedPin> {
  if (!address) throw new Refusal("BAD_REQUEST", "A managed install pins a server. Add --server URL.");
  const server = serverOrigin(address);
  return { server, key: (await ask({ server }, "key", {}, PATIENTLY)).key };
}

function printManagedNotes(harness: HarnessName, { server, key }: ManagedPin, root?: string): void {
  print(`Pinned ${server} and its key ${key}. Each user runs: straza enroll --server ${server}`);
  if (harness === "claude-code")
    print("Claude Code now loads only the MCP servers that managed-mcp.json lists.");
  const shortfall = root && harness !== "gemini" ? undefined : whyNotManaged(harness);
  if (shortfall) print(`Sessions will attest advisory, not managed, because ${shortfall}.`);
}

export async function installHarness(harness: HarnessName, options: Options = {}): Promise<void> {
  const target = targetOf(harness, options);
  const { title, open } = SETTINGS[harness];
  const pin = options.managed ? await pinOf(options.server) : undefined;
  const changed = install(target, pin);
  for (const path of changed) print(`Wrote ${path}`);

  const obstacles = open(target.scope).obstacles();
  if (obstacles.length > 0)
    throw new Refusal("CONFLICT", `${title} will not run the hooks yet. ${obstacles.join(" ")}`);
  print(
    changed.length > 0
      ? `Installed for ${title}, from its next session on.`
      : `Already installed for ${title}.`,
  );
  if (pin) printManagedNotes(harness, pin, options.root);
  else if (!findMachine()) print("Every tool call is denied until you run: straza enroll --server URL");
}

export function uninstallHarness(harness: HarnessName, options: Options): void {
  const { title } = SETTINGS[harness];
  const changed = uninstall(targetOf(harness, options));
  for (const path of changed) print(`Cleared ${path}`);
  print(
    changed.length > 0
      ? `Uninstalled from ${title}. Restart its open sessions.`
      : `Nothing was installed for ${title}.`,
  );
}
