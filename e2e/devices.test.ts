import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { apiClient } from "@/lib/cli/api-client";
import { browserKey } from "@/lib/devices/testing/keys";
import { succeed } from "./support/commands";
import { enrolledMachine } from "./support/machine";
import { PASSWORD, startServer } from "./support/server";

const CREDENTIALS = { machine: /cs_machine_\w+/, login: /cs_login_\w+/, session: /[\w-]{86}\.eyJ[\w-]+/ };

test("no credential that an agent can read on its machine adds a device", async () => {
  const server = await startServer();
  const machine = await enrolledMachine(server, "admin", { daemon: false });
  onTestFinished(async () => {
    await machine.remove();
    await server.close();
  });
  await machine.started();
  const login = ["login", "--server", server.url, "--user", "admin", "--password-stdin"];
  await succeed(machine.strazactl(login, { input: PASSWORD }));

  const files = readdirSync(join(machine.home, ".straza"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
    .join("\n");
  const claim = { act: "decide", ref: "", digest: "", verdict: "approve" } as const;
  const device = browserKey().register(await server.admin.devices.challenge(claim));
  for (const [kind, pattern] of Object.entries(CREDENTIALS)) {
    expect(files, kind).toMatch(pattern);
    await expect(apiClient(server.url, pattern.exec(files)![0]).devices.add(device)).rejects.toThrow(
      kind === "login" ? "only reads and drafts" : "does not know that token",
    );
  }
  expect(await server.admin.devices.list({})).toEqual([]);
});
