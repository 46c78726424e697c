apiVersion: hookgate.dev/v1alpha1
kind: HookEndpoint
metadata:
  name: claude
  annotations:
    # A slip in Git must not delete the server that every prompt waits for.
    kustomize.toolkit.fluxcd.io/prune: disabled
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  signingSecretRef: claude-signing
  audit:
    # With the same key in every cluster, a fingerprint in an exception means the same value in each.
    fingerprintKeyRef: claude-fingerprint
