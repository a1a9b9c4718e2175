profile: standalone
policies:
  - file: ../production-changes.yaml
cases:
  - name: a plan needs nobody
    event: { tool: shell.exec, command: terraform plan }
    want: { effect: allow, approve: false }
  - name: an apply waits, whatever comes before it
    event: { tool: shell.exec, command: "make build && terraform -chdir=prod apply" }
    want: { ruleId: approve-infrastructure, approve: true, approveTimeout: 600 }
  - name: a namespace is never deleted
    event: { tool: shell.exec, command: kubectl --context prod delete ns shop }
    want: { effect: deny, ruleId: no-destroy }
  - name: a merge needs a ticket
    event: { tool: mcp.call, app: github, toolName: merge_pull_request, granted: true }
    want: { approve: true, approveClass: ticket }
