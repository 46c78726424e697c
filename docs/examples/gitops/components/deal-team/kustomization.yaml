# A rule by group, with its list of terms and the key that reads groups.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - secret-refs.yaml
  - rule.yaml
patches:
  - path: endpoint.yaml
