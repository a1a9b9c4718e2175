import { link } from "@/lib/chain/link";
import type { PolicyEvent } from "@/lib/policy/types";
import { decisionEntry } from "@/lib/protocol/audit-entry";
import { openStore, type StoreLocation } from "@/lib/store/open";

const SPAN_MS = 6 * 86_400_000;
const USERS = 10_000;

/** What coding agents do all day. Each number gives a call that no other number does. */
const CALLS: ((n: number) => Partial<PolicyEvent>)[] = [
  (n) => ({ tool: "shell.exec", command: `git diff --stat HEAD~${n} -- src` }),
  (n) => ({ tool: "shell.exec", command: `cd packages/p${n} && npm test -- --reporter dot 2>&1 | tail -20` }),
  (n) => ({ tool: "shell.exec", command: `grep -rn "issue ${n}" src | head -50 > /tmp/found.txt` }),
  (n) => ({
    tool: "shell.exec",
    command: n % 5 ? `git commit -m "Fix case ${n}"` : `npm publish --tag next-${n}`,
  }),
  (n) => ({ tool: "file.read", paths: [`/work/app/src/module-${n}/index.ts`] }),
  (n) => ({ tool: "file.read", paths: [`/work/app/config/${n}/${n % 9 ? "app.yaml" : ".env"}`] }),
  (n) => ({ tool: "file.edit", paths: [`/work/app/src/module-${n}/view.tsx`] }),
];

export function recordedCall(n: number) {
  const subject = {
    user: `user-${n % USERS}`,
    roles: ["dev"],
    userType: "human",
    attestation: "advisory",
    harness: "claude-code/2.1.0",
  } as const;
  const place = { workspace: "/work/app", cwd: "/work/app", home: "/home/dev" };
  return {
    subject,
    event: { kind: "tool.pre", ...CALLS[n % CALLS.length]!(n), ...place } satisfies PolicyEvent,
  };
}

/**
 * Fills a stopped server's audit with so many distinct calls, each made so many times over six days.
 * The database itself makes the repeats, which is quick and leaves their hashes meaningless.
 */
export async function seedDecisions(location: StoreLocation, distinct: number, repeats: number) {
  const store = await openStore(location);
  const step = Math.floor(SPAN_MS / repeats);
  const start = Date.now() - SPAN_MS;
  const decision = { effect: "allow", gates: [], serverCheck: false, classify: false } as const;
  const records = Array.from({ length: distinct }, (_, n) => {
    const entry = decisionEntry({
      ...recordedCall(n),
      decision,
      privacy: "masked",
      digest: `${n}`.padStart(64, "0"),
    });
    return link(
      { chain: "seed", seq: n, hash: "" },
      { ...entry, source: "hook", at: start + Math.floor((n / distinct) * step) },
    );
  });
  const columns = Object.keys(records[0]!);
  await store.withWriter((insert) =>
    insert({ table: "AuditRecord", columns, values: records.map(Object.values) }),
  );

  for (let repeat = 1; repeat < repeats; repeat++) {
    const later = repeat * step;
    const copied: Record<string, string> = {
      id: `'${repeat}-' || "id"`,
      seq: `"seq" + ${repeat * distinct}`,
      at: `"at" + ${store.dialect === "sqlite" ? later : `interval '${later} milliseconds'`}`,
    };
    await store.db.$executeRawUnsafe(
      `INSERT INTO "AuditRecord" ("${columns.join('","')}") SELECT ${columns.map((column) => copied[column] ?? `"${column}"`)}
       FROM "AuditRecord" WHERE "chain" = 'seed' AND "seq" <= ${distinct}`,
    );
  }
  // As on a server that recorded them itself, the charts have nothing left to count.
  await store.db.tallyMark.create({ data: { chain: "seed", seq: distinct * repeats } });
  await store.db.$executeRawUnsafe("ANALYZE");
  await store.close();
}
