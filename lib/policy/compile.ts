import { BUNDLE_FORMAT, type BundledSet, type Entry, type PolicyBundle } from "./bundle";
import { compileCedar } from "./cedar/compile";
import { gateOf } from "./gate";
import { buildKeyIndex, type Key } from "./key-index";
import { cedarKeys, ruleKeys } from "./keys";
import type { PolicySet } from "./policy-set";
import { looksAtCommands } from "./rule";
import { punctuatedNames } from "./spellings";
import type { LocalDefault } from "./types";

export type { PolicyBundle } from "./bundle";

function inReportingOrder(a: PolicySet, b: PolicySet): number {
  return (b.spec.priority ?? 0) - (a.spec.priority ?? 0) || (a.metadata.name < b.metadata.name ? -1 : 1);
}

function bundleSet({ metadata, spec: { match, enforcement, capture } }: PolicySet): BundledSet {
  const observe = enforcement === "observe";
  return {
    name: metadata.name,
    ...(match && { match }),
    ...(observe && { observe }),
    ...(capture?.conversations && !observe && { capture: capture.mode ?? "redact" }),
  };
}

function entriesOf({ metadata, spec }: PolicySet, set: number): Entry[] {
  const rules = (spec.rules ?? []).map(({ description: _, ...rule }) => ({ set, rule }));
  return spec.cedar === undefined
    ? rules
    : [...rules, { set, cedar: compileCedar(metadata.name, spec.cedar) }];
}

function keysOf(entry: Entry): Key[] {
  const keys = "cedar" in entry ? cedarKeys(entry.cedar) : ruleKeys(entry.rule);
  return "cedar" in entry || looksAtCommands(entry.rule) ? [...keys, ["readsCommands", ""]] : keys;
}

function longestWait(entry: Entry): number {
  const gates = "cedar" in entry ? entry.cedar.policies.map(({ gate }) => gate) : [gateOf("", entry.rule)];
  return gates.reduce((longest, gate) => Math.max(longest, gate?.waitSeconds ?? 0), 0);
}

/** Does at publishing time all that a hook should not have to. The sets must have passed validation. */
export function compilePolicy(
  sets: readonly PolicySet[],
  options: { localDefault: LocalDefault },
): PolicyBundle {
  const ordered = sets.toSorted(inReportingOrder);
  const entries = ordered.flatMap(entriesOf);
  const enforced = entries.filter(({ set }) => ordered[set]?.spec.enforcement !== "observe");
  return {
    format: BUNDLE_FORMAT,
    localDefault: options.localDefault,
    sets: ordered.map(bundleSet),
    entries: entries.map((entry) => JSON.stringify(entry)),
    index: buildKeyIndex(entries.map(keysOf)),
    seesPaths: entries.some((entry) => "rule" in entry && entry.rule.paths !== undefined),
    punctuatedNames: punctuatedNames(entries),
    longestWaitSeconds: enforced.reduce((longest, entry) => Math.max(longest, longestWait(entry)), 0),
  };
}
