import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import type { List } from "@/lib/base/paged-json";
import { compilePolicy } from "@/lib/policy/compile";
import { signText, verifiedText } from "./signed";
import { readSnapshot, SNAPSHOT_FORMAT, writeSnapshot } from "./snapshot";

const { privateKey } = generateKeyPairSync("ed25519");
const key = privateKey.export({ format: "jwk" }).x!;

function snapshotOf(count: number) {
  const rules = Array.from({ length: count }, (_, n) => ({
    id: `rule-${n}`,
    effect: "deny",
    reason: 'Größe,\n\t"no",',
    command: { denyPatterns: [`töol-${n} *`] },
  }));
  const policy = compilePolicy([{ metadata: { name: "set" }, spec: { rules } } as never], {
    localDefault: "allow",
  });
  return { format: SNAPSHOT_FORMAT, id: "id", epoch: 1, version: 2, policy, access: [] };
}

/** With every list as an array. */
const plain = (snapshot: unknown) =>
  JSON.parse(
    JSON.stringify(snapshot, (_, value: List<unknown>) =>
      typeof value === "object" && value?.at
        ? Array.from({ length: value.length }, (_, n) => value.at(n))
        : value,
    ),
  );

test.each([0, 1, 63, 64, 65, 128, 200])(
  "a snapshot of %i rules reads back whole, and is plain JSON",
  (count) => {
    const snapshot = snapshotOf(count);
    const signed = writeSnapshot(snapshot, privateKey);
    const read = readSnapshot(Buffer.from(signed), key);
    expect(plain(read)).toEqual(snapshot);
    expect(read?.policy.entries.at(count)).toBeUndefined();
    expect(JSON.parse(verifiedText("snapshot", signed, key)!)).toEqual(snapshot);
  },
);

test("a snapshot on one line reads the same", () => {
  const snapshot = snapshotOf(70);
  const signed = signText("snapshot", JSON.stringify(snapshot), privateKey);
  expect(readSnapshot(Buffer.from(signed), key)).toEqual(snapshot);
});

test("a change is refused even in a rule that no decision has asked for", () => {
  const signed = writeSnapshot(snapshotOf(200), privateKey);
  for (const changed of [
    signed.replace("rule-150", "rule-151"),
    signed.slice(0, -1),
    signed.slice(0, 50),
    "",
  ])
    expect(readSnapshot(Buffer.from(changed), key)).toBeUndefined();
});
