# A data index and its rule. An overlay patches the URL to use a build of its own.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - index.yaml
  - rule.yaml
