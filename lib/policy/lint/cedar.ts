import type { TypeAndId } from "@cedar-policy/cedar-wasm/nodejs";
import { nearest, suggest } from "@/lib/yaml/nearest";
import { CedarFault, compileParsed, entitiesOf, type ParsedPolicy, parseCedar } from "../cedar/compile";
import { isOverflow } from "../cedar/engine";
import { TOOLS } from "../types";
import { error, type Remark, warning } from "./remark";

const ANNOTATIONS = ["id", "reason", "approval", "approval_wait"];
const TYPES = { principal: ["User", "Role"], action: ["Action"], resource: ["Tool", "Server"] };
const SCOPE = ["principal", "action", "resource"] as const;

const isGated = ({ json }: ParsedPolicy): boolean => "approval" in (json.annotations ?? {});

function* lintAnnotations(policy: ParsedPolicy): Generator<Remark> {
  const { annotations = {}, effect } = policy.json;
  // A misspelt @approval would leave a plain permit.
  for (const name of Object.keys(annotations).filter((it) => !ANNOTATIONS.includes(it))) {
    const meant = nearest(name, ["approval", "approval_wait"]);
    if (meant) yield error(`unknown annotation @${name}; did you mean @${meant}?`);
  }
  if (effect === "forbid" && isGated(policy))
    yield error("@approval belongs on a permit, as a forbid always denies");
  if ("approval_wait" in annotations && !isGated(policy))
    yield error("@approval_wait asks nobody by itself; add @approval");
}

function* lintScope({ json }: ParsedPolicy): Generator<Remark> {
  for (const part of SCOPE) {
    for (const { type, id } of entitiesOf(json[part]) ?? []) {
      const isParent = type === "Role" || type === "Server";
      if (!TYPES[part].includes(type))
        yield warning(`it can never fire: no ${part} is a ${type}; ${suggest(type, TYPES[part])}`);
      else if (isParent && json[part].op === "==")
        yield warning(`it can never fire: write ${part} in ${type}::"${id}"`);
      else if (part === "action" && !TOOLS.some((tool) => tool === id)) {
        yield warning(`it can never fire: no action is "${id}"; ${suggest(id, TOOLS)}`);
      }
    }
  }
}

/** What a policy applies to: for each part of its scope the entities that it names, and its conditions. */
interface Reach {
  id: string;
  scope: (TypeAndId[] | undefined)[];
  conditions: string[];
}

function reachOf({ id, json }: ParsedPolicy): Reach {
  const [principals, actions, resources] = SCOPE.map((part) => entitiesOf(json[part]));
  // An MCP tool belongs to one action, whether or not the scope says so.
  const isMcp = resources?.every((it) => it.type === "Server" || it.id.includes("__"));
  const scope = [
    principals,
    actions ?? (isMcp ? [{ type: "Action", id: "mcp.call" }] : undefined),
    resources,
  ];
  return { id, scope, conditions: json.conditions.map((clause) => JSON.stringify(clause)) };
}

const holds = (outer: TypeAndId, inner: TypeAndId): boolean =>
  outer.type === inner.type
    ? outer.id === inner.id
    : outer.type === "Server" && inner.id.startsWith(`${outer.id}__`);

/** Whether one policy applies wherever another does. */
function covers(wide: Reach, narrow: Reach): boolean {
  const coversPart = (outer: TypeAndId[] | undefined, part: number): boolean =>
    !outer || narrow.scope[part]?.every((inner) => outer.some((it) => holds(it, inner))) === true;
  return (
    wide.scope.every(coversPart) && wide.conditions.every((clause) => narrow.conditions.includes(clause))
  );
}

function* lintPolicies(policies: readonly ParsedPolicy[], ids: Set<string>): Generator<Remark> {
  const plainPermits = policies
    .filter((policy) => policy.json.effect === "permit" && !isGated(policy))
    .map(reachOf);
  for (const policy of policies) {
    compileParsed("", policy);
    const remarks = [...lintAnnotations(policy), ...lintScope(policy)];
    if (ids.has(policy.id)) remarks.push(error("another rule or policy in this set has this id; rename one"));
    ids.add(policy.id);
    const reach = isGated(policy) && reachOf(policy);
    const plain = reach && plainPermits.find((permit) => covers(permit, reach));
    if (plain)
      remarks.push(
        warning(
          `its @approval never asks anyone, as the plain permit ${plain.id} allows the same calls; narrow that one`,
        ),
      );
    for (const remark of remarks)
      yield {
        ...remark,
        message: `Cedar policy ${policy.id}: ${remark.message}`,
        path: ["cedar"],
        line: policy.line,
      };
  }
}

export function lintCedar(block: string, ruleIds: ReadonlySet<string>): Remark[] {
  try {
    return [...lintPolicies(parseCedar(block), new Set(ruleIds))];
  } catch (cause) {
    if (cause instanceof CedarFault)
      return [{ ...error(`Cedar: ${cause.message}`, "cedar"), line: cause.line }];
    if (!isOverflow(cause)) throw cause;
    return [
      error(
        "Cedar: an expression nests too deeply; split it, or use a set with contains() for a long chain",
        "cedar",
      ),
    ];
  }
}
