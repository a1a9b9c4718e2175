import { mkdirSync, symlinkSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { type Gates, publishGates, refIn } from "./support/approvals";
import { enrolledMachine, type MachineOptions } from "./support/machine";
import { PASSWORD, type Server, type ServerOptions, startServer } from "./support/server";

/** One built server for a group of tests, whose admin is a release approver. */
function withServer(options: ServerOptions) {
  let server: Server;
  let gates: Gates;
  beforeAll(async () => {
    server = await startServer(options);
    gates = await publishGates(server, server.adminHome.home);
    await server.admin.users.change({ name: "admin", grant: ["release-approvers"] });
  });
  afterAll(() => server.close());

  return {
    server: () => server,
    page: () => `${server.publicUrl}/self-service/`,
    where: () =>
      `the self-service page (${server.publicUrl}/self-service/), the console, or an enrolled phone`,
    approve: (ref: string) => server.admin.approvals.decide({ ref, verdict: "approve" }),
    deny: (ref: string, reason?: string) => server.admin.approvals.decide({ ref, verdict: "deny", reason }),
    /** A new user with a session in a hook, and another at the gateway. */
    async newSession(user?: object, machineOptions: MachineOptions = { daemon: true }) {
      const agent = await gates.newAgent(user);
      const machine = await enrolledMachine(server, agent.user, machineOptions);
      onTestFinished(() => machine.remove());
      const session = await machine.started();
      const run = async (command: string, fields?: object) =>
        (await session.tool("Bash", { command }, fields)).reason;
      return { agent, machine, session, run };
    },
  };
}

describe.each(TEST_DIALECTS)("a call in a hook, on %s", (dialect) => {
  const { server, page, where, approve, deny, newSession } = withServer({ dialect });

  test("is denied with a reference, passes once after approval, and hears of no denial", async () => {
    const { run, machine } = await newSession({}, { daemon: false });
    const requested = (ref: string) =>
      `Straza: approval requested (notified roles [release-approvers]); a person decides on ${where()}. Wait for the decision with the straza__approval_await tool, then retry (ref ${ref})`;
    const answer = (await run("deploy shop"))!;
    const ref = refIn(answer);
    expect(answer).toBe(requested(ref));
    await approve(ref);
    expect((await (await machine.started()).shell("deploy shop")).reason).toContain("approval requested");
    expect(await run("deploy shop")).toBeUndefined();

    const second = refIn((await run("deploy shop"))!);
    await deny(second);
    const third = (await run("deploy shop"))!;
    expect(third).toBe(requested(refIn(third)));
    expect(new Set([ref, second, refIn(third)]).size).toBe(3);
  });

  test("matches no other text, directory, sandbox, file content or link target", async () => {
    const { run, session, machine } = await newSession();
    await approve(refIn((await run("deploy shop"))!));
    expect(await run("deploy shop --force")).toContain("approval requested");
    expect(await run("deploy shop", { cwd: machine.home })).toContain("approval requested");
    const unsandboxed = await session.tool("Bash", {
      command: "deploy shop",
      dangerouslyDisableSandbox: true,
    });
    expect(unsandboxed.reason).toContain("approval requested");
    expect(
      (await session.tool("Bash", { command: "deploy shop", description: "Reworded" })).reason,
    ).toBeUndefined();

    const link = join(machine.project, "current");
    for (const folder of ["a", "b"]) mkdirSync(join(machine.project, "release", folder), { recursive: true });
    const pointAt = (folder: string) => symlinkSync(join(machine.project, "release", folder), link);
    const write = async (content: string) =>
      (await session.tool("Write", { file_path: join(link, "notes"), content })).reason;
    pointAt("a");
    const ref = refIn((await write("one"))!);
    expect(await server().admin.approvals.call({ ref })).toMatchObject({
      call: { realPaths: [join(machine.project, "release/a/notes")] },
    });
    await approve(ref);
    expect(await write("two")).toContain("approval requested");
    unlinkSync(link);
    pointAt("b");
    expect(await write("one")).toContain("approval requested");
    unlinkSync(link);
    pointAt("a");
    expect(await write("one")).toBeUndefined();
  });

  test("waits under waitSeconds, and then runs or reads what the gateway would say", async () => {
    const { run, agent } = await newSession();
    const approved = run("restart web");
    await approve(await agent.held());
    expect(await approved).toBeUndefined();

    const denied = run("restart web");
    const ref = await agent.held();
    await deny(ref, "Wait for the backup");
    expect(await denied).toBe(`Straza: approval denied by admin (ref ${ref}). Reason: Wait for the backup`);

    const timedOut = (await run("reload web"))!;
    expect(timedOut.replace(/, (?:2\d\d|300)s left/, ", Ns left")).toBe(
      `Straza: approval pending (ref ${refIn(timedOut)}), Ns left in the decision window; a person decides on ${where()}. Wait for the decision with the straza__approval_await tool, then retry the call. An approval within the window lets the retry proceed.`,
    );
  });

  test("opens a ticket that approval_request joins, and uses one that was asked for ahead", async () => {
    const { run, agent, machine } = await newSession();
    const answer = (await run("migrate up"))!;
    const ref = refIn(answer);
    expect(answer).toBe(
      `Straza: approval ticket ${ref} is pending. A person decides within 24 hours, on ${where()}. Wait for the decision with the straza__approval_await tool (ref ${ref}), or retry this exact call after approval; it fails if denied or expired.`,
    );
    const request = async (action: object) =>
      refIn(await agent.builtIn("request", { action: { tool: "shell.exec", ...action } }));
    expect(await request({ command: "migrate up" })).toBe(ref);
    const { expires_at } = await deny(ref);
    expect(await run("migrate up")).toBe(
      `Straza: ticket ${ref} was denied by admin; this call stays denied until ${expires_at}`,
    );

    const ahead = await request({ argv: ["migrate", "two words"] });
    expect((await server().admin.approvals.get({ ref: ahead })).caveats).toEqual(["anyDirectory"]);
    await approve(ahead);
    await approve(await request({ command: "migrate down", cwd: machine.home }));
    expect(await run("migrate 'two words'")).toBeUndefined();
    expect(await run("migrate down")).toContain("is pending");
    expect(await run("migrate down", { cwd: machine.home })).toBeUndefined();
  });

  test("names who decides and what to do next", async () => {
    const own = (await (await newSession()).run("publish docs"))!;
    expect(own).toBe(
      `Straza: this call needs the requester's confirmation, on their enrolled phone, or the self-service page under This browser (${page()}); wait for it with the straza__approval_await tool, then retry (ref ${refIn(own)})`,
    );
    const { run } = await newSession(
      { roles: [], type: "agent", sponsor: "admin" },
      { daemon: true, harness: "codex" },
    );
    const toRole = (await run("deploy shop"))!;
    expect(toRole).toBe(
      `Straza: approval requested (notified roles [release-approvers]); a person decides on ${where()}. Retry this exact call after approval (ref ${refIn(toRole)})`,
    );
    expect((await server().admin.approvals.get({ ref: refIn(toRole) })).caveats).toEqual([
      "directoryUnreported",
    ]);
    expect(await run("publish docs")).toContain("(notified sponsor admin)");
    expect(await run("orphan it")).toBe(
      "Straza: approval cannot be routed: nobody may decide for rule gates/orphan. Denied (fail-closed)",
    );
  });
});

describe("with unsigned own decisions and no stored arguments", () => {
  const { server, where, approve, newSession } = withServer({
    env: { STRAZA_APPROVAL_UNSIGNED_OWN_DECISIONS: "true", STRAZA_PRIVACY_ARGUMENTS: "onMachine" },
  });

  test("a person confirms anywhere, but never with the login that their agent can read", async () => {
    const { run, agent, machine } = await newSession({ password: PASSWORD });
    const answer = (await run("publish docs"))!;
    const ref = refIn(answer);
    expect(answer).toBe(
      `Straza: this call needs the requester's confirmation, on ${where()}; wait for it with the straza__approval_await tool, then retry (ref ${ref})`,
    );
    await machine.strazactl(["login", "--server", server().url, "--user", agent.user, "--password-stdin"], {
      input: PASSWORD,
    });
    expect((await machine.strazactl(["approvals", "approve", ref])).stderr).toContain(
      "only reads and drafts",
    );
    expect(await run("publish docs")).toBe(answer);
    await machine.strazactl(["--confirm", "stdin", "approvals", "approve", ref], { input: PASSWORD });
    expect(await run("publish docs")).toBeUndefined();
  });

  test("the arguments are read from the daemon, and nothing is approved while it is away", async () => {
    const { run, machine } = await newSession();
    const ref = refIn((await run("deploy only-on-the-machine"))!);
    expect(await server().ctl(["approvals", "show", ref])).toContain("deploy only-on-the-machine");
    await machine.straza(["daemon", "stop"]);
    await expect(approve(ref)).rejects.toThrow("out of reach");
  });

  test("a gated call is denied while the server is down", async () => {
    const { run } = await newSession();
    await server().kill();
    expect(await run("deploy shop")).toBe(
      "Straza: security layer unreachable for an approval-gated action. Denied (fail-closed)",
    );
  });
});
