import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { document } from "./support/documents";
import { enrolledMachine, type MachineOptions } from "./support/machine";
import { type Server, startServer } from "./support/server";

const revoked = (reason: string) =>
  `Straza: session revoked (${reason}). Tool calls stay denied until a new session starts and checks in again. If only this session was revoked, that check-in starts a new session. If the device or user was disabled, the check-in is refused until an administrator re-enables it. Inform the user and stop.`;
const disabled = (user: string) => `The user "${user}" is disabled. Ask an administrator to enable it.`;

const POLICY = document("PolicySet", "gates", {
  rules: [
    {
      id: "deploy",
      command: { allowPatterns: ["deploy *"] },
      mode: "approve",
      approve: { approvers: ["role:admin"] },
    },
    {
      id: "release",
      command: { allowPatterns: ["release *"] },
      mode: "approve",
      approve: { approvers: ["role:admin"], waitSeconds: 300 },
    },
    { id: "audit", command: { allowPatterns: ["checked *"] }, mode: "serverCheck" },
  ].map((rule) => ({ ...rule, tools: ["shell.exec"], effect: "allow" })),
});

let users = 0;

/** A new user's machine, which reaches the server through a network that the test can break. */
async function machineOn(server: Server, options?: MachineOptions) {
  const network = { fault: (_operation: string): "drop" | "hang" | undefined => undefined };
  const proxy = createServer((incoming, outgoing) => {
    const fault = network.fault(incoming.url!.split("/").at(-1)!);
    if (fault) return fault === "drop" && outgoing.destroy();
    const { method, headers } = incoming;
    const upstream = request(server.url + incoming.url, { method, headers, agent: false }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
    );
    incoming.pipe(upstream.on("error", () => outgoing.destroy()));
    outgoing.on("close", () => upstream.destroy());
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");

  const user = `user${++users}`;
  await server.admin.users.create({ name: user });
  const url = `http://127.0.0.1:${proxy.address().port}`;
  const machine = await enrolledMachine({ url, admin: server.admin }, user, options);
  onTestFinished(async () => {
    await machine.remove();
    proxy.close().closeAllConnections();
  });
  return {
    ...machine,
    url,
    user,
    network,
    goOffline() {
      network.fault = () => "drop";
      proxy.closeAllConnections();
    },
    goOnline() {
      network.fault = () => undefined;
    },
  };
}

async function serverWith(env = {}) {
  const server = await startServer({ env });
  await server.apply(POLICY);
  return server;
}

describe("with tokens that last", () => {
  let server: Server;
  beforeAll(async () => {
    server = await serverWith();
  });
  afterAll(() => server.close());

  const latest = async (group: "sessions" | "machines", user: string) =>
    (await server.admin[group].list({ user })).items[0].id;
  const pending = async (requester: string) =>
    (await server.admin.approvals.list({})).items.filter(
      (item) => item.user === requester && item.stage === "pending",
    );

  test("revoking a session, a machine or a user stops its calls through the daemon, and no other session's", async () => {
    const machine = await machineOn(server, { daemon: true });
    const { user } = machine;
    const [other, session] = [await machine.started(), await machine.started()];
    const answer = (asking) => async () => (await asking.shell("ls")).reason;

    await server.admin.sessions.revoke({ id: await latest("sessions", user), reason: "lost laptop" });
    await expect.poll(answer(session)).toBe(revoked("lost laptop"));
    expect((await session.start("compact")).code).toBe(2);
    expect(await answer(other)()).toBeUndefined();

    const id = await latest("machines", user);
    await server.ctl(["machines", "disable", id]);
    await expect
      .poll(answer(other))
      .toBe(revoked("This machine is disabled. Ask an administrator to enable it"));
    await expect.poll(() => readdirSync(join(machine.state, "spool/ready"))).toEqual([]);
    await server.ctl(["machines", "enable", id]);

    const third = await machine.started();
    await server.ctl(["users", "disable", user]);
    await expect.poll(answer(third)).toBe(revoked(disabled(user).slice(0, -1)));
    expect(await third.start()).toMatchObject({
      code: 2,
      stdout: "",
      stderr: `Straza: checkin failed: ${disabled(user)}\n`,
    });
    expect(await answer(third)()).toBe(
      "Straza: no active Straza session. Restart the session so straza can check in",
    );
  });

  test("a revocation arrives even if the renewal that it prompted was lost", async () => {
    const machine = await machineOn(server, { daemon: true });
    const session = await machine.started();
    const [file] = readdirSync(join(machine.state, "sessions"));
    const stored = () => JSON.parse(readFileSync(join(machine.state, "sessions", file), "utf8"));
    // A call waits for the renewal that the daemon starts on connecting, which could itself bring the revocation.
    await session.shell("ls");
    machine.network.fault = (operation) => (operation === "renew" ? "drop" : undefined);
    await server.admin.sessions.revoke({ id: stored().id, reason: "lost laptop" });
    await expect.poll(stored).toHaveProperty("unreachableAt");
    machine.goOnline();
    await expect.poll(async () => (await session.shell("ls")).reason).toBe(revoked("lost laptop"));
  });

  test("new policy reaches a live session, and one that cannot be fetched stops it", async () => {
    const machine = await machineOn(server, { daemon: true });
    const session = await machine.started();
    machine.network.fault = (operation) => (operation === "snapshot" ? "drop" : undefined);
    await server.apply(
      document("PolicySet", "new", { rules: [{ id: "no-make", command: { denyPatterns: ["make"] } }] }),
    );
    await expect
      .poll(async () => (await session.shell("ls")).reason)
      .toBe(
        `Straza: this session's policy is out of date: the server holds a newer policy that straza could not fetch. The server at ${machine.url} is out of reach (socket hang up). Check the network, and that it is running. Tool calls stay denied until straza can fetch the current policy.`,
      );
    machine.goOnline();
    expect((await session.shell("make all")).reason).toBe("Straza: blocked by policy rule new/no-make");
  });

  test("a tampered or older snapshot is refused, as is an edited token", async () => {
    const machine = await machineOn(server);
    await machine.started();
    const file = join(machine.state, "snapshot");
    const older = readFileSync(file, "utf8");
    await server.apply(
      document("PolicySet", "newer", { rules: [{ id: "no-ant", command: { denyPatterns: ["ant"] } }] }),
    );
    rmSync(join(machine.state, "sessions"), { recursive: true });
    const session = await machine.started();
    machine.goOffline();

    writeFileSync(file, readFileSync(file, "utf8").replaceAll("ant", "bee"));
    expect((await session.shell("ant")).reason).toContain("fails its signature check");
    writeFileSync(file, older);
    expect((await session.shell("ant")).reason).toContain("policy is out of date");
    machine.goOnline();
    expect((await session.shell("ant")).reason).toContain("newer/no-ant");

    machine.goOffline();
    const stored = join(machine.state, "sessions", readdirSync(join(machine.state, "sessions"))[0]);
    writeFileSync(stored, readFileSync(stored, "utf8").replace(".eyJ", ".eyK"));
    expect((await session.shell("ls")).reason).toContain("no active Straza session");
  });

  test("with the server down or hanging, ordinary calls go on and gated ones are denied", async () => {
    const machine = await machineOn(server);
    const session = await machine.started();
    expect((await session.shell("checked x")).code).toBe(0);
    for (const fault of ["drop", "hang"] as const) {
      machine.network.fault = () => fault;
      expect((await session.shell("ls")).code).toBe(0);
      expect((await session.shell("deploy x")).reason).toBe(
        "Straza: security layer unreachable for an approval-gated action. Denied (fail-closed)",
      );
    }
    machine.goOffline();
    expect((await session.shell("checked x")).reason).toContain("unreachable for a server-checked action");
  });

  test("a clock that went backwards counts as expiry", async () => {
    const machine = await machineOn(server);
    const session = await machine.started();
    await session.shell("ls");
    machine.goOffline();
    const tomorrow = new Date(Date.now() + 86_400_000);
    utimesSync(join(machine.state, "spool/counter"), tomorrow, tomorrow);
    expect((await session.shell("ls")).reason).toContain("clock went backwards");
    machine.goOnline();
    expect((await session.shell("ls")).code).toBe(0);
  });

  test("a live session follows a rotated key, and a machine refuses a server with another key", async () => {
    const machine = await machineOn(server);
    const session = await machine.started();
    await server.ctl(["keys", "rotate", "policy"]);
    const key = await server.ctl(["keys", "rotate", "policy"]);
    expect((await session.shell("deploy x")).reason).toContain("approval requested");
    expect((await session.shell("ls")).code).toBe(0);

    const file = join(machine.state, "enrolment.json");
    const enrolment = JSON.parse(readFileSync(file, "utf8"));
    expect(enrolment.key).toBe(key);
    writeFileSync(file, JSON.stringify({ ...enrolment, key: await server.ctl(["keys", "show", "audit"]) }));
    expect((await session.start()).reason).toContain("does not hold the key that this machine pinned");
  });

  test("a call that cannot be spooled is denied, and a damaged or deleted record is reported", async () => {
    const machine = await machineOn(server);
    const session = await machine.started();
    machine.goOffline();
    for (const name of ["one", "two", "three"]) await session.shell(`echo ${name}`);
    const ready = join(machine.state, "spool/ready");
    const [first, second] = readdirSync(ready).sort();
    rmSync(join(ready, first));
    writeFileSync(join(ready, second), "\0 not a record");
    mkdirSync(join(ready, "0_cannot-be-read"));
    writeFileSync(join(machine.state, "spool/full"), "");
    expect((await session.shell("ls")).reason).toMatch(
      /could not be written to the audit spool \(it holds its limit/,
    );

    machine.goOnline();
    await machine.flush();
    const { items } = await server.admin.audit.search({ user: machine.user });
    expect(items.map((item) => item.summary ?? item.kind)).toEqual(
      expect.arrayContaining(["echo three", "spool.unreadable", "spool.gap"]),
    );
    expect((await session.shell("ls")).code).toBe(0);
  });

  test.each(["claude-code", "codex", "gemini"] as const)(
    "%s: a wait outlives a killed or frozen daemon, and with no fallback the launcher denies",
    async (harness) => {
      const machine = await machineOn(server, { harness, daemon: true });
      const session = await machine.started();
      const { pid } = await machine.connectedDaemon();
      const waiting = session.shell("release v1");
      await expect.poll(() => pending(machine.user)).toHaveLength(1);
      process.kill(pid, harness === "codex" ? "SIGSTOP" : "SIGKILL");
      if (harness === "codex") {
        // Larger than the socket's buffer, so that sending it blocks too.
        expect((await session.shell(`rm -rf x # ${"y".repeat(500_000)}`)).reason).toContain("force-delete");
        process.kill(pid, "SIGKILL");
      }
      await server.admin.approvals.decide({ ref: (await pending(machine.user))[0].ref, verdict: "approve" });
      expect(await waiting).toMatchObject({ code: 0, reason: undefined });

      // The fallback may just have started another daemon, which would answer from here on.
      Object.assign(machine.env, { STRAZA_DAEMON: "off" });
      writeFileSync(join(machine.state, "enrolment.json"), "{");
      expect((await session.shell("ls")).reason).toContain("enrolment.json is damaged");
      // A fallback that exits 0 in silence is no answer.
      writeFileSync(
        machine.launcher,
        readFileSync(machine.launcher, "utf8").replace(process.execPath, "true"),
      );
      expect((await session.shell("ls")).reason).toContain("neither the daemon nor straza hook answered");
      expect(await session.report("SessionEnd")).toMatchObject({ code: 0, stdout: "" });
    },
  );

  test("1,000 calls in parallel, partly offline and with the daemon killed, give exactly 1,000 records", async () => {
    const machine = await machineOn(server, { daemon: true });
    const session = await machine.started();
    const killDaemon = async () => process.kill((await machine.connectedDaemon()).pid, "SIGKILL");
    const faults = { 150: killDaemon, 300: machine.goOffline, 600: machine.goOnline, 800: killDaemon };
    let next = 0;
    const worker = async () => {
      for (let call = next++; call < 1000; call = next++) {
        await faults[call]?.();
        expect((await session.shell(`echo ${call}`)).stderr).toBe("");
      }
    };
    await Promise.all(Array.from({ length: 16 }, worker));
    await Promise.all([machine.flush(), machine.flush()]);

    const records = (await server.ctl(["audit", "export"])).split("\n").map((line) => JSON.parse(line));
    const own = records.filter(
      ({ user, kind }) => user === machine.user && /^(decision|spool\.gap)/.test(kind),
    );
    expect(own).toHaveLength(1000);
    expect(new Set(own.map(({ details }) => details.event.command)).size).toBe(1000);
  }, 300_000);
});

describe("with tokens that expire at once", () => {
  const brief = (grace: number) => ({
    STRAZA_SESSIONS_TOKEN_SECONDS: "0.001",
    STRAZA_SESSIONS_OFFLINE_GRACE_SECONDS: String(grace),
  });
  let server: Server;
  beforeAll(async () => {
    server = await serverWith(brief(900));
  });
  afterAll(() => server.close());

  test("a session renews by itself, works offline within the grace, and stays refused once it was refused", async () => {
    const machine = await machineOn(server);
    const session = await machine.started();
    expect((await session.shell("ls")).code).toBe(0);
    await server.ctl(["users", "disable", machine.user]);
    const refusal = `Straza: session renewal was refused: ${disabled(machine.user)}`;
    expect((await session.shell("ls")).reason).toBe(refusal);
    machine.goOffline();
    expect((await session.shell("ls")).reason).toBe(refusal);

    machine.goOnline();
    await server.ctl(["users", "enable", machine.user]);
    expect((await session.shell("ls")).code).toBe(0);
    machine.goOffline();
    expect([(await session.shell("ls")).code, (await session.shell("rm -rf x")).code]).toEqual([0, 2]);
  });

  test("past the grace every call is denied, until the server is back", async () => {
    await server.restart("SIGTERM", brief(0));
    const machine = await machineOn(server);
    const session = await machine.started();
    machine.goOffline();
    expect((await session.shell("ls")).reason?.replace(/expired \w+ ago/, "expired <age> ago")).toBe(
      "Straza: session token expired <age> ago and the offline grace period (0s) is exhausted. Straza cannot verify current policy, so reconnect to the server and run straza doctor.",
    );
    machine.goOnline();
    expect((await session.shell("ls")).code).toBe(0);
  });

  test("the server enforces its least attestation, which a harness or a role may lower", async () => {
    await server.restart("SIGTERM", {
      STRAZA_SESSIONS_MIN_ATTESTATION: "managed",
      STRAZA_SESSIONS_MIN_ATTESTATION_BY_HARNESS: "{ gemini: advisory }",
      STRAZA_SESSIONS_MIN_ATTESTATION_BY_ROLE: "{ ci: advisory }",
    });
    const [claude, gemini] = [await machineOn(server), await machineOn(server, { harness: "gemini" })];
    expect((await claude.session().start()).reason).toMatch(
      /^Straza: checkin failed: This server needs attestation managed, and this session has advisory\./,
    );
    expect((await gemini.session().start()).code).toBe(0);
    await server.ctl(["users", "grant", claude.user, "ci"]);
    expect((await claude.session().start()).code).toBe(0);
  });
});
