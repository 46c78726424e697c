apiVersion: hookgate.dev/v1alpha1
kind: PolicyRule
metadata:
  name: payment-cards
spec:
  match:
    content:
      - detectors: [payment-card]
        # Not assistant_text, where Claude invents samples.
        in: [user_text, attachment, tool_use, tool_result, other]
  tests:
    - {text: "charge 4539 1488 0343 6467", expect: Deny}
    - {text: "order 4539148803436468", expect: Allow}
