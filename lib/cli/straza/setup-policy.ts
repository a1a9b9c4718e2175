import { Document, isSeq, parseDocument } from "yaml";
import { API_VERSION } from "@/lib/documents/kinds/envelope";

/** Harmless, and never run: the hook is only asked about it. */
export const TRIAL_COMMAND = "echo countersign-trial";

const TRIAL_RULE = {
  id: "trial",
  tools: ["shell.exec"],
  command: { allowPatterns: [TRIAL_COMMAND] },
  effect: "allow",
  mode: "confirm",
  approve: { timeoutSeconds: 600 },
};

export const setupSetName = (user: string): string => `setup-${user.replace(/[^a-z0-9-]/g, "-")}`;

/** The person's own PolicySet with what it lacks added. Whatever they have written in it stays. */
export function setupPolicy(user: string, servers: readonly string[], existing = ""): string {
  const description =
    "Written by straza setup: the MCP servers that were in use, and a call to try approvals with.";
  const metadata = { name: setupSetName(user), description };
  const spec = { match: { users: [user] } };
  const set = existing
    ? parseDocument(existing)
    : new Document({ apiVersion: API_VERSION, kind: "PolicySet", metadata, spec });
  if (!isSeq(set.getIn(["spec", "rules"]))) set.setIn(["spec", "rules"], set.createNode([]));
  const rules: { id: string; apps?: string[] }[] = set.toJS().spec.rules;
  const has = (id: string): boolean => rules.some((rule) => rule.id === id);
  const add = (rule: object): void => set.addIn(["spec", "rules"], set.createNode(rule));

  if (!has(TRIAL_RULE.id)) add(TRIAL_RULE);
  const apps = servers.filter((server) => !rules.some((rule) => rule.apps?.includes(server)));
  let id = "servers-in-use";
  for (let count = 2; has(id); count++) id = `servers-in-use-${count}`;
  if (apps.length > 0) add({ id, tools: ["mcp.call"], apps, effect: "allow" });
  return set.toString();
}
