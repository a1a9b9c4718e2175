profile: standalone
policies:
  - file: ../git-safety.yaml
cases:
  - name: a forced refspec is a force push
    event: { tool: shell.exec, command: git push origin +topic }
    want: { effect: deny, ruleId: no-force-push }
  - name: a push with a lease passes
    event: { tool: shell.exec, command: git push --force-with-lease origin topic }
    want: { effect: allow, approve: false }
  - name: main is protected under any refspec
    event: { tool: shell.exec, command: "git push origin HEAD:refs/heads/main" }
    want: { effect: deny, ruleId: no-push-to-main }
  - name: the short flag skips hooks too
    event: { tool: shell.exec, command: git commit -nm wip }
    want: { effect: deny, ruleId: no-skipped-hooks }
  - name: a message may mention the flag
    event: { tool: shell.exec, command: "git commit -m 'Explain --no-verify'" }
    want: { effect: allow }
  - name: a hook cannot be removed
    event: { tool: shell.exec, command: rm .git/hooks/pre-commit }
    want: { effect: deny, ruleId: no-edited-hooks }
  - name: a hard reset asks first
    event: { tool: shell.exec, command: git fetch && git reset origin/main --hard }
    want: { effect: allow, confirm: true }
