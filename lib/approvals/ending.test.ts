import { expect, test } from "vitest";
import { refIn } from "@/e2e/support/approvals";
import { forgetFinished } from "./ending";
import { withWorkspace } from "./testing/workspace";

const HOUR = 3600;
const w = withWorkspace("sqlite", [], { approval: { retentionDays: 0.5 } });

test("approval.retentionDays sets how long an ended request is kept, and spares one that still bans its call", async () => {
  const agent = await w.newAgent();
  const [older, newer, banning, pending] = (
    await Promise.all(["brief", "brief", "ticketed", "ticketed"].map((tool, id) => agent.send(tool, { id })))
  ).map(refIn);
  for (const ref of [older, newer, banning]) await w.deny(ref);
  for (const ref of [older, banning, pending]) await w.age(ref, 13 * HOUR);
  await w.age(newer, 11 * HOUR);
  await forgetFinished(w.server.core);

  const kept = await w.server.core.db.approval.findMany();
  expect(kept.map(({ id }) => id).sort()).toEqual([newer, banning, pending].sort());
});
