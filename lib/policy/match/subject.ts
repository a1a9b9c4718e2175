import type { Rule, SubjectMatch } from "../policy-set";
import { ATTESTATIONS, type Subject } from "../types";

const listed = (list: readonly string[] | undefined, value: string | undefined): boolean =>
  list === undefined || (value !== undefined && list.includes(value));

export function matchesSubject(match: SubjectMatch | undefined, subject: Subject): boolean {
  if (!match) return true;
  const { roles, users, identity } = match;
  return (
    (roles === undefined || subject.roles.some((role) => roles.includes(role))) &&
    listed(users, subject.user) &&
    listed(identity?.userType, subject.userType) &&
    listed(identity?.agencyMode, subject.agencyMode) &&
    listed(identity?.swarmId, subject.swarmId)
  );
}

function isAtLeast(version: string, least: string): boolean {
  const [, numbers, prerelease] = /^v?(\d+(?:\.\d+)*)(-)?/.exec(version) ?? [];
  if (numbers === undefined) return false;
  const parts = numbers.split(".").map(Number);
  const leastParts = least.split(".").map(Number);
  for (let at = 0; at < Math.max(parts.length, leastParts.length); at++) {
    const difference = (parts[at] ?? 0) - (leastParts[at] ?? 0);
    if (difference !== 0) return difference > 0;
  }
  return prerelease === undefined;
}

function isHarness(required: string, harness = ""): boolean {
  const [requiredName, least] = required.split(/ *>= */);
  const [name, version = ""] = harness.split("/");
  return name === requiredName && (least === undefined || isAtLeast(version, least));
}

/** The part of a rule's `require` that the subject does not meet, in words. */
export function unmetRequirement(
  { attestation, harness }: NonNullable<Rule["require"]>,
  subject: Subject,
): string | undefined {
  if (
    attestation &&
    ATTESTATIONS.indexOf(subject.attestation ?? "none") < ATTESTATIONS.indexOf(attestation)
  ) {
    return `attestation ${attestation}`;
  }
  if (harness && !harness.some((required) => isHarness(required, subject.harness))) {
    return `the harness ${harness.join(" or ")}`;
  }
  return undefined;
}
