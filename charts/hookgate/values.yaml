# One image holds the operator and the workers. None is published: build and push your own.
image:
  repository: hookgate
  # The chart's appVersion by default.
  tag: ""
  # sha256:...; wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
  # Names of Secrets. They must exist in this namespace and in each endpoint's.
  pullSecrets: []

crds:
  # Turn off for every release but one, if a cluster has several. Uninstalling keeps the CRDs.
  install: true

# The namespaces to serve. With none, the operator serves the whole cluster.
# With some, it gets a Role in each and can read nothing in any other.
watchNamespaces: []

# Which namespaces' rules an endpoint in another namespace may select, such as
#   - {from: security, to: hooks}      # `to` may be "*"
sharedRules: []

# One leads, and the others stand by. Workers keep answering while none runs.
replicas: 2
logLevel: info

certificates:
  # Both are renewed before they end.
  caLifetime: 87600h
  lifetime: 2160h

resources:
  requests: {cpu: 50m, memory: 64Mi}
  # Most of this is for syncing large groups.
  limits: {memory: 512Mi}

nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
podLabels: {}
podAnnotations: {}

# Roles for people, which you bind: hookgate-platform, hookgate-rule-author, hookgate-exception-author, hookgate-analyst
# and hookgate-viewer.
userRoles:
  create: true
  # The names of the endpoints whose console hookgate-analyst may open.
  consoles: [claude, main]

networkPolicy:
  # Lets only workers reach the operator's bundle stream, and only metricsFrom its metrics.
  enabled: false
  # NetworkPolicy peers, such as
  #   - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}
  metricsFrom: []

# For the operator and every endpoint that it serves. The monitors and alerts need the Prometheus Operator's CRDs.
monitoring:
  # What your Prometheus selects monitors and rules by, such as {release: kube-prometheus-stack}.
  labels: {}
  podMonitors:
    enabled: false
    interval: 30s
  alerts:
    enabled: false
    # Where your people read docs/runbook.md. Each alert links to its section.
    runbookUrl: docs/runbook.md
    # Names of alerts to leave out.
    skip: []
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
    labels: {grafana_dashboard: "1"}
