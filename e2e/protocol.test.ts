import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { costing, publishProviders, startProvider } from "@/lib/budgets/testing/provider";
import { newSpender } from "@/lib/budgets/testing/spender";
import { startMailServer } from "@/lib/notify/testing/receivers";
import { type Gates, gatedTool, publishGates, refIn } from "./support/approvals";
import { document } from "./support/documents";
import { enrolledMachine, type MachineOptions } from "./support/machine";
import { type Server, startServer } from "./support/server";

let server: Server;
let gates: Gates;
let mail: Awaited<ReturnType<typeof startMailServer>>;

const shellRule = (id: string, pattern: string, more: object) => ({
  id,
  tools: ["shell.exec"],
  command: { allowPatterns: [pattern] },
  ...more,
});

beforeAll(async () => {
  mail = await startMailServer();
  server = await startServer({
    env: {
      STRAZA_APPROVAL_GATEWAY_HOLD_SECONDS: "0.2",
      STRAZA_POLICY_LOCAL_DEFAULT: "deny",
      STRAZA_NOTIFY_EMAIL_URL: `smtp://${mail.host}`,
    },
  });
  gates = await publishGates(server, server.adminHome.home, ["merge", "hasty", "perishable"]);
  await server.admin.users.change({ name: "admin", grant: ["release-approvers"] });
  for (const consoleRole of ["editor", "viewer"] as const) {
    await server.admin.users.create({ name: consoleRole, consoleRole, email: `${consoleRole}@example.com` });
  }
  const roles = ["release-approvers"];
  await gates.apply(
    document("PolicySet", "more", {
      rules: [
        shellRule("classified", "eval *", { mode: "classify" }),
        shellRule("confirmed", "ship *", { mode: "confirm" }),
        gatedTool("hasty", { roles, retryTTLSeconds: 7 }),
        gatedTool("perishable", { roles, class: "ticket", grantTTLSeconds: 1 }),
      ],
      cedar: `@id("merges") @approval @approval_wait("1s") permit (principal, action, resource == Tool::"counting__merge");`,
    }) +
      document("PolicySet", "recorded", {
        match: { roles: ["support"] },
        capture: { conversations: true, mode: "verbatim" },
      }),
  );
});
afterAll(async () => {
  await server.close();
  await mail.stop();
});

async function machineOf(user: object, options?: MachineOptions) {
  const agent = await gates.newAgent(user);
  const machine = await enrolledMachine(server, agent.user, options);
  onTestFinished(machine.remove);
  return { ...machine, user: agent.user };
}

const approve = (ref: string) => server.admin.approvals.decide({ ref, verdict: "approve" });
const detail = (ref: string) => server.admin.approvals.get({ ref });
const pendingAnswer = (ref: string) =>
  `Straza: approval pending (ref ${ref}), <n>s left in the decision window; a person decides on the self-service page (${server.publicUrl}/self-service/), the console, or an enrolled phone. Wait for the decision with the straza__approval_await tool, then retry the call. An approval within the window lets the retry proceed.`;
const withoutSeconds = (answer: string) => answer.replace(/, \d+s left/, ", <n>s left");

describe("a session's start", () => {
  const banner = (user: string, roles: string, context: string) =>
    `Straza governance is active for this session. You are operating as "${user}" (roles: ${roles}) against ${server.url}; policy snapshot ${/snapshot ([\da-f]{12}),/.exec(context)?.[1]}, attestation advisory. Tool use is checked locally against signed policy and every decision is audited. A denied tool call always carries its reason: relay it to the user and do not retry or work around the denial.`;

  test("gives Codex the banner and a line for the person, and Gemini the banner alone", async () => {
    const codex = await machineOf({ roles: ["dev"] }, { harness: "codex" });
    const { json } = await codex.session().start();
    const additionalContext = banner(codex.user, "dev", json.hookSpecificOutput.additionalContext);
    expect(json).toEqual({
      hookSpecificOutput: expect.objectContaining({ additionalContext }),
      systemMessage: expect.stringMatching(/^🛡 Straza governance active: dev\d+ \(roles: dev\) on http/),
    });

    const gemini = await machineOf({ roles: ["dev"] }, { harness: "gemini" });
    const context = banner(gemini.user, "dev", additionalContext);
    expect((await gemini.session().start()).json).toEqual({
      additionalContext: context,
      hookSpecificOutput: expect.objectContaining({ additionalContext: context }),
    });
  });

  test("says when a conversation is recorded word for word, and then it is", async () => {
    const machine = await machineOf({ roles: ["support"] });
    const session = machine.session();
    const context = (await session.start()).json.hookSpecificOutput.additionalContext;
    expect(context).toBe(
      `${banner(machine.user, "support", context)} Recording is on: by policy, the prompts and responses of this session are recorded word for word to the audit system.`,
    );
    const prompt = "Log in with PASSWORD=opensesame";
    await session.report("UserPromptSubmit", { prompt });
    await session.report("SessionEnd");
    const [{ id }] = (await server.admin.sessions.list({ user: machine.user })).items;
    expect((await server.admin.sessions.transcript({ id })).items).toMatchObject([{ text: prompt }]);
  });
});

