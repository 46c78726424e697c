apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: hooks
resources:
  - ../../base
# To promote one of these, add its line to the next overlay.
components:
  - ../../components/customer-records
  - ../../components/database
  - ../../components/deal-team
  - ../../components/test-card
patches:
  - path: endpoint.yaml
  - path: rollout.yaml
