import { hash } from "node:crypto";
import type { LocalDefault } from "@/lib/policy/types";
import { EFFECTS, type Effect } from "@/lib/protocol/audit-entry";
import type { StoreLocation } from "@/lib/store/open";
import { describeCall, parseCall } from "./call";
import { comparer, type Ending } from "./compare";
import type { Side } from "./gateway";
import { type RecordRow, readDecisions } from "./records";
import type { Example, Report } from "./report";
import { Tally } from "./tally";

export interface Job {
  location: StoreLocation;
  since: number;
  until: number;
  live: Side;
  draft: Side;
  localDefault: LocalDefault;
}

/** What is remembered of a distinct call. */
type Finding =
  | "unchanged"
  | "unjudged"
  | "unreadable"
  | (Pick<Example, "user" | "tool" | "call"> & { live?: Ending; draft: Ending });

/** Past this many distinct calls the memory starts over, and a call may be decided again. */
const MOST_REMEMBERED = 2_000_000;

/** An event holds no object, and a string no bare quote, so this is where it ends. What follows differs each time. */
const AFTER_EVENT = /\},"\w+":/;

/** The details up to the end of the event. Finding that in the text spares parsing each record. */
function callText(details: string): string {
  const eventAt = details.indexOf('"event":{');
  if (!details.startsWith('{"subject":') || eventAt === -1) return details;
  const end = details.slice(eventAt).search(AFTER_EVENT);
  return end === -1 ? details : `${details.slice(0, eventAt + end)}}}`;
}

/** A call that ran on an approval was held first. */
const recordedEffect = ([, , , effect, ref]: RecordRow): Effect | undefined =>
  ref === null ? EFFECTS.find((known) => known === effect) : "hold";

/** Holds the recorded decisions against both sides. It keeps its thread busy, so the server runs it elsewhere. */
export async function scan({ location, since, until, live, draft, localDefault }: Job): Promise<Report> {
  const compare = comparer(live, draft, localDefault);
  const findings = new Map<string, Finding>();
  const counts = { records: 0, distinct: 0, unchanged: 0, unjudged: 0, unreadable: 0 };
  const tallies = { deny: new Tally(), hold: new Tally(), allow: new Tally() };

  function examine(details: string, source: string | null): Finding {
    const call = parseCall(details, source);
    if (!call) return "unreadable";
    counts.distinct++;
    const comparison = compare(call);
    if (comparison === "same") return "unchanged";
    const { live, draft } = comparison;
    return draft
      ? { user: call.subject.user, tool: call.event.tool, call: describeCall(call.event), live, draft }
      : "unjudged";
  }

  function findingOf([, , source, , , details]: RecordRow): Finding {
    if (details === null) return "unreadable";
    const key = hash("sha256", `${source}${callText(details)}`, "binary");
    let finding = findings.get(key);
    if (!finding) {
      if (findings.size === MOST_REMEMBERED) findings.clear();
      finding = examine(details, source);
      findings.set(key, finding);
    }
    return finding;
  }

  function count(row: RecordRow): void {
    const finding = findingOf(row);
    if (typeof finding === "string") return void counts[finding]++;
    const { user, tool, call, live, draft } = finding;
    // Where live policy reads arguments, the record says what it made of them.
    const was = live?.effect ?? recordedEffect(row);
    if (was === undefined) counts.unjudged++;
    else if (was === draft.effect) counts.unchanged++;
    else {
      const rule = draft.effect === "allow" ? (live?.rule ?? draft.rule) : draft.rule;
      tallies[draft.effect].add({ record: row[0], at: row[1], user, tool, call, was, rule });
    }
  }

  for await (const page of readDecisions(location, since, until)) {
    counts.records += page.length;
    for (const row of page) count(row);
  }
  return {
    ...counts,
    newly: { deny: tallies.deny.shift(), hold: tallies.hold.shift(), allow: tallies.allow.shift() },
  };
}
