import { isDeepStrictEqual } from "node:util";
import type { DocumentKind } from "@/lib/documents/kinds";
import type { DocumentOf } from "@/lib/live/config";
import { maskSecrets } from "@/lib/masking/mask";
import { compileGlob, hasWildcard, literalPrefix } from "@/lib/policy/match/glob";
import { regexOf } from "@/lib/policy/match/pattern";
import { quoteArgv } from "@/lib/policy/shell/quote";
import { listOf, quoted } from "../words";
import { includesAll } from "./scope";

type Maybe<Kind extends DocumentKind> = DocumentOf<Kind> | undefined;

const ACCESS_LISTS = ["tools", "prompts", "resources"] as const;

/** Whether every name that `narrow` matches is sure to match `wide`. */
function globCovers(wide: string, narrow: string): boolean {
  if (wide === "*") return true;
  if (regexOf(wide) !== undefined || regexOf(narrow) !== undefined) return false;
  if (!hasWildcard(narrow)) return compileGlob(wide)(narrow);
  return wide === `${literalPrefix(wide)}*` && narrow.startsWith(literalPrefix(wide));
}

export function roleRisks(before: Maybe<"Role">, after: Maybe<"Role">): string[] {
  const rows = after?.spec.access ?? [];
  const risks = rows.flatMap((row) =>
    ACCESS_LISTS.flatMap((list) => {
      const held = new Set(before?.spec.access.flatMap((old) => (old.app === row.app ? old[list] : [])));
      const wide = [...held].filter(hasWildcard);
      const gained = row[list].filter(
        (glob) => !held.has(glob) && !wide.some((old) => globCovers(old, glob)),
      );
      return gained.length > 0
        ? [`Its holders gain the ${list} ${listOf(gained.map(quoted), "and")} of ${row.app}.`]
        : [];
    }),
  );
  if (before && after && before.spec.kind !== after.spec.kind) {
    risks.push(`It becomes an ${after.spec.kind} role, and keeps its holders.`);
  }
  return risks;
}

function secretsNamedIn(spec: object): string {
  const names = [...JSON.stringify(spec).matchAll(/\$\{(?:secret|userSecret):([^}]+)\}/g)].map(
    ([, name = ""]) => name,
  );
  return names.length > 0 ? `, with the secrets ${[...new Set(names)].join(", ")}` : "";
}

/** Even a new comment counts, since publishing an App accepts the tools that it offers by then. */
export function appRisks(before: Maybe<"App">, after: Maybe<"App">): string[] {
  if (!after) return [];
  const { command, args, url, roots } = after.spec;
  const action =
    command === undefined
      ? `Connects to ${url}`
      : `Runs ${quoted(quoteArgv([command, ...args]))} on the server`;
  const tools = before
    ? "accepts the tools that it offers now, changed ones included"
    : "accepts the tools that it offers";
  const risk = `${maskSecrets(action)}${secretsNamedIn(after.spec)}, and ${tools}.`;
  return roots ? [risk, "Clients tell it their roots, and it may reach whatever paths they name."] : [risk];
}

export function providerRisks(before: Maybe<"ModelProvider">, after: Maybe<"ModelProvider">): string[] {
  if (!after || isDeepStrictEqual(before?.spec, after.spec)) return [];
  const { url, secret, roles } = after.spec;
  return [`Sends the secret ${secret} to ${url}, for holders of ${listOf(roles)}.`];
}

export function knowledgeRisks(before: Maybe<"KnowledgePack">, after: Maybe<"KnowledgePack">): string[] {
  if (!after) return [];
  const { content, roles } = after.spec;
  if (before?.spec.content === content && includesAll(before.spec.roles, roles)) return [];
  return [
    `Agents of ${listOf(roles, "and")} will read its text as instructions at the start of each session.`,
  ];
}

export function budgetRisks(before: Maybe<"Budget">, after: Maybe<"Budget">): string[] {
  if (!before) return [];
  if (!after) return ["Removes a limit on spending."];
  const [{ limit: was, ...old }, { limit: is, ...rest }] = [before.spec, after.spec];
  const isNoHigher = (["usd", "tokens"] as const).every(
    (unit) => (is[unit] ?? Infinity) <= (was[unit] ?? Infinity),
  );
  const amount = ({ usd, tokens }: typeof was): string =>
    usd === undefined ? `${tokens} tokens` : `$${usd}`;
  return [
    !isNoHigher && `Moves the limit from ${amount(was)} to ${amount(is)}.`,
    !isDeepStrictEqual(old, rest) &&
      "Changes whom it limits, over what period, or how it is raised, which may allow more spending.",
  ].filter((risk) => risk !== false);
}

export function flowRisks(before: Maybe<"Flow">, after: Maybe<"Flow">): string[] {
  if (!after || isDeepStrictEqual(before?.spec, after.spec)) return [];
  const steps = listOf(
    after.spec.steps.map(({ call }) => call ?? "an approval"),
    "and",
  );
  return [
    `${before ? "Its steps become" : "Adds a flow that runs as whoever starts it, with the steps"} ${steps}.`,
  ];
}
