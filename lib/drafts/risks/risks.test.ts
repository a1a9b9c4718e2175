import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseDocuments } from "@/lib/documents/parse";
import { byKind, type Config } from "@/lib/live/config";
import { compilePolicy } from "@/lib/policy/compile";
import { decide } from "@/lib/policy/decide";
import { loadPolicy } from "@/lib/policy/load";
import type { Decision, LocalDefault } from "@/lib/policy/types";
import { idOf, keyOf } from "../keys";
import { proposeValid } from "../proposal";
import { reviewProposal } from "../review";
import { ARGUMENTS, CALLS, editedPolicy, SUBJECTS } from "../testing/arbitraries";
import { denyRule, holdRule, policyYaml, yamlOf } from "../testing/documents";

function proposalOf(
  live: string,
  text: string,
  removals: string[] = [],
  localDefault: LocalDefault = "allow",
) {
  const parsed = parseDocuments(live).documents;
  const documents = byKind(parsed.map(({ value }) => value));
  const policy = loadPolicy(compilePolicy([...documents.PolicySet.values()], { localDefault }));
  const rows = parsed.map((document) => ({
    ...document,
    ...idOf(document.value),
    version: 1,
    updatedBy: "kim",
    updatedAt: new Date(),
  }));
  return proposeValid(
    { config: { documents, policy } as Config, documents: new Map(rows.map((row) => [keyOf(row), row])) },
    { text, removals },
  );
}

const risks = async (...input: Parameters<typeof proposalOf>) =>
  reviewProposal(await proposalOf(...input), {}).risks.map(({ message }) => message);

const deny = denyRule("r", "rm *");
const hold = { ...holdRule("r", "deploy *"), approve: { roles: ["ops"], quorum: 2, requirePasskey: true } };
const withApprove = (approve: object) => ({ ...hold, approve: { ...hold.approve, ...approve } });
const set = (spec: object) => yamlOf("PolicySet", "p", { rules: [deny], ...spec });
const role = (...tools: string[]) => yamlOf("Role", "dev", { access: [{ app: "files", tools }] });
const budget = (usd: number, period = "day") =>
  yamlOf("Budget", "b", { scope: "agent", limit: { usd }, period });
const FORBID = 'forbid (principal, action == Action::"net.fetch", resource);\n';

describe("a draft that only tightens has no risk", () => {
  it.each([
    ["a new deny", "", policyYaml("p", deny)],
    ["one more denied pattern", policyYaml("p", deny), policyYaml("p", denyRule("r", "rm *", "dd"))],
    [
      "a renamed rule with a new reason",
      policyYaml("p", deny),
      policyYaml("p", { ...deny, id: "s", reason: "No." }),
    ],
    ["a hold on what the default allows", "", policyYaml("p", hold)],
    [
      "a higher quorum and a longer wait",
      policyYaml("p", hold),
      policyYaml("p", withApprove({ quorum: 3, waitSeconds: 300 })),
    ],
    ["a deny for more people", set({ match: { roles: ["dev"] } }), set({})],
    ["a set that starts to enforce", set({ enforcement: "observe" }), set({})],
    [
      "one more Cedar forbid",
      set({ cedar: FORBID }),
      set({ cedar: FORBID + FORBID.replace("net.fetch", "other") }),
    ],
    ["a narrower role", role("read_*"), role("read_file", "read_text*")],
    ["a lower budget", budget(20), budget(10)],
  ])("%s", async (_, live, draft) => expect(await risks(live, draft)).toEqual([]));
});

