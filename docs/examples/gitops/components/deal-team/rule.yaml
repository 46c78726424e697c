apiVersion: hookgate.dev/v1alpha1
kind: PolicyRule
metadata:
  name: deal-names
spec:
  mode: Shadow
  match:
    groups: {notIn: [Deal team]}
    content:
      - termsFrom: deal-names
  tests:
    - {text: "Value the Falcon merger.", lists: {deal-names: [Falcon]}, expect: Deny}
    - {text: "Value the Falcon merger.", lists: {deal-names: [Falcon]}, groups: [Deal team], expect: Allow}
