apiVersion: hookgate.dev/v1alpha1
kind: HookEndpoint
metadata:
  name: claude
spec:
  database: {urlRef: claude-database}
