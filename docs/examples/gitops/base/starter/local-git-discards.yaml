apiVersion: hookgate.dev/v1alpha1
kind: PolicyRule
metadata:
  name: local-git-discards
spec:
  # Nearly all of these are routine work, so they are only recorded.
  mode: Shadow
  match:
    tool:
      commands: [discard-git]
  except:
    - match:
        tool:
          commands: [rewrite-remote]
  release: {}
  tests:
    - {toolCall: {name: Bash, input: {command: "git reset --hard"}}, expect: Deny}
    - {toolCall: {name: Bash, input: {command: "git rebase --abort"}}, expect: Allow}
    - {toolCall: {name: Bash, input: {command: "git push --force"}}, expect: Allow}
