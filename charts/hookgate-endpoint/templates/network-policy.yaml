{{- /* Where both the workers and the console may go. */}}
{{- define "endpoint.egress" -}}
- ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
# A policy sees the pod's port, not the Service's, and OpenShift's DNS pods listen on 5353.
- ports: [{port: 5353, protocol: UDP}, {port: 5353, protocol: TCP}]
  to:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: openshift-dns}
{{- if (.Values.database).trial }}
- ports: [{port: 5432}]
  to: [{podSelector: {matchLabels: {app.kubernetes.io/name: hookgate-database}}}]
{{- end }}
{{- with .Values.networkPolicy.extraEgress }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- with .Values.networkPolicy }}
{{- if .enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "endpoint.metadata" $ | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "endpoint.workers" $ | nindent 6 }}
  policyTypes: [Ingress{{ if .restrictEgress }}, Egress{{ end }}]
  ingress:
    - ports: [{port: 8443}]
      {{- with .from }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- with .metricsFrom }}
    - ports: [{port: admin}]
      from: {{- toYaml . | nindent 8 }}
    {{- end }}
  {{- if .restrictEgress }}
  egress:
    - ports: [{port: 8443}]
      to:
        - namespaceSelector: {}
          podSelector:
            matchLabels: {app.kubernetes.io/name: hookgate, app.kubernetes.io/component: operator}
    {{- include "endpoint.egress" $ | nindent 4 }}
  {{- end }}
{{- if include "endpoint.hasDatabase" $ }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "endpoint.console" $ | quote }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "endpoint.labels" $ | nindent 4 }}
spec:
  podSelector:
    matchLabels: {hookgate.dev/console: {{ include "endpoint.name" $ | quote }}}
  policyTypes: [Ingress{{ if .restrictEgress }}, Egress{{ end }}]
  {{- if .restrictEgress }}
  egress: {{- include "endpoint.egress" $ | nindent 4 }}
  {{- end }}
{{- end }}
{{- else if or .from .restrictEgress }}
{{- fail "networkPolicy.from and networkPolicy.restrictEgress have no effect without networkPolicy.enabled" }}
{{- end }}
{{- end }}
