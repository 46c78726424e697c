apiVersion: v1
kind: Secret
metadata: {name: index-key}
stringData: {key: "@KEY@"}
---
apiVersion: hookgate.dev/v1alpha1
kind: SecretRef
metadata: {name: index-key}
spec: {type: Token, secret: {name: index-key, key: key}}
---
apiVersion: hookgate.dev/v1alpha1
kind: DataIndex
metadata: {name: customers}
spec: {url: "file://@FOLDER@/customers.hgx", keyRef: index-key, maxSize: 4Gi}
---
apiVersion: hookgate.dev/v1alpha1
kind: DataIndex
metadata: {name: board}
spec: {url: "file://@FOLDER@/board.hgx", keyRef: index-key}
---
apiVersion: hookgate.dev/v1alpha1
kind: PolicyRule
metadata: {name: customers}
spec:
  match:
    groups: {notIn: [Team 1, Team 2]}
    content:
      - records: {from: customers, columns: 2}
---
apiVersion: hookgate.dev/v1alpha1
kind: PolicyRule
metadata: {name: board}
spec:
  match:
    groups: {notIn: [Team 3]}
    content:
      - passages: {from: board, minWords: 30}
---
apiVersion: hookgate.dev/v1alpha1
kind: PolicyRule
metadata: {name: enforced-data-flow}
spec:
  match:
    after:
      - outsideContent: true
    tool:
      sendsTo: {namedByUser: false}
