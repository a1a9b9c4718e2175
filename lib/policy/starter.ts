const HOOK_SETTINGS = [
  "**/.claude/settings.json",
  "**/.claude/settings.local.json",
  "~/.claude.json",
  "**/.codex/hooks.json",
  "**/.codex/config.toml",
  "**/.gemini/settings.json",
  "/etc/claude-code/**",
  "/etc/codex/**",
  "/etc/gemini-cli/**",
  "/Library/Application Support/ClaudeCode/**",
  "/Library/Application Support/GeminiCli/**",
];

const ADMINISTRATIVE = [
  "serve",
  "setup",
  "enroll",
  "install",
  "uninstall",
  "daemon",
  "hook",
  "backup",
  "restore",
  "reset-password",
  "rotate-master-key",
];
const SHELLS = ["sh", "bash", "dash", "ash", "zsh", "ksh", "mksh", "fish", "csh", "tcsh"];

const list = (items: readonly string[]): string =>
  items.map((item) => `\n          - ${JSON.stringify(item)}`).join("");

/** The YAML of the PolicySet that a standalone server starts with. Both paths are absolute. */
export function starterPolicy({
  dataDirectory,
  settingsFile,
}: {
  dataDirectory: string;
  settingsFile?: string;
}): string {
  const ownFiles = [
    "${state}/**",
    "~/.straza/**",
    `${dataDirectory}/**`,
    "/etc/straza/**",
    settingsFile ?? [],
  ].flat();
  // A glob would also take `"$PIP" install` for one of these, as a computed name may be any name.
  const ownCommands = [
    "re:strazactl(\\.cjs)?( .*)?",
    `re:straza(\\.cjs)?( -\\S+)* (${ADMINISTRATIVE.join("|")})( .*)?`,
  ];
  return `apiVersion: straza.dev/v1beta1
kind: PolicySet
metadata:
  name: standalone-starter
  description: Stops the worst accidents, and keeps agents from switching off their own governance.
spec:
  rules:
    - id: no-recursive-force-delete
      tools: [shell.exec]
      command:
        denyPatterns: ["rm -rf *"]
      effect: deny
      reason: "Straza starter policy: recursive force-delete is denied. Delete files individually, or an admin can edit the standalone-starter PolicySet."

    - id: protect-hook-settings
      tools: [file.write, file.edit]
      paths:
        deny:${list(HOOK_SETTINGS)}
      effect: deny
      reason: "Straza starter policy: this file holds the hooks that govern you, so you may not change it. Ask your user to make the change."

    # \${state} is the machine's STRAZA_HOME, wherever that is.
    - id: protect-own-files
      tools: [file.read, file.write, file.edit]
      paths:
        deny:${list(ownFiles)}
      effect: deny
      reason: "Straza starter policy: Countersign's own state, data and settings are closed to agents. Ask your user for what you need."

    - id: no-administration
      tools: [shell.exec]
      command:
        denyPatterns:${list(ownCommands)}
      effect: deny
      reason: "Straza starter policy: agents may not administer Countersign. Ask your user to run this command."

    # What is typed into a running shell reaches no hook. A shell with no script and no input counts as --interactive.
    - id: no-interactive-shell
      tools: [shell.exec]
      command:
        denyPatterns:${list(SHELLS.map((shell) => `${shell} --interactive *`))}
      effect: deny
      reason: "Straza starter policy: an interactive shell is denied, because what is typed into it cannot be checked. Run each command as its own call."

    - id: approval-tools
      tools: [mcp.call]
      apps: [straza]
      toolNames:
        allow: [approval_request, approval_status, approval_await]
      effect: allow
`;
}
