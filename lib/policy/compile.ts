import { BUNDLE_FORMAT, type BundledSet, type Entry, type PolicyBundle } from "./bundle";
import { compileCedar } from "./cedar/compile";
import { gateOf } from "./gate";
import { buildKeyIndex } from "./key-index";
import { cedarKeys, READS_COMMANDS, ruleKeys } from "./keys";
import type { PolicySet } from "./policy-set";
import { looksAtCommands } from "./rule";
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

function keysOf(entry: Entry): string[] {
  if ("cedar" in entry) return [...cedarKeys(entry.cedar), READS_COMMANDS];
  return looksAtCommands(entry.rule) ? [...ruleKeys(entry.rule), READS_COMMANDS] : ruleKeys(entry.rule);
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
  const positions = new Map<string, number[]>();
  for (const [position, entry] of entries.entries()) {
    for (const key of new Set(keysOf(entry))) {
      if (!positions.has(key)) positions.set(key, []);
      positions.get(key)?.push(position);
    }
  }
  const enforced = entries.filter(({ set }) => ordered[set]?.spec.enforcement !== "observe");
  return {
    format: BUNDLE_FORMAT,
    localDefault: options.localDefault,
    sets: ordered.map(bundleSet),
    entries: entries.map((entry) => JSON.stringify(entry)),
    index: buildKeyIndex(positions),
    seesPaths: entries.some((entry) => "rule" in entry && entry.rule.paths !== undefined),
    longestWaitSeconds: enforced.reduce((longest, entry) => Math.max(longest, longestWait(entry)), 0),
  };
}
