import { sha256 } from "@/lib/base/digest";
import type { Document, DocumentKind } from "@/lib/documents/kinds";
import type { DocumentOf } from "@/lib/live/config";
import { keyOf } from "../keys";
import type { Change, Proposal } from "../proposal";
import type { Risk, TestResult } from "../schemas";
import { brokenElsewhere } from "../tests";
import { quoted } from "../words";
import { appRisks, budgetRisks, flowRisks, knowledgeRisks, providerRisks, roleRisks } from "./documents";
import { policySetRisks } from "./policy-set";

/** Says what a change may loosen. It is silent only where it can show that nothing is. */
type Analysis<Kind extends DocumentKind> = (
  before: DocumentOf<Kind> | undefined,
  after: DocumentOf<Kind> | undefined,
  proposal: Proposal,
) => string[];

const ANALYSES: { [Kind in DocumentKind]: Analysis<Kind> } = {
  PolicySet: policySetRisks,
  Role: roleRisks,
  App: appRisks,
  KnowledgePack: knowledgeRisks,
  ModelProvider: providerRisks,
  Budget: budgetRisks,
  Flow: flowRisks,
};

/** Nobody weighs a hundred risks one by one, so the rest of a document's become one. */
const MOST_RISKS = 20;

function riskOf(document: string, message: string, digestOfChange = ""): Risk {
  return { id: sha256(`${digestOfChange} ${document} ${message}`).slice(0, 32), document, message };
}

function risksOfChange(change: Change, proposal: Proposal): Risk[] {
  const { before, after } = change;
  const analyse = ANALYSES[change.kind] as (a?: Document, b?: Document, proposal?: Proposal) => string[];
  const messages = [...new Set(analyse(before?.value, after?.value, proposal))];
  if (messages.length > MOST_RISKS) {
    const rest = messages.splice(MOST_RISKS - 1);
    messages.push(`Loosens ${rest.length} more things. Read the whole difference.`);
  }
  const digest = sha256(JSON.stringify([before?.source, after?.source]));
  return messages.map((message) => riskOf(keyOf(change), message, digest));
}

export function risksOf(proposal: Proposal, tests: readonly TestResult[]): Risk[] {
  const broken = brokenElsewhere(proposal, tests).map(({ set, name, mismatches }) =>
    riskOf(
      `PolicySet/${set}`,
      `Its test ${quoted(name)} passes now, and would fail (${mismatches.join("; ")}).`,
    ),
  );
  return [...proposal.changes.flatMap((change) => risksOfChange(change, proposal)), ...broken];
}
