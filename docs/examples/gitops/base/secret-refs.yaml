# The Secrets are not in Git. Each needs the label hookgate.dev/secret: "true".
apiVersion: hookgate.dev/v1alpha1
kind: SecretRef
metadata:
  name: claude-signing
spec:
  secret: {name: claude-signing, key: signing-secret}
---
apiVersion: hookgate.dev/v1alpha1
kind: SecretRef
metadata:
  name: claude-fingerprint
spec:
  type: Token
  secret: {name: claude-fingerprint, key: value}
