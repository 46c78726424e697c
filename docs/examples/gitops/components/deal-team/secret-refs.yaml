apiVersion: hookgate.dev/v1alpha1
kind: SecretRef
metadata:
  name: anthropic-key
spec:
  type: Token
  secret: {name: anthropic-key, key: value}
---
apiVersion: hookgate.dev/v1alpha1
kind: SecretRef
metadata:
  name: deal-names
spec:
  type: Terms
  secret: {name: deal-names, key: terms}
