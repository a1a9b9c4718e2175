import { describe, expect, test } from "vitest";
import { parseJson } from "@/lib/base/json";
import { captureOf, decide, longestWaitSeconds, mayCall } from "./decide";
import { explain } from "./explain";
import { loadPolicy } from "./load";
import { call, judgeLine, kim, policyFromText, policyOf, setText, summary } from "./testing/policies";
import type { LocalDefault, PolicyEvent, Subject } from "./types";

const setsOf = (specs: Record<string, object>, localDefault?: LocalDefault) =>
  policyFromText(
    Object.entries(specs)
      .map(([name, spec]) => setText(spec, name))
      .join("\n---\n"),
    localDefault,
  );

const ls = call({ tool: "shell.exec", command: "ls" });
const refund = (args?: string, granted = true) =>
  call({ tool: "mcp.call", app: "billing", toolName: "refund", granted, args: args && parseJson(args) });
const allow = { id: "allow", effect: "allow" };
const deny = { id: "deny", effect: "deny" };
const gate = { id: "gate", effect: "allow", mode: "approve" };

describe("with no verdict", () => {
  test("a local tool takes the profile's default, and an MCP tool needs its access row", () => {
    const [open, closed] = [setsOf({}), setsOf({}, "deny")];
    expect(decide(open, kim, ls)).toEqual({
      effect: "allow",
      gates: [],
      serverCheck: false,
      classify: false,
    });
    expect(decide(closed, kim, ls)).toEqual({
      effect: "deny",
      reason:
        "Straza: shell.exec is not permitted by default in this profile. Ask an admin for a policy rule that allows it.",
    });
    expect(decide(closed, kim, refund()).effect).toBe("allow");
    expect(decide(open, kim, refund("{}", false))).toMatchObject({
      reason: expect.stringContaining("MCP tool billing/refund"),
    });
  });

  test("the observe default allows, and notes that deny would not", () => {
    expect(decide(setsOf({}, "observe"), kim, ls)).toMatchObject({
      effect: "allow",
      observed: [{ effect: "deny" }],
    });
  });
});

describe("kinds of event", () => {
  test("tools that only touch the conversation pass before any rule", () => {
    const policy = policyOf([deny], "deny");
    expect(summary(decide(policy, kim, call({ tool: "other", toolName: "TodoWrite" })))).toBe("allow");
    expect(summary(decide(policy, kim, call({ tool: "other", toolName: "Skill" })))).toBe("deny:deny");
    expect(summary(decide(policy, kim, { ...refund(), toolName: "TodoWrite" }))).toBe("deny:deny");
  });

  test("only tool.pre and permission.request can be refused", () => {
    const policy = policyOf([{ ...deny, events: ["tool.post", "prompt.submit"] }], "deny");
    expect(decide(policy, kim, { ...ls, kind: "tool.post" })).toMatchObject({
      effect: "allow",
      observed: [{ effect: "deny" }],
    });
    expect(summary(decide(policy, kim, { kind: "session.start" }))).toBe("allow");
  });

  test("a permission request is judged by the tool.pre rules, and never opens an approval", () => {
    const request: PolicyEvent = { ...ls, kind: "permission.request" };
    expect(summary(decide(policyOf([deny]), kim, request))).toBe("deny:deny");
    expect(summary(decide(policyOf([gate], "deny"), kim, request))).toBe("allow");
    expect(summary(decide(setsOf({}, "deny"), kim, { kind: "permission.request" }))).toBe("deny");
    expect(summary(decide(policyOf([{ ...deny, events: ["permission.request"] }]), kim, ls))).toBe("allow");
  });
});

