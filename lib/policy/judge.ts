import type { Action } from "./action";
import type { Scene } from "./match/field";
import type { Gate, RuleRef, Subject } from "./types";

/** What is being decided. */
export interface Question extends Scene {
  subject: Subject;
  /** Asks whether any arguments at all could be allowed, rather than the event's own. */
  anyArguments: boolean;
}

/** What one rule says about one action. */
export type Verdict =
  | { effect: "deny"; rule: RuleRef; reason: string }
  | {
      effect: "allow";
      rule: RuleRef;
      /** False when a gated rule matched only broadly: it adds its gate and no more. */
      grants: boolean;
      gate?: Gate;
      check?: "classify" | "serverCheck";
      /** The approval rules, as `<set>/<rule>`, whose gates this grant lifts from the action. */
      waives?: readonly string[];
    };

/** A rule or a Cedar block, ready to run. */
export interface Judge {
  verdictsOn(action: Action, question: Question): readonly Verdict[];
  /** Whether it would look inside this event's command, so that a line must parse. */
  readsCommands(question: Question): boolean;
}

export const NO_VERDICT: readonly Verdict[] = [];
