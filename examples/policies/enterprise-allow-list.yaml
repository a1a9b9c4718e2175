# For the enterprise profile, where whatever no rule allows is denied.
# Try it: strazactl policy test tests/enterprise-allow-list.yaml
apiVersion: straza.dev/v1beta1
kind: PolicySet
metadata:
  name: enterprise-allow-list
  description: What a developer's agent needs to work on a Node project, and nothing else.
spec:
  match:
    roles: [dev]
  rules:
    - id: project-files
      tools: [file.read, file.write, file.edit]
      paths:
        allow: ["${workspace}/**"]

    # Whoever can change these can make an allowed command run anything.
    - id: confirm-build-settings
      tools: [file.write, file.edit]
      paths:
        allow: ["${workspace}/package.json", "${workspace}/.npmrc", "${workspace}/.git/**"]
      mode: confirm

    # An allowed command may name any file, so what is private still needs a deny.
    - id: no-private-files
      paths:
        deny: ["~/.*/**", "**/.env"]
      reason: This file is private. Ask your user for what you need from it.

    - id: development-commands
      tools: [shell.exec]
      command:
        allowPatterns:
          - "re:(ls|pwd|cat|head|tail|wc|grep|rg|cd|echo|mkdir|true)( .*)?"
          - "re:git (status|diff|log|show|add|commit|switch|fetch)( .*)?"
          - "re:npm (ci|test|run (build|lint|test))( .*)?"

    - id: documentation
      tools: [net.fetch]
      urls:
        allow: ["https://developer.mozilla.org/*", "https://nodejs.org/*"]

    - id: subagents
      tools: [task.spawn]
      effect: allow

    - id: approval-tools
      tools: [mcp.call]
      apps: [straza]
      toolNames:
        allow: [approval_request, approval_status, approval_await]
