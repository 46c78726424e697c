{{- range $name, $spec := .Values.dataIndexes }}
---
apiVersion: hookgate.dev/v1alpha1
kind: DataIndex
metadata:
  name: {{ quote $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "endpoint.labels" $ | nindent 4 }}
spec: {{- toYaml $spec | nindent 2 }}
{{- end }}
