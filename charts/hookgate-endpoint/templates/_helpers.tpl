{{- define "endpoint.name" -}}
{{ .Values.name | default .Release.Name }}
{{- end }}

{{- define "endpoint.signingRef" -}}
{{ include "endpoint.name" . }}-signing
{{- end }}

{{- define "endpoint.signingSecret" -}}
{{ .Values.signingSecret.name | default (include "endpoint.signingRef" .) }}
{{- end }}

{{- define "endpoint.labels" -}}
app.kubernetes.io/name: hookgate-endpoint
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "endpoint.metadata" -}}
name: {{ include "endpoint.name" . | quote }}
namespace: {{ .Release.Namespace | quote }}
labels: {{- include "endpoint.labels" . | nindent 2 }}
{{- end }}

{{/* The labels that the operator gives this endpoint's pods. */}}
{{- define "endpoint.workers" -}}
app.kubernetes.io/component: worker
hookgate.dev/endpoint: {{ include "endpoint.name" . | quote }}
{{- end }}

{{/* The name of the trial database's StatefulSet, Service, Secret and SecretRef. A StatefulSet's may have 52 characters. */}}
{{- define "endpoint.database" -}}
{{ include "endpoint.name" . | trunc 43 | trimSuffix "-" }}-database
{{- end }}

{{/* Not empty if the endpoint has a database. */}}
{{- define "endpoint.hasDatabase" -}}
{{ if or (.Values.database).trial .Values.spec.database }}true{{ end }}
{{- end }}

{{/* The name that the operator gives the console's StatefulSet. */}}
{{- define "endpoint.console" -}}
{{ include "endpoint.name" . | trunc 44 | trimSuffix "-" }}-console
{{- end }}
