import type { ApiClient } from "@/lib/api/router";
import { document } from "./documents";
import { countingApp, mcpClient, textOf } from "./mcp";

export function refIn(text: string) {
  const [ref] = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/.exec(text) ?? [];
  if (!ref) throw new Error(`There is no reference in: ${text}`);
  return ref;
}

const APPROVERS = { roles: ["release-approvers"] };

/** A rule that gates one tool of the counting server, and is named after it. */
export const gatedTool = (id: string, approve: object, rule: object = {}) => ({
  id,
  tools: ["mcp.call"],
  apps: ["counting"],
  toolNames: { allow: [id] },
  effect: "allow",
  mode: "approve",
  approve: { timeoutSeconds: "class" in approve ? undefined : 300, ...approve },
  ...rule,
});

const gatedCommand = (id: string, approve: object, rule: object = {}) =>
  gatedTool(id, approve, {
    tools: ["shell.exec"],
    apps: undefined,
    toolNames: undefined,
    command: { allowPatterns: [`${id} *`] },
    ...rule,
  });

/** A `brief` call is held for no time at all, which spares a test the wait. */
const TOOL_RULES = [
  gatedTool("held", APPROVERS, { reason: "Releases need a second pair of eyes." }),
  gatedTool("brief", { ...APPROVERS, waitSeconds: 0 }),
  gatedTool("fleeting", { ...APPROVERS, timeoutSeconds: 1 }),
  gatedTool("ticketed", { ...APPROVERS, class: "ticket" }),
  gatedTool("loose", { ...APPROVERS, class: "ticket", binding: "tool", ticketTTLSeconds: 7 * 86_400 }),
  gatedTool("paired", { ...APPROVERS, quorum: 2 }),
  gatedTool("sponsored", { waitSeconds: 0 }),
  gatedTool("confirmed", { waitSeconds: 0 }, { mode: "confirm" }),
  gatedTool("orphaned", { roles: ["nobody"] }),
];

const COMMAND_RULES = [
  gatedCommand("deploy", APPROVERS),
  gatedCommand("migrate", { ...APPROVERS, class: "ticket" }),
  gatedCommand("restart", { ...APPROVERS, waitSeconds: 300 }),
  gatedCommand("reload", { ...APPROVERS, waitSeconds: 1 }),
  gatedCommand("publish", {}),
  gatedCommand("orphan", { roles: ["nobody"] }),
  { id: "no-wipe", tools: ["shell.exec"], command: { denyPatterns: ["wipe *"] }, reason: "Never wipe" },
  {
    id: "notes",
    tools: ["file.write", "file.edit"],
    paths: { allow: ["**/release/**"] },
    mode: "approve",
    approve: APPROVERS,
  },
];

const APPROVAL_TOOLS = {
  id: "approval-tools",
  tools: ["mcp.call"],
  apps: ["straza"],
  toolNames: { allow: ["approval_*"] },
};

/**
 * Publishes a gated tool or command for each kind of rule. Holders of `dev` reach the counting server,
 * and holders of `awaiter` the three approval tools.
 */
export async function publishGates(
  { url, admin }: { url: string; admin: ApiClient },
  folder: string,
  extra: string[] = [],
) {
  const app = countingApp(folder);
  app.offer([...TOOL_RULES.map(({ id }) => id), ...extra].map((name) => ({ name })));
  const apply = (text: string) => admin.documents.apply({ text });
  await admin.documents.apply({ text: "", removals: ["PolicySet/standalone-starter"] });
  await apply(
    document("App", "counting", { ...app.spec, shared: true }) +
      document("Role", "dev", { access: [{ app: "counting", tools: ["*"] }] }) +
      document("Role", "awaiter", {}) +
      document("Role", "release-approvers", { kind: "approver" }) +
      document("PolicySet", "gates", { rules: [...TOOL_RULES, ...COMMAND_RULES] }) +
      document("PolicySet", "tools", { match: { roles: ["awaiter"] }, rules: [APPROVAL_TOOLS] }),
  );
  let count = 0;

  /** A new session of a user at the gateway, through the official client. */
  async function connect(user: string, path = "/mcp") {
    const { secret: token, id: session } = await admin.tokens.create({ user, kind: "gateway" });
    const client = await mcpClient(url + path, token);
    const call = (name: string, args: object = {}, options?: { signal: AbortSignal }) =>
      client.callTool({ name, arguments: { ...args } }, options);
    const pending = async () => (await admin.approvals.list({ stage: "pending", user, limit: 200 })).items;
    return {
      user,
      token,
      session,
      client,
      call,
      pending,
      /** The text that a call of the counting server is answered with. */
      send: async (tool: string, args?: object) => textOf(await call(`counting__${tool}`, args)),
      builtIn: async (tool: string, args: object) => textOf(await call(`straza__approval_${tool}`, args)),
      /** Resolves once the user has a pending request, with its reference. */
      async held() {
        for (;;) for (const { ref } of await pending()) return ref;
      },
    };
  }

  return {
    app,
    apply,
    connect,
    /** A user of its own for one test, with a session. */
    async newAgent(user: object = {}, path?: string) {
      const name = `dev${++count}`;
      await admin.users.create({ name, roles: ["dev", "awaiter"], ...user });
      return connect(name, path);
    },
    /** How often the counting server has run a call with this `id` argument. */
    runs: (id: unknown) => app.calls().filter((call) => call.arguments?.id === id).length,
  };
}

export type Gates = Awaited<ReturnType<typeof publishGates>>;
