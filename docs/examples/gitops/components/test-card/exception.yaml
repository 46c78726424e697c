apiVersion: hookgate.dev/v1alpha1
kind: PolicyException
metadata:
  name: test-card
spec:
  rules: [payment-cards]
  match: {emails: {in: [ana@example.com]}}
  # This one has ended. Write a time within the next 90 days.
  until: "2026-12-31T18:00:00Z"
  reason: Testing the checkout, ticket 4411
