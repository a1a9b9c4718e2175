import { expect, onTestFinished, test } from "vitest";
import { endSession } from "@/lib/sessions/check-in";
import { startGatewayServer } from "../testing/gateway";
import { newSessionId } from "./clients";

test.each([
  ["its session ends", 3600],
  ["its token runs out", 1],
])("a stream ends when %s, and another user's stays", async (cause, recheckSeconds) => {
  const server = await startGatewayServer({ settings: { apps: { recheckSeconds } } });
  onTestFinished(server.close);
  const { core, alice, bob } = server;
  const [ending, staying] = await Promise.all(
    [alice, bob].map(({ token }) =>
      fetch(`${server.url}/mcp`, {
        headers: { authorization: `Bearer ${token}`, "mcp-session-id": newSessionId("") },
      }),
    ),
  );
  if (cause === "its session ends") {
    await endSession(core, { user: "alice", machine: null, token: alice.session }, alice.session);
  } else await core.db.token.update({ where: { id: alice.session }, data: { expiresAt: new Date(0) } });

  await ending.text();
  const listening = [...server.gateway.parts.clients.listeners.values()].map(
    ({ agent }) => agent.subject.user,
  );
  expect([staying.status, listening]).toEqual([200, ["bob"]]);
});
