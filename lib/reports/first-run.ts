import { z } from "zod";
import type { Core } from "@/lib/core/core";
import type { PolicySet } from "@/lib/policy/policy-set";

/** The steps from a new server to its first approved call. */
export const firstRun = z.object({
  connected: z.boolean(),
  decided: z.boolean(),
  gated: z.boolean(),
  approved: z.boolean(),
});
export type FirstRun = z.infer<typeof firstRun>;

function holdsCalls({ spec }: PolicySet): boolean {
  const gates = spec.rules?.some(({ mode }) => mode === "approve" || mode === "confirm");
  return spec.enforcement !== "observe" && Boolean(gates || spec.cedar?.includes("@approval"));
}

export async function readFirstRun({ db, live }: Core): Promise<FirstRun> {
  const { documents } = (await live.current()).config;
  // Raw, because Prisma would order by id and so read past the index on kind.
  const recorded = async (kind: string): Promise<boolean> =>
    (
      await db.$queryRaw<
        unknown[]
      >`SELECT "at" FROM "AuditRecord" WHERE "kind" = ${kind} ORDER BY "effect", "at" LIMIT 1`
    ).length > 0;
  const id = { select: { id: true } };
  return {
    connected: Boolean(
      (await db.machine.findFirst(id)) ??
        (await db.session.findFirst({ ...id, where: { token: { not: null } } })),
    ),
    decided: await recorded("decision"),
    gated: [...documents.PolicySet.values()].some(holdsCalls),
    approved: await recorded("approval.used"),
  };
}
