import { ORPCError } from "@orpc/client";
import type { ApiClient } from "@/lib/api/router";
import { isRefusal, Refusal } from "@/lib/base/errors";
import { keyOf } from "@/lib/drafts/keys";
import type { Saved } from "@/lib/drafts/save";
import type { ChangeView, Review } from "@/lib/drafts/schemas";
import { askToConfirm } from "../input";
import { cellText, print } from "../output";

const SIGNS: Record<ChangeView["action"], string> = { create: "+", update: "~", remove: "-" };

export const warn = (warning: string): void => console.error(`warning: ${cellText(warning)}`);

export async function printDiffs(changes: readonly ChangeView[]): Promise<void> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import("diff");
  for (const change of changes) {
    const [from, to] = [`live/${keyOf(change)}`, `draft/${keyOf(change)}`];
    const options = { headerOptions: FILE_HEADERS_ONLY, context: 3, timeout: 5000 };
    const patch = createTwoFilesPatch(
      from,
      to,
      change.before ?? "",
      change.after ?? "",
      undefined,
      undefined,
      options,
    );
    print(patch ?? `${keyOf(change)} is rewritten too thoroughly to compare.\n`);
  }
}

/** Each risk stays on its line, so that a draft's text cannot forge another. */
export function printReview({ changes, warnings, tests, risks }: Review): void {
  for (const change of changes) print(`${SIGNS[change.action]} ${keyOf(change)}`);
  for (const warning of warnings) warn(warning);
  const failed = tests.filter(({ mismatches }) => mismatches.length > 0);
  for (const { set, name, mismatches } of failed)
    print(cellText(`FAIL ${set}: ${name} (${mismatches.join("; ")})`));
  if (tests.length > 0) print(`Tests: ${tests.length - failed.length} passed, ${failed.length} failed`);
  if (risks.length > 0) print("Risks:");
  for (const { document, message } of risks) print(`  ! ${document}: ${cellText(message)}`);
}

function acceptsRisks(count: number): Promise<boolean> {
  return askToConfirm(`Accept ${count === 1 ? "this risk" : `these ${count} risks`} and publish?`);
}

/** Publishes the revision whose review was just printed. */
export async function publishReviewed(
  api: ApiClient,
  draft: Saved,
  { risks }: Review,
  yes = false,
): Promise<void> {
  const { id, revision } = draft;
  if (risks.length > 0 && !yes && !(await acceptsRisks(risks.length))) {
    throw new Refusal(
      "CONFLICT",
      `Nothing was published, because its risks were not accepted. Accept them with --yes, or later with: strazactl drafts publish ${id} --revision ${revision} --yes`,
    );
  }
  const { version, warnings } = await api.drafts.publish({
    id,
    revision,
    accept: risks.map((risk) => risk.id),
  });
  for (const warning of warnings) warn(warning);
  print(`Published version ${version} (draft ${id}).`);
}

/** Publishes a new draft where the caller may, and otherwise says that it waits for someone who does. */
export async function publishOrLeave(
  api: ApiClient,
  draft: Saved,
  review: Review,
  yes?: boolean,
): Promise<void> {
  const leave = (why: string): void =>
    print(
      `Not published. ${why}\nDraft ${draft.id} waits for review in the console, or for: strazactl drafts publish ${draft.id}`,
    );
  if (review.obstacle) return leave(review.obstacle);
  await publishReviewed(api, draft, review, yes).catch((error) => {
    if (!(isRefusal(error) || error instanceof ORPCError) || error.code !== "CONFIRMATION_REQUIRED")
      throw error;
    leave(error.message);
  });
}
