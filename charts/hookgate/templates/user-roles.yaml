{{- define "hookgate.rules.viewer" -}}
- apiGroups: [hookgate.dev]
  resources: [dataindexes, hookendpoints, policyexceptions, policyrules, secretrefs]
  verbs: [get, list, watch]
- apiGroups: ["", events.k8s.io]
  resources: [events]
  verbs: [get, list, watch]
{{- end }}

{{- /* A role selects pods only by name, and one with no names would reach every pod. */}}
{{- define "hookgate.rules.analyst" -}}
{{ include "hookgate.rules.viewer" . }}
{{- with .Values.userRoles.consoles }}
{{- $pods := list }}
{{- range . }}{{ $pods = append $pods (print (trunc 44 . | trimSuffix "-") "-console-0") }}{{ end }}
- apiGroups: [""]
  resources: [pods]
  resourceNames: {{ toJson $pods }}
  verbs: [get]
- apiGroups: [""]
  resources: [pods/portforward]
  resourceNames: {{ toJson $pods }}
  verbs: [get, create]
{{- end }}
{{- end }}

{{- define "hookgate.rules.rule-author" -}}
{{ include "hookgate.rules.viewer" . }}
- apiGroups: [hookgate.dev]
  resources: [policyrules]
  verbs: [create, update, patch, delete, deletecollection]
{{- end }}

{{- define "hookgate.rules.exception-author" -}}
{{ include "hookgate.rules.viewer" . }}
- apiGroups: [hookgate.dev]
  resources: [policyexceptions]
  verbs: [create, update, patch, delete, deletecollection]
{{- end }}

{{- /* Writing a HookEndpoint amounts to creating pods and ways into the cluster, and a SecretRef decides whose frames are authentic. */}}
{{- define "hookgate.rules.platform" -}}
{{ include "hookgate.rules.viewer" . }}
- apiGroups: [hookgate.dev]
  resources: [dataindexes, hookendpoints, secretrefs]
  verbs: [create, update, patch, delete, deletecollection]
{{- end }}

{{- if .Values.userRoles.create }}
{{- range $namespace := .Values.watchNamespaces | default (list "") }}
{{- range list "viewer" "analyst" "rule-author" "exception-author" "platform" }}
{{- include "hookgate.role" (dict "root" $ "name" (print "hookgate-" .) "rules" (print "hookgate.rules." .) "namespace" $namespace) }}
{{- end }}
{{- end }}
{{- end }}
