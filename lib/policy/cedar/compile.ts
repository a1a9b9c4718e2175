import type { DetailedError, EntityUidJson, PolicyJson, TypeAndId } from "@cedar-policy/cedar-wasm/nodejs";
import { DAY_SECONDS, parseDuration } from "../duration";
import { parseSelector, SELECTOR_FORMS, splitSelectors } from "../selectors";
import type { Gate } from "../types";
import { withCedar } from "./engine";

export interface CedarPolicy {
  /** Its `@id`, or else `policy<position>`. */
  id: string;
  text: string;
  effect: "permit" | "forbid";
  /** What it comes to for the most favourable arguments. Absent if those escape it. */
  atBest?: string;
  gate?: Gate;
  reason?: string;
  /** What its scope is limited to. */
  actions?: string[];
  tool?: string;
  server?: string;
}

export interface CedarBlock {
  policies: CedarPolicy[];
}

/** A fault in a Cedar block, at a line of its text. */
export class CedarFault extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

export interface ParsedPolicy {
  id: string;
  text: string;
  json: PolicyJson;
  line: number;
}

const DEFAULT_WAIT_SECONDS = 600;

function faultOf([error]: DetailedError[], block: string): CedarFault {
  const [location] = error?.sourceLocations ?? [];
  // Cedar counts bytes.
  const before = Buffer.from(block)
    .subarray(0, location?.start ?? 0)
    .toString();
  const hint = error?.help ?? location?.label;
  return new CedarFault(`${error?.message}${hint ? `; ${hint}` : ""}`, before.split("\n").length);
}

/** A block's policies in the order that they are written. */
export function parseCedar(block: string): ParsedPolicy[] {
  const parts = withCedar(({ cedar }) => cedar.policySetTextToParts(block));
  if (parts.type === "failure") throw faultOf(parts.errors, block);
  if (parts.policy_templates.length > 0) throw new CedarFault("a template's ?slots cannot be filled here", 1);
  // Cedar returns them sorted by the text of their positions: 0, 1, 10, 11, 2.
  const positions = parts.policies.map((_, position) => String(position)).sort();
  const ordered: string[] = [];
  for (const [index, text] of parts.policies.entries()) ordered[Number(positions[index])] = text;

  let offset = 0;
  let line = 1;
  return ordered.map((text, position) => {
    const start = Math.max(offset, block.indexOf(text, offset));
    line += block.slice(offset, start).split("\n").length - 1;
    offset = start;
    const parsed = withCedar(({ cedar }) => cedar.policyToJson(text));
    if (parsed.type === "failure") throw new CedarFault(faultOf(parsed.errors, text).message, line);
    return { id: parsed.json.annotations?.id || `policy${position}`, text, json: parsed.json, line };
  });
}

function gateOf(setName: string, { id, json, line }: ParsedPolicy): Gate | undefined {
  const { annotations = {} } = json;
  if (!("approval" in annotations)) return undefined;
  const entries = splitSelectors(annotations.approval ?? "");
  const approvers = entries.filter((entry) => !entry.startsWith("wait="));
  const wrong = approvers.find((approver) => !parseSelector(approver));
  if (wrong) throw new CedarFault(`"${wrong}" names no approver; use ${SELECTOR_FORMS}`, line);
  const wait = annotations.approval_wait ?? entries.find((entry) => entry.startsWith("wait="))?.slice(5);
  const waitSeconds = wait === undefined ? DEFAULT_WAIT_SECONDS : parseDuration(wait);
  if (waitSeconds === undefined || waitSeconds > DAY_SECONDS) {
    throw new CedarFault(`the wait "${wait}" must be a time such as 90s, 10m or 1h, and at most a day`, line);
  }
  return {
    setName,
    ruleId: id,
    mode: "approve",
    class: "lasting",
    roles: [],
    sponsor: false,
    approvers: approvers.length > 0 ? approvers : ["role:editor"],
    quorum: 1,
    selfApproval: false,
    requirePasskey: false,
    binding: "call",
    windowSeconds: DAY_SECONDS,
    waitSeconds,
    useSeconds: DAY_SECONDS,
    ...(annotations.reason && { reason: annotations.reason }),
  };
}

const uidOf = (entity: EntityUidJson): TypeAndId => ("__entity" in entity ? entity.__entity : entity);

/** The entities that one part of a scope names. Undefined if it admits any. */
export function entitiesOf(scope: PolicyJson["principal" | "action" | "resource"]): TypeAndId[] | undefined {
  if ("entities" in scope) return scope.entities.map(uidOf);
  if ("entity" in scope) return [uidOf(scope.entity)];
  return "in" in scope && scope.in && "entity" in scope.in ? [uidOf(scope.in.entity)] : undefined;
}

/** A clause may depend on the arguments if it uses the context for anything but the tool's identity. */
function atBest({ text, json }: ParsedPolicy): string | undefined {
  const identity = /\{"Var":"context"\},"attr":"(?:kind|tool|app|toolName|granted)"/g;
  const conditions = json.conditions.filter(
    (clause) => !JSON.stringify(clause).replace(identity, "").includes('{"Var":"context"}'),
  );
  if (conditions.length === json.conditions.length) return text;
  const relaxed =
    json.effect === "permit"
      ? withCedar(({ cedar }) => cedar.policyToText({ ...json, conditions }))
      : undefined;
  if (relaxed?.type === "failure") return "permit (principal, action, resource);";
  return relaxed?.text;
}

export function compileParsed(setName: string, parsed: ParsedPolicy): CedarPolicy {
  const { id, text, json } = parsed;
  const [resource] = entitiesOf(json.resource) ?? [];
  return {
    id,
    text,
    effect: json.effect,
    atBest: atBest(parsed),
    gate: gateOf(setName, parsed),
    reason: json.annotations?.reason || undefined,
    actions: entitiesOf(json.action)?.map((action) => action.id),
    tool: resource?.type === "Tool" ? resource.id : undefined,
    server: resource?.type === "Server" ? resource.id : undefined,
  };
}

export function compileCedar(setName: string, block: string): CedarBlock {
  return { policies: parseCedar(block).map((parsed) => compileParsed(setName, parsed)) };
}
