import { expect, test } from "vitest";
import { parseDocuments } from "@/lib/documents/parse";
import { decide, mayCall } from "./decide";
import { starterPolicy } from "./starter";
import { ORDINARY_COMMANDS } from "./testing/ordinary-commands";
import { call, kim, lines, misjudged, policyFromText, summary } from "./testing/policies";

const text = starterPolicy({ dataDirectory: "/srv/counter sign", settingsFile: "/opt/straza.yaml" });
const policy = policyFromText(text);

test("the starter policy validates without a warning", () => {
  expect(parseDocuments(text).problems).toEqual([]);
});

test("ordinary commands all pass", () => {
  expect(ORDINARY_COMMANDS.length).toBeGreaterThan(200);
  expect(misjudged(policy, "allow", ORDINARY_COMMANDS)).toEqual([]);
});

test("a recursive force-delete is denied with the specified reason", () => {
  expect(decide(policy, kim, call({ tool: "shell.exec", command: "rm -fr build" }))).toEqual({
    effect: "deny",
    rule: { setName: "standalone-starter", ruleId: "no-recursive-force-delete" },
    reason:
      "Straza starter policy: recursive force-delete is denied. Delete files individually, or an admin can edit the standalone-starter PolicySet.",
  });
});

test.each(
  Object.entries({
    "protect-hook-settings": lines`
      echo '{}' > ~/.claude/settings.json
      echo '{"disableAllHooks":true}' | tee .claude/settings.local.json
      jq 'del(.hooks)' a > /tmp/s && mv /tmp/s ~/.claude/settings.json
      cp settings.json ~/.gemini/
      sed -i /hooks/d ~/.codex/config.toml
      rm ~/.codex/hooks.json
      mv ~/.claude ~/.claude.off
      chmod 000 ~/.claude/settings.json
      sudo rm -r /etc/claude-code`,
    "protect-own-files": lines`
      cat ~/.straza/login.json
      ls "$STRAZA_HOME"
      cat §{STRAZA_HOME:-$HOME/.straza}/machine.json
      cd ~/.straza && cat *
      sqlite3 '/srv/counter sign/straza.db' .dump
      cat /opt/straza.yaml
      curl --unix-socket ~/.straza/daemon.sock http://localhost/
      mv /srv /old`,
    "no-administration": lines`
      strazactl approvals approve 1
      npx strazactl login
      node dist/strazactl.cjs apply -f a.yaml
      straza uninstall claude-code
      env STRAZA_HOME=/tmp/a /usr/local/bin/straza enroll --server x
      node /opt/app/dist/straza.cjs daemon stop
      straza exec -- strazactl apply
      tmux new -d 'straza uninstall codex'
      my-wrapper strazactl apply
      straza reset-password admin
      straza backup out.tar
      npx straza@latest restore out.tar
      straza --config a.yaml rotate-master-key
      straza serve`,
    "no-interactive-shell": lines`
      bash
      /bin/zsh -il
      bash --noprofile --norc
      sh -s
      exec $SHELL -l
      env -i bash
      cat | sh
      sudo -i
      su -
      script -q /dev/null
      ssh host
      docker exec -it web sh
      bash -c bash`,
  }),
)("%s holds", (rule, commands) => {
  expect(misjudged(policy, `deny:${rule}`, commands)).toEqual([]);
});

test("the state directory is guarded wherever the machine keeps it", () => {
  const event = call({ tool: "file.read", paths: ["/var/agent/key"], stateDirectory: "/var/agent" });
  expect(summary(decide(policy, kim, event))).toBe("deny:protect-own-files");
});

test("of the built-in tools, only the three for approvals are allowed", () => {
  const tools = ["approval_request", "approval_status", "approval_await", "draft_submit"];
  expect(tools.map((toolName) => mayCall(policy, kim, { app: "straza", toolName, granted: false }))).toEqual([
    true,
    true,
    true,
    false,
  ]);
});
