apiVersion: straza.dev/v1beta1
kind: Budget
metadata:
  name: daily
  description: An editor can allow more for the day.
spec:
  scope: agent
  roles: [model-users]
  limit: { usd: 20 }
  period: day
  on_exceed: approval
  raise_by: { usd: 10 }
---
apiVersion: straza.dev/v1beta1
kind: Budget
metadata:
  name: monthly
  description: The ceiling for everyone together.
spec:
  scope: workspace
  limit: { usd: 2000 }
  period: month
  on_exceed: block
---
apiVersion: straza.dev/v1beta1
kind: Budget
metadata:
  name: runaway
  description: Stops a run that has gone into a loop.
spec:
  scope: run
  limit: { tokens: 50000000 }
  on_exceed: approval
  approvers: [role:admin]
