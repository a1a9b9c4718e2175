import { messageOf } from "@/lib/base/errors";
import { isObject, type JsonObject, parseJson } from "@/lib/base/json";
import { LIMITS, MiB } from "@/lib/base/limits";
import type { Answer } from "@/lib/protocol/mcp/jsonrpc";
import { isSessionRevision, META, SESSION_REVISIONS, STATELESS_REVISION } from "@/lib/protocol/mcp/revisions";
import { capabilitiesOf, NO_ABILITIES, type Profile, STATELESS } from "../profile";
import { GATEWAY_INFO } from "../translate";
import type { Connection } from "./connection";
import { RefusedRequest, UpstreamFailure } from "./transport";

/** What a server says of itself. */
export interface Greeting {
  info?: JsonObject;
  capabilities: JsonObject;
  instructions?: string;
}

export function runsTasks(greeting: Greeting | undefined): boolean {
  const tasks = greeting?.capabilities.tasks as { requests?: { tools?: JsonObject } } | undefined;
  return isObject(tasks?.requests?.tools?.call);
}

export interface Agreement {
  greeting: Greeting;
  /** The one asked for, unless the server speaks only the other kind of revision. */
  profile: Profile;
}

/** The result of a request that the gateway makes for itself. An error is thrown. */
function resultOf(method: string, { kind, json }: Answer): JsonObject {
  let value: JsonObject;
  try {
    value = parseJson(json) as JsonObject;
  } catch (error) {
    throw new UpstreamFailure(`its answer to ${method} cannot be read: ${messageOf(error)}`, "no");
  }
  if (kind === "result") return value;
  throw new RefusedRequest(`it refused ${method}: ${String(value.message).slice(0, 200)}`, "no");
}

function greetingOf({ capabilities, instructions }: JsonObject, info: unknown): Greeting {
  return {
    info: isObject(info) ? info : undefined,
    capabilities: isObject(capabilities) ? capabilities : {},
    instructions: typeof instructions === "string" ? instructions : undefined,
  };
}

async function initialize(
  connection: Connection,
  profile: Profile,
  timeoutSeconds: number,
): Promise<Agreement> {
  connection.revision = undefined;
  const params = {
    protocolVersion: SESSION_REVISIONS[0],
    capabilities: capabilitiesOf(profile),
    clientInfo: GATEWAY_INFO,
  };
  const said = resultOf("initialize", await connection.request("initialize", params, { timeoutSeconds }));
  if (!isSessionRevision(said.protocolVersion)) {
    throw new RefusedRequest(`it speaks the unknown MCP revision ${said.protocolVersion}`, "no");
  }
  connection.revision = said.protocolVersion;
  await connection.notify("notifications/initialized");
  return { profile, greeting: greetingOf(said, said.serverInfo) };
}

async function discover(connection: Connection, timeoutSeconds: number): Promise<Agreement> {
  connection.revision = STATELESS_REVISION;
  const said = resultOf(
    "server/discover",
    await connection.request("server/discover", {}, { timeoutSeconds }),
  );
  if (!Array.isArray(said.supportedVersions) || !said.supportedVersions.includes(STATELESS_REVISION)) {
    throw new RefusedRequest(`it does not speak the MCP revision ${STATELESS_REVISION}`, "no");
  }
  return {
    profile: STATELESS,
    greeting: greetingOf(said, isObject(said._meta) && said._meta[META.serverInfo]),
  };
}

/** Opens with the kind of revision that the profile has, and falls back to the other. */
export async function shakeHands(
  connection: Connection,
  profile: Profile,
  seconds: number,
): Promise<Agreement> {
  const stateless = (): Promise<Agreement> => discover(connection, seconds);
  const session = (): Promise<Agreement> =>
    initialize(connection, profile === STATELESS ? NO_ABILITIES : profile, seconds);
  const [first, second] = profile === STATELESS ? [stateless, session] : [session, stateless];
  return first().catch((error) => {
    if (!(error instanceof RefusedRequest)) throw error;
    return second().catch(() => Promise.reject(error));
  });
}

const MAX_PAGES = 10_000;

/** Every item of a list, through all its pages. A cursor that comes round again ends it. */
export async function drain(
  method: string,
  field: string,
  request: (params: JsonObject) => Promise<Answer>,
): Promise<JsonObject[]> {
  const pages: JsonObject[][] = [];
  const cursors = new Set<string>();
  let cursor: string | undefined;
  let size = 0;
  while (true) {
    const answer = await request({ cursor });
    size += answer.json.length;
    if (size > LIMITS.messageBytes || pages.length === MAX_PAGES) {
      const limit = `${LIMITS.messageBytes / MiB} MiB or ${MAX_PAGES} pages`;
      throw new UpstreamFailure(`its answer to ${method} is past the limit of ${limit}`, "no");
    }
    const { [field]: items, nextCursor } = resultOf(method, answer);
    pages.push(Array.isArray(items) ? items.filter(isObject) : []);
    if (typeof nextCursor !== "string" || nextCursor === "" || cursors.has(nextCursor)) return pages.flat();
    cursors.add(nextCursor);
    cursor = nextCursor;
  }
}
