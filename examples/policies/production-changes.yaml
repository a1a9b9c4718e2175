# A second person for changes to production. Try it: strazactl policy test tests/production-changes.yaml
apiVersion: straza.dev/v1beta1
kind: Role
metadata:
  name: release-approvers
spec:
  kind: approver
---
apiVersion: straza.dev/v1beta1
kind: PolicySet
metadata:
  name: production-changes
  description: Infrastructure changes wait for an approver, and releases and merges need a ticket.
spec:
  priority: 100
  rules:
    - id: no-destroy
      tools: [shell.exec]
      command:
        denyPatterns: ["terraform destroy*", "terraform apply -destroy*", "kubectl delete namespace *"]
      reason: Agents do not destroy environments. Ask the person who is on call.

    - id: approve-infrastructure
      tools: [shell.exec]
      command:
        allowPatterns:
          - terraform apply*
          - helm upgrade*
          - helm uninstall*
          - kubectl apply*
          - kubectl delete*
          - kubectl rollout restart*
      mode: approve
      approve: { roles: [release-approvers], timeoutSeconds: 600, waitSeconds: 120 }

    - id: ticket-for-releases
      tools: [shell.exec]
      command:
        allowPatterns: ["npm publish*", "gh release create*"]
      mode: approve
      approve: { roles: [release-approvers], class: ticket }

    - id: ticket-for-merges
      tools: [mcp.call]
      apps: [github]
      toolNames:
        allow: [merge_pull_request]
      mode: approve
      approve: { roles: [release-approvers], class: ticket }
