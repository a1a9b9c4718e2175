import { afterAll, beforeAll } from "vitest";
import { publishGates } from "@/e2e/support/approvals";
import { scratchHome } from "@/e2e/support/commands";
import { startTestServer } from "@/lib/server/testing/server";
import type { SettingsInput } from "@/lib/settings/schema";
import type { Dialect } from "@/lib/store/types";

async function start(dialect: Dialect, extraTools: string[], settings?: SettingsInput) {
  const folder = scratchHome();
  const server = await startTestServer({ dialect, settings });
  const bob = await server.addUser({ name: "bob", roles: ["release-approvers"] });
  const carol = await server.addUser({ name: "carol", roles: ["release-approvers"] });
  return {
    ...(await publishGates(server, folder.home, extraTools)),
    server,
    bob,
    carol,
    page: `${server.core.settings.server.publicUrl}/self-service/`,
    approve: (ref: string) => bob.approvals.decide({ ref, verdict: "approve" }),
    deny: (ref: string, reason?: string) => bob.approvals.decide({ ref, verdict: "deny", reason }),
    /** Has a request's clocks read as they would that many seconds later. */
    async age(ref: string, seconds: number) {
      const request = await server.core.db.approval.findUniqueOrThrow({ where: { id: ref } });
      const moved = Object.entries(request).flatMap(([column, value]) =>
        value instanceof Date ? [[column, new Date(value.getTime() - seconds * 1000)]] : [],
      );
      await server.core.db.approval.update({ where: { id: ref }, data: Object.fromEntries(moved) });
    },
    async close() {
      await server.close();
      folder.remove();
    },
  };
}

/** One server for a group of tests, with gated tools and the two approvers bob and carol. */
export function withWorkspace(dialect: Dialect, extraTools: string[] = [], settings?: SettingsInput) {
  const workspace = {} as Awaited<ReturnType<typeof start>>;
  beforeAll(async () => void Object.assign(workspace, await start(dialect, extraTools, settings)));
  afterAll(() => workspace.close());
  return workspace;
}
