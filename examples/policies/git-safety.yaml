# Keeps history and uncommitted work safe. Try it: strazactl policy test tests/git-safety.yaml
apiVersion: straza.dev/v1beta1
kind: PolicySet
metadata:
  name: git-safety
  description: No rewritten history, no skipped hooks, and a confirmation before work is thrown away.
spec:
  rules:
    - id: no-force-push
      tools: [shell.exec]
      command:
        denyPatterns: ["git push --force *", "git push --mirror *"]
      reason: Force pushes are denied. Push a new commit, or use --force-with-lease on your own branch.

    - id: no-push-to-main
      tools: [shell.exec]
      command:
        denyPatterns: ["git push * main *", "git push * master *"]
      reason: Push to a branch and open a pull request.

    - id: no-skipped-hooks
      tools: [shell.exec]
      command:
        denyPatterns: ["git * --no-verify *", "git -c core.hooksPath=* *", "git config * core.hooksPath ?*"]
      reason: Git hooks may not be skipped. Fix what the hook reports.

    - id: no-edited-hooks
      tools: [file.write, file.edit]
      paths:
        deny: ["**/.git/hooks/**"]
      reason: Git hooks may not be changed. Ask your user.

    - id: confirm-discarding-work
      tools: [shell.exec]
      command:
        allowPatterns:
          - git reset --hard*
          - git clean -f*
          - git branch -D*
          - git stash clear*
          - git checkout .
          - git restore .
          - git push --delete*
      mode: confirm
