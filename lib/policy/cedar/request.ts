import type { CedarValueJson, Context, StatefulAuthorizationCall } from "@cedar-policy/cedar-wasm/nodejs";
import { compareDecimals } from "@/lib/base/decimal";
import { ExactNumber, isObject } from "@/lib/base/json";
import type { Action } from "../action";
import type { Question } from "../judge";
import { resourceOf } from "../keys";

export type Request = Omit<StatefulAuthorizationCall, "preparsedPolicySetId">;

/** Keys by which JSON would pass itself off as an entity or an extension value. */
const ESCAPES = new Set(["__entity", "__extn", "__expr"]);

/** Cedar has whole numbers, and decimals with up to four places. Any other number stays text. */
function numberOf(text: string, huge: Set<string>): CedarValueJson {
  const number = Number(text);
  if (Number.isSafeInteger(number) && compareDecimals(text, String(number)) === 0) return number;
  huge.add(text.replace(/^-/, ""));
  return /^-?\d{1,14}\.\d{1,4}$/.test(text) ? { __extn: { fn: "decimal", arg: text } } : text;
}

/** Cedar has no null, so one counts as missing. */
function cedarValue(value: unknown, huge: Set<string>): CedarValueJson | undefined {
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value === "boolean") return value;
  if (typeof value === "number") return numberOf(String(value), huge);
  if (value instanceof ExactNumber) return numberOf(value.text, huge);
  if (Array.isArray(value))
    return value.map((item) => cedarValue(item, huge)).filter((item) => item !== undefined);
  return isObject(value) ? recordOf(value, huge) : undefined;
}

function recordOf(object: object, huge: Set<string>): Context {
  return Object.fromEntries(
    Object.entries(object).flatMap(([key, item]) => {
      const value = ESCAPES.has(key) ? undefined : cedarValue(item, huge);
      return value === undefined ? [] : [[key.toWellFormed(), value]];
    }),
  );
}

/** The request, and the digits of the numbers in it that had to stay text. */
export function requestOf(
  action: Action,
  question: Question,
  commandText: string | undefined,
  withArguments: boolean,
): { request: Request; hugeNumbers: ReadonlySet<string> } {
  const hugeNumbers = new Set<string>();
  const { subject, event, place } = question;
  const { tool, command, paths } = action;
  const { user, roles, ...attributes } = subject;
  const principal = { type: "User", id: user };
  const resource = { type: "Tool", id: resourceOf(action, question).toWellFormed() };
  const servers = tool === "mcp.call" ? [{ type: "Server", id: (event.app ?? "").toWellFormed() }] : [];
  const hasPaths = !command && paths.named.length > 0;
  const request = {
    principal,
    action: { type: "Action", id: tool ?? "" },
    resource,
    context: recordOf(
      {
        ...event,
        tool,
        command: commandText,
        argv: command?.argv,
        program: command?.program,
        paths: hasPaths ? [...new Set(paths.named)] : undefined,
        realPaths: hasPaths ? paths.real : undefined,
        args: withArguments ? (event.args ?? {}) : undefined,
        granted: event.granted ?? false,
        cwd: command?.cwd ?? place.cwd,
        home: place.home,
      },
      hugeNumbers,
    ),
    entities: [
      {
        uid: principal,
        attrs: recordOf(attributes, hugeNumbers),
        parents: roles.map((id) => ({ type: "Role", id })),
      },
      { uid: resource, attrs: {}, parents: servers },
    ],
  };
  return { request, hugeNumbers };
}
