import { expect, onTestFinished, test } from "vitest";
import { addSigningKey } from "@/lib/keys/signing-keys";
import { ask } from "@/lib/machine/server";
import { readSessionToken } from "@/lib/protocol/session-token";
import { verifiedText } from "@/lib/protocol/signed";
import { startTestServer } from "@/lib/server/testing/server";

test("a replica that missed a notice still renews, and serves its snapshot, with the newest policy and key", async () => {
  const { core, admin, url, close } = await startTestServer();
  onTestFinished(close);
  await admin.users.create({ name: "bot", type: "agent", sponsor: "admin" });
  const job = { server: url, credential: (await admin.tokens.create({ user: "bot", kind: "agent" })).secret };
  const first = await ask(job, "check-in", { attestation: "none" });
  const { session, snapshot } = readSessionToken(first.token, first.key)!;
  const rotateElsewhere = () =>
    core.db.$transaction(async (tx) => {
      await tx.workspace.updateMany({ data: { configVersion: { increment: 1 } } });
      return addSigningKey(tx, core.vault, "policy");
    });

  const second = await rotateElsewhere();
  const { token } = await ask(job, "renew", { session });
  expect(readSessionToken(token, second)?.snapshot.version).toBe(snapshot.version + 1);

  const third = await rotateElsewhere();
  const { signed } = await ask(job, "snapshot", {});
  expect(JSON.parse(verifiedText("snapshot", signed, third) ?? "{}").version).toBe(snapshot.version + 2);
});
