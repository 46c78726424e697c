# The name of the HookEndpoint, and so of its Deployment and Service. The release's by default.
name: ""

# Where Anthropic's signing secret is. You create that Secret, with the label hookgate.dev/secret: "true",
# so that the value is never in Helm's records. The endpoint runs without it, and answers 401.
signingSecret:
  # NAME-signing by default.
  name: ""
  key: signing-secret
  # A SecretRef's rotation: overlap, windowUntil.
  rotation: {}

# Further SecretRefs, by name, for a rotation token, a sink's token or a list of terms, such as
#   splunk: {type: Token, secret: {name: splunk, key: token}}
secretRefs: {}

# DataIndexes, by name, such as
#   customers: {url: "s3://security/customers.hgx", keyRef: index-key, maxSize: 1Gi}
dataIndexes: {}

# The HookEndpoint's spec: mode, tls, expose, database, anthropic and the rest. See `kubectl explain hookendpoint.spec`.
spec: {}

# The workers' image. The operator's own by default.
image:
  repository: ""
  tag: ""

database:
  # Runs one PostgreSQL with a volume, to try Hookgate with. For production, set spec.database to your own.
  trial: false
  image: docker.io/library/postgres:17
  size: 10Gi
  # The cluster's default by default.
  storageClassName: ""
  resources:
    requests: {cpu: 100m, memory: 256Mi}
  # A labelled Secret with the keys `password` and `uri`, in place of one with a generated password.
  existingSecret: ""

# Every endpoint in the namespace runs these unless its selector says otherwise, so uninstalling leaves them.
# Turn them off in all releases there but one.
starterRules:
  enabled: true
  # Shadow records what would be denied, and allows it.
  mode: Enforce
  enforcePercent: 100
  # Lets people release a password, a national ID or a command by replying with a code and a reason.
  release: true
  # Names of starter rules to leave out.
  skip: []
  # local-git-discards and data-flow stay in Shadow, whatever `mode` says, unless they are named here.
  # data-flow is installed only with a database.
  enforce: []
  # Hosts and addresses that data-flow lets Claude send to, such as ["*.example.com", "*@example.com"].
  trustedRecipients: []

networkPolicy:
  # Lets only `from` reach the workers' serving port, and only metricsFrom their metrics.
  enabled: false
  # NetworkPolicy peers: your ingress controller's pods, or your load balancer's range. Anyone by default.
  from: []
  metricsFrom: []
  # Lets workers and the console reach only DNS, the operator and extraEgress (rules for your database, sinks,
  # the archive, data indexes and `external`).
  restrictEgress: false
  extraEgress: []
