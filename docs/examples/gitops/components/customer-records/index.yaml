apiVersion: hookgate.dev/v1alpha1
kind: DataIndex
metadata:
  name: customers
spec:
  url: s3://BUCKET/customers.hgx
  keyRef: index-key
---
apiVersion: hookgate.dev/v1alpha1
kind: SecretRef
metadata:
  name: index-key
spec:
  type: Token
  secret: {name: index-key, key: key}
