apiVersion: hookgate.dev/v1alpha1
kind: PolicyRule
metadata:
  name: destructive-commands
spec:
  match:
    tool:
      commands: [delete-files, rewrite-remote, destroy-infra, drop-data]
  release: {}
  tests:
    - {toolCall: {name: Bash, input: {command: "rm -rf ~"}}, expect: Deny}
    - {toolCall: {name: Bash, input: {command: "rm -rf target"}}, expect: Allow}
    - {toolCall: {name: Bash, input: {command: "git push --force"}}, expect: Deny}
    - {toolCall: {name: Bash, input: {command: "git reset --hard"}}, expect: Allow}
