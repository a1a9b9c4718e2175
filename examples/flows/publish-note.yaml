# Needs an App named files that runs @modelcontextprotocol/server-filesystem, and a role that reaches it.
#   strazactl flows start publish-note --input draft=/srv/notes/draft.md --input target=/srv/notes/live.md
apiVersion: straza.dev/v1beta1
kind: Flow
metadata:
  name: publish-note
  description: Copies a draft into place once an editor has read it.
spec:
  inputs:
    draft:
      description: The file to publish.
    target:
      description: Where it goes.
  steps:
    - id: read
      call: files__read_text_file
      arguments:
        path: ${inputs.draft}
    - approval:
        title: Publish ${inputs.draft}?
        approvers: [role:editor]
        wait_seconds: 86400
    - call: files__write_file
      arguments:
        path: ${inputs.target}
        content: ${steps.read.text}