describe("a draft that loosens says how", () => {
  it.each([
    ["no longer denies “rm *”", policyYaml("p", deny), policyYaml("p", denyRule("r", "rm -r *"))],
    [
      "may apply to fewer calls",
      policyYaml("p", deny),
      policyYaml("p", { ...deny, when: [{ arg: "x", exists: true }] }),
    ],
    ["Stops enforcing the rule r", set({}), set({ enforcement: "observe" })],
    ["will bind only holders of dev", set({}), set({ match: { roles: ["dev"] } })],
    ["lowers its quorum from 2 to 1", policyYaml("p", hold), policyYaml("p", withApprove({ quorum: 1 }))],
    [
      "lets holders of dev decide",
      policyYaml("p", hold),
      policyYaml("p", withApprove({ roles: ["ops", "dev"] })),
    ],
    [
      "lets requesters approve their own calls",
      policyYaml("p", hold),
      policyYaml("p", withApprove({ selfApproval: true })),
    ],
    [
      "no longer needs a passkey",
      policyYaml("p", hold),
      policyYaml("p", withApprove({ requirePasskey: false })),
    ],
    ["from any session", policyYaml("p", hold), policyYaml("p", withApprove({ class: "ticket" }))],
    [
      "longer-lived approvals of a/r may replace those of p/r",
      policyYaml("p", hold),
      policyYaml("a", withApprove({ class: "ticket" })),
    ],
    [
      "without the approval that p/r asks for",
      policyYaml("p", hold),
      policyYaml("q", { id: "w", effect: "allow", waives: ["p/r"] }),
    ],
    [
      "cannot be shown that they only tighten",
      set({ cedar: FORBID }),
      set({ cedar: FORBID.replace("net.fetch", "other") }),
    ],
    ["no longer recorded", set({ capture: { conversations: true } }), set({})],
    ["word for word", set({}), set({ capture: { conversations: true, mode: "verbatim" } })],
    ["gain the tools “*” of files", role("read_*"), role("*")],
    ["from $20 to $200", budget(20), budget(200)],
    ["may allow more spending", budget(20, "month"), budget(20, "day")],
    [
      "Runs “npx -y files” on the server, with the secrets key",
      "",
      yamlOf("App", "files", { command: "npx", args: ["-y", "files"], env: { KEY: "${secret:key}" } }),
    ],
  ])("%s", async (words, live, draft) => expect((await risks(live, draft)).join("\n")).toContain(words));

  it("notices a gate that is renamed into a waiver", async () => {
    const waiver = policyYaml("q", { id: "w", effect: "allow", waives: ["p/s"] });
    expect(await risks(waiver + policyYaml("p", hold), policyYaml("p", { ...hold, id: "s" }))).toEqual([
      expect.stringContaining("is waived"),
    ]);
  });

  it("counts a hold as a grant where the default denies", async () => {
    expect(await risks("", policyYaml("p", hold), [], "deny")).toEqual([
      expect.stringContaining("calls that the default denies"),
    ]);
  });
});

describe("a set's own tests", () => {
  const tested = set({
    tests: [{ name: "ls runs", event: { tool: "shell.exec", command: "ls" }, want: { effect: "allow" } }],
  });

  it("stop a draft of that set while one fails", async () => {
    expect(reviewProposal(await proposalOf("", tested), {})).toMatchObject({
      fault: undefined,
      tests: [{ mismatches: [] }],
    });
    expect(reviewProposal(await proposalOf("", tested.replace("rm *", "ls")), {}).fault).toContain(
      'The test "ls runs" of p fails',
    );
  });

  it("are a risk of another set's draft that breaks them", async () => {
    expect(await risks(tested, policyYaml("q", denyRule("r", "ls")))).toEqual([
      expect.stringContaining("“ls runs” passes now, and would fail"),
    ]);
  });
});

function isLooser(before: Decision, after: Decision) {
  if (after.effect === "deny") return false;
  if (before.effect === "deny") return true;
  const [was, is] = [before.gates[0], after.gates[0]];
  return (
    (before.serverCheck && !after.serverCheck) ||
    before.gates.some(
      (gate) => !after.gates.some(({ mode, quorum }) => mode === gate.mode && quorum >= gate.quorum),
    ) ||
    (was !== undefined && is !== undefined && is.useSeconds > was.useSeconds)
  );
}

it("never stays silent about an edit under which the engine lets more through", async () => {
  let silent = 0;
  await fc.assert(
    fc.asyncProperty(
      editedPolicy,
      fc.constantFrom<LocalDefault>("allow", "deny"),
      async ({ before, after, other }, localDefault) => {
        const live = yamlOf("PolicySet", "a", before.spec) + yamlOf("PolicySet", "b", other.spec);
        const proposal = after
          ? await proposalOf(live, yamlOf("PolicySet", "a", after.spec), [], localDefault)
          : await proposalOf(live, "", ["PolicySet/a"], localDefault);
        if (proposal.changes.length === 0 || reviewProposal(proposal, {}).risks.length > 0) return;
        silent++;
        for (const subject of SUBJECTS) {
          for (const event of CALLS.flatMap((call) => ARGUMENTS.map((args) => ({ ...call, args })))) {
            const [was, is] = [proposal.published.config.policy, proposal.policy].map((policy) =>
              decide(policy, subject, event),
            );
            if (isLooser(was!, is!)) throw new Error(JSON.stringify({ subject, event, was, is }));
          }
        }
      },
    ),
    { seed: 7, numRuns: 400 },
  );
  expect(silent).toBeGreaterThan(50);
});
