apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: hooks
resources:
  - ../../base
patches:
  - path: endpoint.yaml
  - path: rollout.yaml
