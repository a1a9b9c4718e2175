import type { Rule, SubjectMatch } from "../policy-set";
import { error, type Remark, warning } from "./remark";

const POOL_KEYS = ["roles", "deciders", "approvers"] as const;
const CLOCKS = {
  hold: ["timeoutSeconds", "retryTTLSeconds", "waitSeconds"],
  ticket: ["ticketTTLSeconds", "grantTTLSeconds"],
} as const;

function* lintPool({ approve = {} }: Rule, match: SubjectMatch | undefined): Generator<Remark> {
  const { roles = [], deciders = [], approvers = [], quorum = 1, selfApproval } = approve;
  const isOpenEnded = roles.length > 0 || approvers.some((selector) => !selector.startsWith("user:"));
  const people = Math.max(1, deciders.length + approvers.length);
  if (!isOpenEnded && quorum > people) {
    yield warning(
      `quorum ${quorum} can never be met, as only ${people} may decide; name more approvers`,
      "approve",
      "quorum",
    );
  }
  if (match?.identity?.agencyMode?.every((mode) => mode === "autonomous")) return;
  if (selfApproval && quorum === 1) {
    yield warning(
      "with selfApproval a person can approve their own call; remove it, or use mode: confirm",
      "approve",
      "selfApproval",
    );
  } else if (
    !POOL_KEYS.some((key) => approve[key]?.length) &&
    (match?.identity?.userType?.includes("human") ?? true)
  ) {
    yield warning(
      "it names no approver, so a person without a sponsor approves their own call; add approve.roles, or use mode: confirm",
      "mode",
    );
  }
}

/** Whether an approval rule would ask the people, and keep the clocks, that its author meant. */
export function* lintApproval(rule: Rule, match: SubjectMatch | undefined): Generator<Remark> {
  const { mode, approve } = rule;
  if (mode !== "approve" && mode !== "confirm") {
    if (approve)
      yield error("the approve block would be ignored; add mode: approve or mode: confirm", "approve");
    return;
  }
  if (mode === "approve") yield* lintPool(rule, match);
  else if (POOL_KEYS.some((key) => approve?.[key]?.length) || (approve?.quorum ?? 1) > 1) {
    yield error(
      "only the requester decides a confirmation; remove the approvers and quorum, or use mode: approve",
      "approve",
    );
  }
  const other = approve?.class === "ticket" ? "hold" : "ticket";
  for (const key of CLOCKS[other]) {
    if (approve?.[key] !== undefined)
      yield warning(`${key} has no effect, as it belongs to class: ${other}`, "approve", key);
  }
  if ((approve?.waitSeconds ?? 0) > (approve?.timeoutSeconds ?? Number.POSITIVE_INFINITY)) {
    yield warning("the wait ends with the decision window; raise timeoutSeconds", "approve", "waitSeconds");
  }
}
