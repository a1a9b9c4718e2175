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

    # With no approver named, an agent's sponsor decides, and a person confirms their own call.
    - id: hold-pushes
      tools: [shell.exec]
      command:
        allowPatterns: ["git push*"]
      mode: approve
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
      mode: approve
      approve: { waitSeconds: 300 }
