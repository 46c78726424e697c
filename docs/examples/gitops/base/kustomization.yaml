apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - endpoint.yaml
  - secret-refs.yaml
  - rules/code-names.yaml
  - starter/credentials.yaml
  - starter/destructive-commands.yaml
  - starter/local-git-discards.yaml
  - starter/national-ids.yaml
  - starter/payment-cards.yaml
