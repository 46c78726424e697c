# A database, and the starter rule that needs one.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - secret-ref.yaml
  - data-flow.yaml
patches:
  - path: endpoint.yaml
