import { Refusal } from "@/lib/base/errors";
import type { Action } from "./action";
import { BUNDLE_FORMAT, type BundledSet, type Entry, type PolicyBundle } from "./bundle";
import { compileCedarJudge } from "./cedar/judge";
import type { Judge } from "./judge";
import { candidatesIn } from "./keys";
import type { Scene } from "./match/field";
import { RuleJudge } from "./rule";

interface LoadedEntry {
  set: BundledSet;
  judge: Judge;
}

/** A bundle that decisions can use. Each entry is built the first time that the index leads to it. */
export interface Policy {
  bundle: PolicyBundle;
  /** The positions of the entries that could have a verdict on an action. */
  candidates(action: Action, scene: Scene): readonly number[];
  entryAt(position: number): LoadedEntry;
}

function loadEntry({ entries, sets }: PolicyBundle, position: number): LoadedEntry {
  const entry: Entry = JSON.parse(entries.at(position) ?? "");
  const set = sets[entry.set];
  if (!set) throw new Error("the policy bundle is damaged");
  const judge =
    "rule" in entry ? new RuleJudge(set.name, entry.rule) : compileCedarJudge(set.name, entry.cedar);
  return { set, judge };
}

export function loadPolicy(bundle: PolicyBundle): Policy {
  if (bundle.format !== BUNDLE_FORMAT) {
    throw new Refusal(
      "CONFLICT",
      `this version cannot read policy format ${bundle.format}; upgrade Countersign`,
    );
  }
  const loaded = new Map<number, LoadedEntry>();
  return {
    bundle,
    candidates: (action, scene) => candidatesIn(bundle.index, action, scene),
    entryAt(position) {
      let entry = loaded.get(position);
      if (!entry) {
        entry = loadEntry(bundle, position);
        loaded.set(position, entry);
      }
      return entry;
    },
  };
}