test("a hook passes on a refusal by default, by the classifier, and for want of a person to confirm", async () => {
  const session = await (
    await machineOf({ type: "agent", sponsor: "admin", agencyMode: "autonomous" })
  ).started();
  expect((await session.shell("ls")).reason).toBe(
    "Straza: shell.exec is not permitted by default in this profile. Ask an admin for a policy rule that allows it.",
  );
  expect((await session.shell('eval "$NEXT"')).reason).toBe(
    "Straza: classifier: the command is computed when the line runs. Write the command out.",
  );
  expect((await session.shell("ship it")).reason).toBe(
    "Straza: rule more/confirmed requires the requester's confirmation; an autonomous session has no human to confirm",
  );
});

describe("at the gateway", () => {
  test("a hold ends after approval.gatewayHoldSeconds, and its approval serves for the rule's retryTTLSeconds", async () => {
    const agent = await gates.newAgent();
    const answer = await agent.send("hasty");
    const ref = refIn(answer);
    expect(withoutSeconds(answer)).toBe(pendingAnswer(ref));
    await approve(ref);
    const { grantExpiresAt, votes } = await detail(ref);
    expect(grantExpiresAt!.getTime() - votes[0].at.getTime()).toBe(7000);
  });

  test("a ticket that is not used within grantTTLSeconds runs nothing, and the next call opens another", async () => {
    const agent = await gates.newAgent();
    const ref = refIn(await agent.send("perishable", { id: "stale" }));
    await approve(ref);
    await expect.poll(async () => (await detail(ref)).stage).toBe("expired");
    expect(refIn(await agent.send("perishable", { id: "stale" }))).not.toBe(ref);
    expect(gates.runs("stale")).toBe(0);
  });

  test("approval_await waits 30 seconds by default, and from 1 to 60 when told", async () => {
    const agent = await gates.newAgent();
    const { tools } = await agent.client.listTools();
    expect(tools.find(({ name }) => name === "straza__approval_await")?.inputSchema).toMatchObject({
      required: ["ref"],
      properties: { max_wait_seconds: { minimum: 1, maximum: 60, default: 30 } },
    });
    const ref = refIn(await agent.send("brief"));
    for (const max_wait_seconds of [0, 61]) {
      expect(await agent.builtIn("await", { ref, max_wait_seconds })).toContain(
        "max_wait_seconds is not valid",
      );
    }
  });

  test("neither draft tool exists without the role straza-draft-config", async () => {
    const agent = await gates.newAgent();
    for (const name of ["straza__draft_submit", "straza__draft_status"]) {
      await expect(agent.call(name)).rejects.toThrow(`unknown tool "${name}"`);
    }
  });
});

describe("a request that names no approvers", () => {
  const mailedAbout = (ref: string) =>
    mail.mails.filter(({ body }) => body.includes(ref)).flatMap(({ to }) => to);
  const expectEditorsMailed = (ref: string) =>
    expect.poll(() => mailedAbout(ref)).toEqual(["editor@example.com"]);

  test("for a tool call outlives its wait by a day, is joined by the same call, and shows what asked", async () => {
    const agent = await gates.newAgent();
    const answer = await agent.send("merge", { id: "merge" });
    const ref = refIn(answer);
    expect(withoutSeconds(answer)).toBe(pendingAnswer(ref));
    expect(refIn(await agent.send("merge", { id: "merge" }))).toBe(ref);
    await expectEditorsMailed(ref);

    const request = await detail(ref);
    expect(request).toMatchObject({
      kind: "tool_call",
      stage: "pending",
      target: "counting__merge",
      rule: "more/merges",
      user: agent.user,
      session: agent.session,
      pools: [{ approvers: ["role:editor"] }],
    });
    expect(request.expiresAt.getTime() - request.createdAt.getTime()).toBe(24 * 3600_000);
    expect((await approve(ref)).state).toBe("approved");
    expect(await agent.send("merge", { id: "merge" })).toBe("merge");
    expect([(await detail(ref)).stage, gates.runs("merge")]).toEqual(["used", 1]);
  });

  test("for a budget is mailed to the editors", async () => {
    const provider = await startProvider();
    onTestFinished(() => void provider.close());
    provider.script = () => costing(1);
    await publishProviders(server.admin, provider.url);
    const spender = await newSpender(server, { limit: { usd: 1 }, on_exceed: "approval" });
    await spender.flat();
    const held = spender.flat();
    const { ref, kind } = await spender.pendingRequest();
    expect(kind).toBe("budget");
    await expectEditorsMailed(ref);
    await approve(ref);
    await held;
    expect(provider.calls).toHaveLength(2);
  });

  test("for a flow's step is mailed to the editors, and waits a day", async () => {
    await gates.apply(document("Flow", "sign-off", { steps: [{ approval: {} }] }));
    await server.admin.flows.start({ name: "sign-off", inputs: {} });
    const requests = async () => (await server.admin.approvals.list({ kind: "flow_step" })).items;
    await expect.poll(requests).toHaveLength(1);
    const [{ ref, createdAt, expiresAt }] = await requests();
    expect(expiresAt.getTime() - createdAt.getTime()).toBe(24 * 3600_000);
    await expectEditorsMailed(ref);
  });
});
