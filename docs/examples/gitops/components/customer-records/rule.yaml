apiVersion: hookgate.dev/v1alpha1
kind: PolicyRule
metadata:
  name: customer-records
spec:
  mode: Shadow
  match:
    content:
      - records: {from: customers, columns: 2}
        minCount: 10
        per: Conversation
