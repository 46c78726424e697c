# An exception. Delete it once it has ended.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - exception.yaml
