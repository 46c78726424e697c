apiVersion: hookgate.dev/v1alpha1
kind: PolicyRule
metadata:
  name: national-ids
spec:
  match:
    content:
      - detectors: ["id/*"]
        # Not assistant_text, where Claude invents samples.
        in: [user_text, attachment, tool_use, tool_result, other]
  release: {}
  tests:
    - {text: "my SSN is 536-90-4399", expect: Deny}
    - {text: "ticket 536904399 is closed", expect: Allow}
