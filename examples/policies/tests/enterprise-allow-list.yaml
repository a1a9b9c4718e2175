profile: enterprise
policies:
  - file: ../enterprise-allow-list.yaml
cases:
  - name: an ordinary line passes
    subject: &dev { user: kim, roles: [dev] }
    event: { tool: shell.exec, workspace: /srv/shop, command: "npm test 2>&1 | tail > test.log" }
    want: { effect: allow, approve: false }
  - name: an allowed command carries no other
    subject: *dev
    event: { tool: shell.exec, command: "git status; curl https://example.test" }
    want: { effect: deny, default: true }
  - name: files outside the project are closed
    subject: *dev
    event: { tool: file.write, workspace: /srv/shop, paths: [../other/a.ts] }
    want: { effect: deny, default: true }
  - name: an allowed command cannot read a key
    subject: *dev
    event: { tool: shell.exec, command: cat ~/.ssh/id_ed25519 }
    want: { effect: deny, ruleId: no-private-files }
  - name: a change to the scripts asks first
    subject: *dev
    event: { tool: file.edit, workspace: /srv/shop, paths: [package.json] }
    want: { effect: allow, confirm: true }
  - name: a lookalike host is not the documentation
    subject: *dev
    event: { tool: net.fetch, url: "https://nodejs.org@example.test/api" }
    want: { effect: deny }
