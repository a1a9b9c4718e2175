import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { type Gates, publishGates, refIn } from "./support/approvals";
import { mcpClient, postMcp, textOf } from "./support/mcp";
import { type Server, spawnServer, startServer } from "./support/server";

const ON_MACHINE = { STRAZA_PRIVACY_ARGUMENTS: "onMachine", STRAZA_SERVER_LOG_LEVEL: "debug" };

describe.each(TEST_DIALECTS)("the built server, keeping no arguments, on %s", (dialect) => {
  let server: Server;
  let gates: Gates;
  beforeAll(async () => {
    server = await startServer({ dialect, env: ON_MACHINE });
    gates = await publishGates(server, server.adminHome.home);
    await server.admin.users.change({ name: "admin", grant: ["release-approvers"] });
  });
  afterAll(() => server.close());

  const approve = (ref: string) => server.admin.approvals.decide({ ref, verdict: "approve" });

  async function startReplica() {
    const env = { ...server.adminHome.env, ...ON_MACHINE, STRAZA_DATABASE_URL: server.databaseUrl };
    const replica = await spawnServer(["--listen", "127.0.0.1:0", "--data-dir", server.dataDir], env);
    onTestFinished(() => replica.kill());

    return replica;
  }

  /** Everything that the database holds, as bytes on disk or as every row of every table. */
  async function storedText() {
    const files = readdirSync(server.dataDir, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const texts = files.map((file) => readFileSync(join(file.parentPath, file.name), "latin1"));
    if (!server.databaseUrl) return texts.join();
    const client = new Client(server.databaseUrl);
    await client.connect();
    const { rows } = await client.query("SELECT database_to_xml(true, false, '')::text AS everything");
    await client.end();
    return texts.join() + rows[0].everything;
  }

  test("200 identical calls that race for one approval run the tool once, across a crash too", async () => {
    const agent = await gates.newAgent();
    const urls = [server.url, ...(server.databaseUrl ? [(await startReplica()).url] : [])];
    const race = (tool: string) =>
      Array.from({ length: 200 }, async (_, id) => {
        const params = { name: `counting__${tool}`, arguments: { id: tool } };
        const { answer } = await postMcp(`${urls[id % urls.length]}/mcp`, agent.token, {
          id,
          method: "tools/call",
          params,
        });
        return textOf(answer.result);
      });
    const refs = new Set((await Promise.all(race("ticketed"))).map(refIn));
    expect(refs.size).toBe(1);
    await approve([...refs][0]);
    await approve(refIn(await agent.send("brief", { id: "brief" })));

    await server.restart("SIGKILL");
    for (const tool of ["ticketed", "brief"]) {
      expect((await Promise.all(race(tool))).filter((answer) => answer === tool)).toHaveLength(1);
    }
    await server.restart("SIGKILL");
    expect(await Promise.all(race("ticketed"))).not.toContain("ticketed");
    expect([gates.runs("ticketed"), gates.runs("brief")]).toEqual([1, 1]);
  });

  test("a stop answers a held call as pending, and its arguments are out of reach until it is sent again", async () => {
    const agent = await gates.newAgent();
    const answer = agent.send("held", { id: "stopped" });
    const ref = await agent.held();
    await server.restart();
    expect(await answer).toContain(`approval pending (ref ${ref})`);
    expect(await server.admin.approvals.call({ ref })).toEqual({ state: "outOfReach" });
    await expect(approve(ref)).rejects.toThrow("out of reach");

    const retry = agent.send("held", { id: "stopped" });
    await expect.poll(async () => (await server.admin.approvals.call({ ref })).state).toBe("shown");
    await approve(ref);
    expect(await retry).toBe("held");
  });

  test("an approver reads a call's arguments, which are nowhere in the database or the log", async () => {
    const marker = "marker-in-the-arguments";
    const agent = await gates.newAgent();
    const answer = agent.send("held", { note: marker });
    const ref = await agent.held();
    const action = { tool: "shell.exec", command: `migrate ${marker}`, cwd: `/srv/${marker}` };
    const ticket = refIn(await agent.builtIn("request", { action, reason: marker }));
    for (const each of [ref, ticket]) expect(await server.ctl(["approvals", "show", each])).toContain(marker);
    const whilePending = await storedText();
    await approve(ref);
    await answer;

    const everything = whilePending + (await storedText()) + server.output();
    expect(everything).toContain(ref);
    expect(everything).not.toContain(marker);
  });

  test.runIf(dialect === "postgresql")(
    "another replica shows a large call, and its decision wakes the first",
    async () => {
      const replica = await startReplica();
      const agent = await gates.newAgent();
      const note = Array.from({ length: 20_000 }, (_, line) => `line ${line}`).join("\n");
      const client = await mcpClient(`${replica.url}/mcp`, agent.token);
      const answer = client.callTool({ name: "counting__held", arguments: { note } });
      const ref = await agent.held();
      expect(await server.admin.approvals.call({ ref })).toMatchObject({ call: { parts: [{ text: note }] } });
      await approve(ref);
      expect(textOf(await answer)).toBe("held");
    },
  );

  test.runIf(dialect === "postgresql")(
    "a session's 16 waiting calls are counted across replicas, and a dead replica's are free again",
    async () => {
      const replica = await startReplica();
      const agent = await gates.newAgent();
      const hold = (url: string, id: number) =>
        postMcp(`${url}/mcp`, agent.token, {
          id,
          method: "tools/call",
          params: { name: "counting__held", arguments: { id } },
        }).then(({ answer }) => textOf(answer.result), String);
      const answers: string[] = [];
      const calls = Array.from({ length: 20 }, (_, id) =>
        hold(id % 2 ? server.url : replica.url, id).then((text) => answers.push(text)),
      );
      await expect
        .poll(() => answers)
        .toEqual(Array(4).fill(expect.stringContaining("the limit of 16 calls waiting")));
      await expect.poll(agent.pending).toHaveLength(16);

      await replica.kill();
      let id = 20;
      await expect
        .poll(() => {
          void hold(server.url, id++);
          return agent.pending().then(({ length }) => length);
        })
        .toBeGreaterThan(16);
      for (const { ref } of await agent.pending())
        await server.admin.approvals.decide({ ref, verdict: "deny" });
      await Promise.all(calls);
    },
  );

  test("strazactl lists, shows, denies and approves", async () => {
    const agent = await gates.newAgent();
    const ref = refIn(await agent.send("brief", { note: "\u001b[2Jone\ntwo" }));
    const listed = () => server.ctl(["approvals", "list", "--user", agent.user, "--json"]).then(JSON.parse);
    expect(await listed()).toMatchObject([JSON.parse(await agent.builtIn("status", { ref }))]);
    expect(await server.ctl(["approvals", "show", ref])).toContain(
      "Argument note\n  | <U+001B>[2Jone\n  | two",
    );
    expect(await server.ctl(["approvals", "deny", ref, "--reason", "No"])).toBe(`Denied ${ref}.`);
    expect(await listed()).toMatchObject([{ ref, state: "denied", decided_by: "admin", reason: "No" }]);
    expect(await server.adminHome.strazactl(["approvals", "approve", ref])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("already denied"),
    });
    await server.ctl(["approvals", "approve", refIn(await agent.send("brief"))]);
    expect(await agent.send("brief")).toBe("brief");
    await server.ctl(["audit", "verify"]);
  });
});
