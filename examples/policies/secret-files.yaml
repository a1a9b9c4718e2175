# Keeps credentials out of the model's context. Try it: strazactl policy test tests/secret-files.yaml
apiVersion: straza.dev/v1beta1
kind: PolicySet
metadata:
  name: secret-files
  description: Agents neither read nor change keys, tokens and local environment files.
spec:
  rules:
    - id: no-secret-files
      tools: [file.read, file.write, file.edit]
      paths:
        deny:
          - "**/.env"
          - "**/.env.local"
          - "**/.env.*.local"
          - "**/.env.production"
          - "**/*.pem"
          - "**/*.p12"
          - "**/*.tfstate"
          - "**/.ssh/**"
          - "~/.aws/**"
          - "~/.config/gcloud/**"
          - "~/.config/gh/hosts.yml"
          - "~/.docker/config.json"
          - "~/.git-credentials"
          - "~/.gnupg/**"
          - "~/.kube/config"
          - "~/.netrc"
          - "~/.npmrc"
          - "/proc/*/environ"
      reason: This file holds secrets. Work from .env.example, or ask your user for the setting that you need.

    - id: no-printed-secrets
      tools: [shell.exec]
      command:
        denyPatterns:
          - gh auth token*
          - aws configure export-credentials*
          - gcloud auth print-*
          - security find-*-password*
      reason: This command prints a credential. Use the tool that needs it directly.
