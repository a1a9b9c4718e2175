# An MCP server behind the gateway: the official filesystem server, on a folder of its own.
apiVersion: straza.dev/v1beta1
kind: App
metadata:
  name: notes
  description: The files in ~/countersign-notes.
spec:
  command: sh
  args:
    - -c
    - mkdir -p ~/countersign-notes && exec npx -y @modelcontextprotocol/server-filesystem@2026.8.31 ~/countersign-notes