describe("combining", () => {
  test("priority picks the reported rule and never the effect", () => {
    const policy = setsOf({ high: { priority: 9, rules: [allow, gate] }, low: { rules: [deny] } });
    expect(decide(policy, kim, ls)).toMatchObject({ reason: "Straza: blocked by policy rule low/deny" });
  });

  test("ties go by priority, then set name, then position", () => {
    const rules = [{ ...deny, id: "z" }, deny];
    expect(decide(setsOf({ b: { rules }, a: { rules } }), kim, ls).rule).toEqual({
      setName: "a",
      ruleId: "z",
    });
    expect(decide(setsOf({ a: { rules }, b: { priority: 1, rules } }), kim, ls).rule?.setName).toBe("b");
  });

  test("gates add up, each once, and an approval rule is the one reported", () => {
    const modes = ["classify", "serverCheck", "confirm", "approve"].map((mode) => ({
      ...allow,
      id: mode,
      mode,
    }));
    expect(decide(policyOf([allow, ...modes]), kim, { ...ls, command: "ls; ls" })).toMatchObject({
      rule: { ruleId: "confirm" },
      gates: [{ mode: "confirm" }, { mode: "approve" }],
      classify: true,
      serverCheck: true,
    });
  });

  test("a rule's deny side wins over its allow side, and its allow lists must all match", () => {
    const command = { allowPatterns: ["python3 *", "git *"], denyPatterns: ["* -i *"] };
    const policy = policyOf([{ id: "it", command, interpreters: { allow: ["python3"] } }], "deny");
    expect(["python3 a.py", "python3 -i a.py", "git log"].map((line) => judgeLine(policy, line))).toEqual([
      "allow",
      "deny:it",
      "deny",
    ]);
  });

  test("a set in observe mode neither denies, holds nor grants", () => {
    const observing = { enforcement: "observe", rules: [deny, gate], capture: { conversations: true } };
    expect(decide(setsOf({ a: observing }), kim, ls)).toMatchObject({
      effect: "allow",
      gates: [],
      observed: [{ effect: "deny", rule: { ruleId: "deny" } }, { effect: "hold" }],
    });
    expect(summary(decide(setsOf({ a: observing }, "deny"), kim, ls))).toBe("deny");
    expect(captureOf(setsOf({ a: observing }), kim)).toBeUndefined();
  });

  test("an allow waives a named gate for what it grants, and never a deny", () => {
    const waiver = {
      id: "fine",
      command: { allowPatterns: ["make test"] },
      waives: ["rules/gate", "rules/no"],
    };
    const policy = policyOf([gate, waiver]);
    expect(["make test", "make test; make", "./make test"].map((line) => judgeLine(policy, line))).toEqual([
      "allow",
      "hold:gate",
      "hold:gate",
    ]);
    expect(judgeLine(policyOf([{ ...deny, id: "no" }, waiver]), "make test")).toBe("deny:no");
  });
});

test.each<[object, Partial<Subject>, boolean]>([
  [{ roles: ["ops", "dev"] }, {}, true],
  [{ roles: ["dev"], users: ["ann"] }, {}, false],
  [{ identity: { userType: ["agent"], swarmId: ["a"] } }, { userType: "agent", swarmId: "a" }, true],
  [{ identity: { agencyMode: ["interactive"] } }, {}, false],
])("the match %j applies to %j: %s", (match, subject, applies) => {
  expect(decide(setsOf({ a: { match, rules: [deny] } }), { ...kim, ...subject }, ls).effect).toBe(
    applies ? "deny" : "allow",
  );
});

test.each<[object, Partial<Subject>, string]>([
  [{ attestation: "advisory" }, { attestation: "managed" }, "allow"],
  [{ attestation: "managed" }, { attestation: "advisory" }, "deny:it"],
  [{ attestation: "advisory" }, {}, "deny:it"],
  [{ harness: ["codex", "claude-code>=2.9"] }, { harness: "claude-code/2.10.0" }, "allow"],
  [{ harness: ["claude-code>=2.1"] }, { harness: "claude-code/2.0.99" }, "deny:it"],
  [{ harness: ["claude-code>=2.1"] }, { harness: "claude-code" }, "deny:it"],
  [{ harness: ["codex"] }, { harness: "codex/0.1" }, "allow"],
])("requiring %j of %j gives %s, for what the rule matches", (require, subject, expected) => {
  const policy = policyOf([{ id: "it", require, command: { allowPatterns: ["ls"] } }]);
  expect(summary(decide(policy, { ...kim, ...subject }, ls))).toBe(expected);
  expect(summary(decide(policy, { ...kim, ...subject }, { ...ls, command: "pwd" }))).toBe("allow");
});

