apiVersion: hookgate.dev/v1alpha1
kind: PolicyRule
metadata:
  name: credentials
spec:
  match:
    content:
      - detectors: ["secret/*"]
  # These judge by context, and so can be wrong. A vendor's token or a private key is what it looks like.
  release:
    findings:
      - secret/generic
      - secret/command-line
      - secret/connection-string
      - secret/basic-auth
      - secret/bearer-token
      - secret/jwt
  tests:
    - {text: "Log in with {sample:secret/github}", expect: Deny}
    - {text: "Read the token from the GITHUB_TOKEN variable.", expect: Allow}
