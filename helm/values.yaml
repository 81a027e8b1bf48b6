image:
  # Build it from the Dockerfile, and push it to a registry of yours.
  repository: siglake
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

catalog:
  # Without the password.
  uri: postgres://siglake@postgres:5432/siglake
  passwordSecret:
    name: siglake-catalog
    key: password

warehouse:
  uri: s3://siglake/warehouse
  # Empty for Amazon's S3.
  endpoint: http://s3:8333
  region: ""
  # Has the keys AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. Empty for the service account's role.
  credentialsSecret: siglake-s3

# The volume that all roles share. docs/deployment.md has its requirements.
wal:
  existingClaim: ""
  storageClass: ""
  # ReadWriteOnce serves only if every pod is on one node.
  accessMode: ReadWriteMany
  size: 100Gi
  # Many shared volumes, such as NFS, ignore fsGroup. This has root give the top directory to the pods' user.
  setOwner: false

# Each pod's own disk, for the cache, spilled queries and files on their way to S3.
scratch:
  sizeLimit: 30Gi

auth:
  # A file of static tokens, as --auth-tokens-file takes it. Changes need no restart.
  tokensSecret:
    name: ""
    key: tokens.json
  requireScopes: false

tls:
  # A Secret of the type kubernetes.io/tls.
  secretName: ""
  # A ConfigMap whose key ca.crt has further certificate authorities to trust, in PEM.
  authoritiesConfigMap: ""

# Who may reach each kind of port, as the peers of a NetworkPolicy. An empty list is nobody.
networkPolicy:
  enabled: false
  senders:
    - namespaceSelector: {}
  readers:
    - podSelector: {}
  scrapers:
    - namespaceSelector: {}

# Further flags for every process, without their dashes, as in
# {default-retention: 30d, max-stored-bytes: 2TiB}. Each role has settings too, which win over these.
settings: {}

# Further variables for every process, as in a container's env.
extraEnv: []

ingester:
  replicas: 2
  oidc:
    issuer: ""
    audience: ""
    # The claim of a JWT that names its tenant.
    tenantClaim: ""
  # Let X-Scope-OrgID choose the tenant, on the sender's word.
  trustScopeHeader: false
  service:
    type: ClusterIP
    annotations: {}
  ingress:
    # Empty for no Ingress.
    host: ""
    className: ""
    tlsSecret: ""
    annotations: {}
    # Publish the server although it asks for no token.
    allowAnonymous: false
  settings: {}
  # The memory limit is also the process's --memory-limit.
  resources:
    requests: {cpu: "1", memory: 1Gi}
    limits: {memory: 1Gi}

compactor:
  replicas: 2
  indexAtFlush: true
  invertedIndex:
    enabled: true
  # Rewrite files that lack search accelerators, even if they need no merge.
  indexRebuild: false
  settings: {}
  resources:
    requests: {cpu: "1", memory: 2Gi}
    limits: {memory: 2Gi}

query:
  replicas: 2
  walBuffer:
    # Show rows once they are acknowledged, and not only once they are committed.
    enabled: true
  trino:
    # The coordinator of a Trino for the jobs that ask for it. The chart installs none.
    url: ""
  # Each that is empty is taken from ingester.oidc.
  oidc:
    issuer: ""
    audience: ""
    tenantClaim: ""
  service:
    type: ClusterIP
    annotations: {}
  ingress:
    # Empty for no Ingress.
    host: ""
    className: ""
    tlsSecret: ""
    annotations: {}
    # Publish the server although it asks for no token.
    allowAnonymous: false
  settings: {}
  resources:
    requests: {cpu: "2", memory: 4Gi}
    limits: {memory: 4Gi}

# Runs migrate-schema after an install and before an upgrade. Argo CD runs it with each sync.
migration:
  enabled: true
  resources:
    requests: {cpu: 250m, memory: 1Gi}
    limits: {memory: 1Gi}

# A CronJob that runs retention-sweep with the compactors' settings. The compactors apply retention by
# themselves, whatever this says, so it is of use only while none runs.
retention:
  enabled: false
  schedule: "17 * * * *"
  resources:
    requests: {cpu: 250m, memory: 1Gi}
    limits: {memory: 1Gi}

# These two need the Prometheus Operator. Its Prometheus may select them by their labels.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

# A ConfigMap, labelled for Grafana's sidecar.
dashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"

serviceAccount:
  annotations: {}

# For every pod.
podAnnotations: {}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault
nodeSelector: {}
tolerations: []
affinity: {}
