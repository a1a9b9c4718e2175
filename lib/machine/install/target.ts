import { join } from "node:path";
import { Refusal } from "@/lib/base/errors";
import { isObject, type JsonObject } from "@/lib/base/json";
import { stateDirectory } from "@/lib/base/state-directory";
import type { HarnessName, Moment } from "@/lib/harness/harness";
import { HARNESSES, isRefusable } from "@/lib/harness/payload";
import { SETTINGS } from "@/lib/harness/settings";
import { type HookGroup, launcherName } from "@/lib/harness/settings/hooks";
import type { Scope } from "@/lib/harness/settings/settings";
import { quoteWord } from "@/lib/policy/shell/quote";
import { strazaBin } from "../background";
import { LONGEST_WAIT_SECONDS } from "../hook/attempt";
import { launcherScript } from "../launcher";
import { MANAGED_DIRECTORY } from "../managed-pin";

/** One harness in one scope. This file says what an install leaves there. */
export interface Target {
  harness: HarnessName;
  scope: Scope;
}

/** A harness that gives up on a hook may run the tool, so it must be more patient than any wait. */
const CALL_SECONDS = LONGEST_WAIT_SECONDS + 300;
const OTHER_SECONDS = 60;

/** What must get through to the hook and the gateway. A person's own install has its `STRAZA_HOME` written in. */
function forwarded({ managed }: Scope): string[] {
  return [
    ...(managed ? ["STRAZA_HOME"] : []),
    "STRAZA_SERVER",
    "STRAZA_TOKEN",
    "STRAZA_DAEMON",
    "NODE_EXTRA_CA_CERTS",
  ];
}

export const USER: Scope = { managed: false };

/** WSL is Linux to Node and to the harnesses. */
export function supportedPlatform(): "linux" | "darwin" {
  const { platform } = process;
  if (platform === "linux" || platform === "darwin") return platform;
  throw new Refusal(
    "BAD_REQUEST",
    `Hooks can be installed on Linux, WSL and macOS, and this system is ${platform}. On Windows, run the harness and straza inside WSL.`,
  );
}

export const systemScope = (root = "/"): Scope => ({ managed: true, root, platform: supportedPlatform() });

/** Where the harness finds the launcher. Under `--root`, that is once the tree has become a system's own. */
export function launcherPath({ harness, scope }: Target): string {
  return join(scope.managed ? MANAGED_DIRECTORY : stateDirectory(), "hooks", launcherName(harness));
}

export function wantedLauncher({ harness, scope }: Target): string {
  const launcher = { harness: HARNESSES[harness], node: process.execPath, bin: strazaBin() };
  if (scope.managed) return launcherScript(launcher);
  const system = { harness, scope: systemScope() };
  const managed = { launcher: launcherPath(system), settings: SETTINGS[harness].hooksPath(system.scope) };
  return launcherScript({ ...launcher, managed, stateDirectory: stateDirectory() });
}

function groupFor(target: Target, moment: Moment): HookGroup {
  const argument = isRefusable(moment) ? "" : moment === "session.start" ? " start" : " report";
  const command = `${quoteWord(launcherPath(target))}${argument}`;
  const timeout = moment === "tool.pre" ? CALL_SECONDS : OTHER_SECONDS;
  const hooks: HookGroup["hooks"] = [
    {
      type: "command",
      command,
      ...SETTINGS[target.harness].handler(moment, timeout, forwarded(target.scope)),
    },
  ];
  return isRefusable(moment) || moment === "tool.post" ? { matcher: "*", hooks } : { hooks };
}

export function wantedHooks(target: Target): Record<string, HookGroup> {
  const events = Object.entries(HARNESSES[target.harness].events);
  return Object.fromEntries(events.map(([event, moment]) => [event, groupFor(target, moment)]));
}

export function wantedGateway({ harness, scope }: Target): JsonObject {
  const fields = SETTINGS[harness].gateway(CALL_SECONDS, forwarded(scope));
  const entry = { command: process.execPath, args: [strazaBin(), "mcp", "--harness", harness], ...fields };
  if (scope.managed) return entry;
  return { ...entry, env: { ...(isObject(fields.env) && fields.env), STRAZA_HOME: stateDirectory() } };
}
