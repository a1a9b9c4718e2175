# Store the key first:  strazactl secrets set anthropic-key
apiVersion: straza.dev/v1beta1
kind: ModelProvider
metadata:
  name: anthropic
spec:
  api: anthropic
  url: https://api.anthropic.com
  secret: anthropic-key
  roles: [model-users]
---
# Any server that speaks OpenAI's API. A model that the price table does not know needs a row here,
# in dollars for a million tokens, before it can run under a budget in money.
apiVersion: straza.dev/v1beta1
kind: ModelProvider
metadata:
  name: in-house
spec:
  api: openai
  url: http://models.example.com:8000/v1
  secret: in-house-key
  roles: [model-users]
  prices:
    - { model: "llama-*", input: 0.2, output: 0.6 }
---
apiVersion: straza.dev/v1beta1
kind: Role
metadata:
  name: model-users
