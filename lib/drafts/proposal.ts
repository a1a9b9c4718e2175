import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, Refusal } from "@/lib/base/errors";
import type { Document } from "@/lib/documents/kinds";
import { byKind, type DocumentsByKind } from "@/lib/live/config";
import { compilePolicy } from "@/lib/policy/compile";
import { loadPolicy, type Policy } from "@/lib/policy/load";
import { formatProblem, isError, type Problem } from "@/lib/yaml/problem";
import { type DocumentId, idOf, keyOf } from "./keys";
import { parseText } from "./parse-text";
import type { Published } from "./published";
import type { ChangeView, Content } from "./schemas";

interface Written {
  value: Document;
  source: string;
}

export interface Change extends DocumentId {
  before?: Written;
  after?: Written;
}

/** A draft's content, held against what is live. */
export interface Proposal {
  published: Published;
  problems: Problem[];
  /** Every document that the content names, changed or not. */
  keys: string[];
  changes: Change[];
  /** Everything that would be live. */
  documents: DocumentsByKind;
  policy: Policy;
}

/** A large policy is slow to compile and again to review, so agents' calls get their turn in between. */
const MANY_RULES = 1000;
const PAUSE_MS = 10;

const faultOfFile = (message: string): Problem => ({ severity: "error", message, line: 1, column: 1 });

export async function propose(
  published: Published,
  { text, removals }: Omit<Content, "bases">,
): Promise<Proposal> {
  const file = await parseText(text);
  const problems = [...file.problems];
  const written = new Map(file.documents.map((document) => [keyOf(idOf(document.value)), document]));
  for (const key of removals.filter((key) => written.has(key))) {
    problems.push(faultOfFile(`${key} is both written and removed; do one or the other`));
  }

  const keys = [...new Set([...written.keys(), ...removals])];
  const changes = keys.flatMap((key): Change[] => {
    const [before, after] = [published.documents.get(key), written.get(key)];
    const either = after ?? before;
    return either && before?.source !== after?.source ? [{ ...idOf(either.value), before, after }] : [];
  });

  const changed = new Set(changes.map(keyOf));
  const kept = [...published.documents.values()].filter((document) => !changed.has(keyOf(document)));
  const documents = byKind(
    [...kept, ...changes.flatMap(({ after }) => after ?? [])].map(({ value }) => value),
  );
  let { policy } = published.config;
  if (changes.some(({ kind }) => kind === "PolicySet")) {
    try {
      const { localDefault } = policy.bundle;
      policy = loadPolicy(compilePolicy([...documents.PolicySet.values()], { localDefault }));
    } catch (error) {
      problems.push(faultOfFile(`the policy does not compile: ${messageOf(error)}`));
    }
  }
  if (policy.bundle.entries.length > MANY_RULES) await sleep(PAUSE_MS);
  return { published, problems, keys, changes, documents, policy };
}

/** For whatever needs the documents to be valid. */
export async function proposeValid(published: Published, content: Omit<Content, "bases">): Promise<Proposal> {
  const proposal = await propose(published, content);
  const errors = proposal.problems.filter(isError);
  if (errors.length === 0) return proposal;
  throw new Refusal("BAD_REQUEST", errors.map((problem) => formatProblem("documents", problem)).join("\n"));
}

export function changeView(id: DocumentId, before: string | null, after: string | null): ChangeView {
  const action = before === null ? "create" : after === null ? "remove" : "update";
  return { kind: id.kind, name: id.name, action, before, after };
}