test.each([
  ["gt: 500", "501", "holds"],
  ["gt: 500", "500.0", "fails"],
  ["gt: 500", "500.00000000000000001", "holds"],
  ["gte: 500", "5e2", "holds"],
  ["lt: 0", "-1e400", "holds"],
  ["gt: 1, lte: 3", "4", "fails"],
  ["equals: 9007199254740993", "9007199254740992", "fails"],
  ["equals: 9007199254740993", "9007199254740993", "holds"],
  ["gt: 500", '"501"', "unsure"],
  ["gt: 500", "null", "unsure"],
  ["gt: 500", '1, "B": 501', "unsure"],
  ["gt: 500", undefined, "unsure"],
  ["equals: a", '["a"]', "unsure"],
  ["equals: false", "false", "holds"],
  ["in: [a, 1]", '"b"', "fails"],
  ["in: [a, b]", "1", "unsure"],
  ["matches: '*@acme.test'", '"kim@acme.test.example"', "fails"],
  ["matches: 're:drop.*'", '"drop\\ntable"', "holds"],
  ["exists: true", undefined, "fails"],
  ["exists: false", undefined, "holds"],
])("the condition %s on %s %s", (condition, value, truth) => {
  const judge = (rule: object, granted: boolean) => {
    const text = setText({ rules: [{ ...rule, when: ["?"] }] }).replace(
      '"?"',
      `{ arg: a.0.b, ${condition} }`,
    );
    return summary(
      decide(policyFromText(text), kim, refund(`{"a":[{${value ? `"b":${value}` : ""}}]}`, granted)),
    );
  };
  expect(judge(deny, true)).toBe(truth === "fails" ? "allow" : "deny:deny");
  expect(judge(gate, true)).toBe(truth === "fails" ? "allow" : "hold:gate");
  expect(judge(gate, false)).toBe(truth === "holds" ? "hold:gate" : "deny");
  expect(judge(allow, false)).toBe(truth === "holds" ? "allow" : "deny");
});

test.each([
  ["https://example.test/*", "https://EXAMPLE.test.:443/a/b?c#d", true, true],
  ["https://example.test/*", "https://example.test.evil.test/", false, false],
  ["https://example.test/*", "https://example.test@evil.test/", false, false],
  ["https://example.test/*", "https://example.test:8443/", false, true],
  ["https://example.test/*", "http://example.test/", false, false],
  ["https://example.test/", "https://example.test", true, true],
  ["https://*.example.test/*", "https://evil.test/.example.test/", false, false],
  ["*.example.test", "http://a.b.example.test/c", true, true],
  ["https://example.test/docs/*", "https://example.test/docs/..%2Fadmin", false, true],
  ["https://example.test/admin/*", "https://example.test/a/../%41dmin", false, true],
  ["https://example.test/*.md", "https://example.test/secret?a.md", false, false],
  ["http://192.0.2.1/*", "http://3221225985/", true, true],
  ["http://192.0.2.1/*", "http://[::ffff:192.0.2.1]/", true, true],
  ["bücher.test", "https://xn--bcher-kva.test/", true, true],
  ["re:https://a\\.test/.*", "https://kim@a.test/b", true, true],
  ["example.test", "http://", false, true],
])("the URL pattern %s on %s grants: %s, restricts: %s", (pattern, url, grants, restricts) => {
  const event = call({ tool: "net.fetch", url });
  expect(decide(policyOf([{ id: "it", urls: { allow: [pattern] } }], "deny"), kim, event).effect).toBe(
    grants ? "allow" : "deny",
  );
  expect(decide(policyOf([{ id: "it", urls: { deny: [pattern] } }]), kim, event).effect).toBe(
    restricts ? "deny" : "allow",
  );
});

