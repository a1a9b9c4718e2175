import { NO_SESSION } from "@/lib/answers/session";
import type { HarnessName } from "@/lib/harness/harness";
import { SETTINGS } from "@/lib/harness/settings";
import { GATEWAY_SERVER } from "@/lib/protocol/mcp/names";
import {
  gatewayEntries,
  isOurGateway,
  launcherIsCurrent,
  missingHooks,
  whyNotManaged,
} from "../install/inspect";
import { countGatewayTools, rehearse } from "../install/probe";
import { installedTarget } from "../install/survey";
import { launcherPath, type Target } from "../install/target";
import { fault, note, ok, type Verdict } from "./finding";

const reinstall = ({ harness, scope }: Target): string =>
  scope.managed
    ? `Have root run: straza install ${harness} --managed --server URL`
    : `Run: straza install ${harness}`;

export function checkSettings(harness: HarnessName): Verdict {
  const target = installedTarget(harness);
  if (!target) return note(`It is not governed. Run: straza install ${harness}`);
  const settings = SETTINGS[harness].open(target.scope);
  const { path } = settings.hooks;
  const missing = missingHooks(target, settings);
  if (missing.length > 0)
    return fault(`${path} has a missing or altered hook for ${missing.join(", ")}. ${reinstall(target)}`);
  if (!launcherIsCurrent(target)) {
    return fault(
      `${launcherPath(target)} is missing, altered or made for another copy of Node or straza. ${reinstall(target)}`,
    );
  }
  const obstacles = [
    ...settings.obstacles(),
    ...(SETTINGS[harness].overrides?.(target.scope, settings, process.cwd()) ?? []),
  ];
  if (obstacles.length > 0) return fault(obstacles.join(" "));
  const shortfall = target.scope.managed && whyNotManaged(harness);
  return shortfall
    ? note(`Sessions attest advisory, not managed, because ${shortfall}.`)
    : ok(`The hooks are in ${path}.`);
}

export function checkHook(target: Target): Promise<Verdict> {
  return rehearse(target, ({ ask }) => {
    if (!ask()) return fault(`It lets a malformed call through. ${reinstall(target)}`);
    const refusal = ask("echo straza doctor");
    // Policy may well deny the command. These are the answers of a hook that could not decide.
    const undecided = refusal && (refusal === NO_SESSION || /fail-closed|stay denied/.test(refusal));
    return undecided ? fault(refusal) : ok("It checks in, decides a call, and denies a malformed one.");
  });
}

export async function checkGateway(target: Target): Promise<Verdict> {
  const { harness, scope } = target;
  const { file, at } = SETTINGS[harness].open(scope).servers;
  if (!isOurGateway(harness, file.get(...at, GATEWAY_SERVER))) {
    return fault(
      `${file.path} has a missing or altered MCP server "${GATEWAY_SERVER}". ${reinstall(target)}`,
    );
  }
  const other = gatewayEntries(harness, process.cwd()).find(({ isOurs }) => !isOurs);
  if (other) {
    return fault(
      `The MCP server "${other.name}" in ${other.path} can pass for the gateway, so the gateway's calls count as direct ones. Rename or remove it.`,
    );
  }
  return ok(`It starts and lists ${await countGatewayTools(target)} tools.`);
}
