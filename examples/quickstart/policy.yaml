apiVersion: straza.dev/v1beta1
kind: PolicySet
metadata:
  name: quickstart
  description: One denied and one held call, for a shell and for an MCP server.
spec:
  match:
    roles: [dev]
  rules:
    - id: no-force-push
      tools: [shell.exec]
      command:
        denyPatterns: ["git push --force*"]
      reason: Force pushes are denied. Push a new commit instead.

    # You confirm your own agent's call. For someone else to decide, write mode: approve and approve.roles.
    - id: hold-pushes
      tools: [shell.exec]
      command:
        allowPatterns: ["git push*"]
      mode: confirm
      approve: { waitSeconds: 300 }

    - id: no-moves
      tools: [mcp.call]
      apps: [notes]
      toolNames:
        deny: [move_file]

    - id: hold-writes
      tools: [mcp.call]
      apps: [notes]
      toolNames:
        allow: [write_file, edit_file]
      mode: confirm
      approve: { waitSeconds: 300 }