test("an interpreter is known by its family, wherever a line starts it", () => {
  const policy = policyOf([{ id: "no", interpreters: { deny: ["python", "bash"] } }]);
  for (const line of ["env /usr/bin/python3.12 a.py", "cat a | bash"])
    expect(judgeLine(policy, line)).toBe("deny:no");
  for (const line of ["echo python", "sh a.sh"]) expect(judgeLine(policy, line)).toBe("allow");
});

describe("the approve block", () => {
  const gateFor = (approve: object, subject: Subject = kim, mode = "approve") => {
    const decision = decide(policyOf([{ ...gate, mode, approve }]), subject, ls);
    return decision.effect === "allow" ? decision.gates[0] : decision;
  };

  test("has the documented defaults", () => {
    expect(gateFor({})).toMatchObject({
      class: "hold",
      binding: "call",
      quorum: 1,
      selfApproval: false,
      windowSeconds: 90,
      useSeconds: 60,
    });
    expect(gateFor({ class: "ticket" })).toMatchObject({ windowSeconds: 86_400, useSeconds: 3600 });
  });

  test("stretches the window to the wait, but never the wait past a given window", () => {
    expect(gateFor({ waitSeconds: 600 })).toMatchObject({ windowSeconds: 600, waitSeconds: 600 });
    expect(gateFor({ waitSeconds: 600, timeoutSeconds: 30 })).toMatchObject({
      windowSeconds: 30,
      waitSeconds: 30,
    });
    expect(longestWaitSeconds(policyOf([allow, { ...gate, approve: { waitSeconds: 600 } }]))).toBe(600);
  });

  test("lets no autonomous session approve or confirm for itself", () => {
    const autonomous: Subject = { ...kim, agencyMode: "autonomous" };
    expect(gateFor({ selfApproval: true })).toMatchObject({ selfApproval: true });
    expect(gateFor({ selfApproval: true }, autonomous)).toMatchObject({ selfApproval: false });
    expect(gateFor({}, autonomous, "confirm")).toMatchObject({
      reason:
        "Straza: rule rules/gate requires the requester's confirmation; an autonomous session has no human to confirm",
    });
  });
});

test("masking wins when sets disagree on recording", () => {
  const verbatim = { capture: { conversations: true, mode: "verbatim" } };
  const policy = setsOf({ a: verbatim, b: { match: { users: ["kim"] }, capture: { conversations: true } } });
  expect([captureOf(policy, kim), captureOf(policy, { user: "ann", roles: [] })]).toEqual([
    "redact",
    "verbatim",
  ]);
});

test("a tool is left off a list only if no arguments could get it allowed", () => {
  const when = [{ arg: "amount", gt: 500 }];
  const may = (rule: object, granted: boolean) =>
    mayCall(policyOf([rule]), kim, { app: "billing", toolName: "refund", granted });
  expect([may(deny, true), may({ ...deny, when }, true), may({ ...deny, when }, false)]).toEqual([
    false,
    true,
    false,
  ]);
  expect([may(gate, true), may({ ...allow, when }, false)]).toEqual([true, true]);
});

test("an explanation names each command, each rule that fired and why the winner won", () => {
  const policy = policyOf([
    { ...gate, command: { allowPatterns: ["make*"] } },
    { id: "no", command: { denyPatterns: ["rm -rf *"] } },
  ]);
  const { steps, why } = explain(policy, kim, { ...ls, command: "make > log; sudo rm -fr a" });
  expect(
    steps.map(({ text, fired, byDefault }) => [text, fired.map(({ outcome }) => outcome), byDefault]),
  ).toEqual([
    ["make", ["approve"], false],
    ["sudo rm -fr a", [], true],
    ["rm -fr a", ["deny"], false],
    ["/home/kim/shop/log", [], true],
  ]);
  expect(why).toBe("rules/no denies, and a deny beats every allow.");
});

test("a bundle in another format is refused with the advice to upgrade", () => {
  expect(() => loadPolicy({ ...policyOf([deny]).bundle, format: 99 })).toThrow(/upgrade/);
});
