import type { PolicySet } from "../policy-set";
import { lintApproval } from "./approval";
import { lintCedar } from "./cedar";
import { lintReach, shadowsIn } from "./reach";
import { error, type Remark } from "./remark";
import { lintRule } from "./rule";

/** The checks that the schema cannot make. A set without errors can be compiled. */
export function lintPolicySet({ spec }: PolicySet): Remark[] {
  const { rules = [], cedar, capture } = spec;
  if (rules.length === 0 && !cedar && !capture) return [error("a PolicySet needs rules, cedar or capture")];
  const shadows = shadowsIn(rules);
  const ids = new Set<string>();
  const ruleRemarks = rules.flatMap((rule, position) => {
    const remarks = [...lintRule(rule), ...lintApproval(rule, spec.match)];
    if (ids.has(rule.id)) remarks.push(error("another rule in this set has this id; rename one", "id"));
    ids.add(rule.id);
    if (!remarks.some(({ severity }) => severity === "error")) remarks.push(...lintReach(rule, shadows));
    return remarks.map((remark) => ({
      ...remark,
      message: `rule ${rule.id}: ${remark.message}`,
      path: ["rules", position, ...remark.path],
    }));
  });
  return cedar ? [...ruleRemarks, ...lintCedar(cedar, ids)] : ruleRemarks;
}
