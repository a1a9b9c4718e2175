import type { DocumentKind } from "@/lib/documents/kinds";

interface Template {
  /** As in "New role". */
  noun: string;
  name: string;
  spec: string;
}

export const TEMPLATES: Record<DocumentKind, Template> = {
  PolicySet: {
    noun: "policy",
    name: "new-policy",
    spec: `  # Without a match, the set applies to everyone.
  # match:
  #   roles: [dev]
  rules:
    - id: no-force-push
      tools: [shell.exec]
      command:
        denyPatterns: ["git push --force*"]
      effect: deny
      reason: Force pushes are denied. Push a new commit instead.`,
  },
  Role: {
    noun: "role",
    name: "new-role",
    spec: `  kind: application # or approver, which carries no access
  # The tools that its holders reach at the gateway.
  access:
    - app: files
      tools: ["read_*"]`,
  },
  App: {
    noun: "MCP server",
    name: "files",
    spec: `  # A program that the server starts. For a remote server, give url and headers instead.
  command: npx
  args: ["-y", "@modelcontextprotocol/server-filesystem", "/srv/notes"]
  # env:
  #   TOKEN: "\${secret:files-token}"`,
  },
  KnowledgePack: {
    noun: "knowledge pack",
    name: "house-rules",
    spec: `  roles: [dev]
  # Agents of these roles read this when a session starts.
  content: |
    Run the tests before you commit.`,
  },
  ModelProvider: {
    noun: "model provider",
    name: "anthropic",
    spec: `  api: anthropic # or openai
  url: https://api.anthropic.com
  secret: anthropic-key # the name of a secret, never the key itself
  roles: [dev]`,
  },
  Budget: {
    noun: "budget",
    name: "daily",
    spec: `  scope: agent # or run, or workspace
  limit: { usd: 20 }
  period: day
  on_exceed: approval # or block`,
  },
  Flow: {
    noun: "flow",
    name: "new-flow",
    spec: `  steps:
    - approval:
        title: Go ahead?
    - call: files__list_directory
      arguments: { path: /srv/notes }`,
  },
};

/** What the first-run checklist starts from: published as it is, it gets a call held. */
export const FIRST_HOLD: Template = {
  noun: "policy",
  name: "ask-first",
  spec: `  rules:
    - id: ask-before-push
      tools: [shell.exec]
      command:
        allowPatterns: ["git push*"]
      effect: allow
      mode: approve
      # The person behind the agent decides. The call waits five minutes for them.
      approve: { timeoutSeconds: 300, waitSeconds: 300 }
      reason: A push needs a person's approval.`,
};

export const KINDS = Object.keys(TEMPLATES) as DocumentKind[];

/** A valid document to start from, under a name that is free, so that it replaces nothing by accident. */
export function templateOf(
  kind: DocumentKind,
  isTaken: (name: string) => boolean,
  wanted?: string,
  { name: stem, spec }: Template = TEMPLATES[kind],
): string {
  let name = wanted ?? stem;
  for (let number = 2; isTaken(name); number++) name = `${stem}-${number}`;
  return `apiVersion: straza.dev/v1beta1\nkind: ${kind}\nmetadata:\n  name: ${name}\nspec:\n${spec}\n`;
}
