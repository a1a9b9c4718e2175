import type { List } from "@/lib/base/paged-json";
import type { CedarBlock } from "./cedar/compile";
import type { KeyIndex } from "./key-index";
import type { Rule, SubjectMatch } from "./policy-set";
import type { Capture, LocalDefault } from "./types";

/** Changes whenever a bundle would be misread by the code before it. */
export const BUNDLE_FORMAT = 1;

export interface BundledSet {
  name: string;
  match?: SubjectMatch;
  observe?: boolean;
  capture?: Capture;
}

/** What one of a bundle's `entries` holds. */
export type Entry = { set: number; rule: Rule } | { set: number; cedar: CedarBlock };

/** Policy as it travels in a signed snapshot: plain JSON that is ready to use without further work. */
export interface PolicyBundle {
  format: number;
  localDefault: LocalDefault;
  sets: BundledSet[];
  /** Each `Entry` as JSON text, parsed only once a decision needs it. In the order that picks the reported rule. */
  entries: List<string>;
  /** Leads to positions in `entries`. */
  index: KeyIndex;
  /** Some rule has path patterns. */
  seesPaths: boolean;
  /** See `spellings.ts`. */
  punctuatedNames?: string;
  longestWaitSeconds: number;
}
