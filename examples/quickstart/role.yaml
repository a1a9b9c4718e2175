# At the gateway, an access row is the only thing that grants a tool.
apiVersion: straza.dev/v1beta1
kind: Role
metadata:
  name: dev
spec:
  access:
    - app: notes
      tools: ["*"]
