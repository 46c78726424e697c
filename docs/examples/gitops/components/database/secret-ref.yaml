apiVersion: hookgate.dev/v1alpha1
kind: SecretRef
metadata:
  name: claude-database
spec:
  type: Token
  secret: {name: claude-database, key: uri}
