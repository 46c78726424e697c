{{- /* What the operator may do wherever it serves endpoints. */}}
{{- define "hookgate.rules.serve" -}}
- apiGroups: [hookgate.dev]
  resources: [dataindexes, hookendpoints, policyexceptions, policyrules, secretrefs]
  verbs: [get, list, watch]
- apiGroups: [hookgate.dev]
  resources: [dataindexes/status, hookendpoints/status, policyexceptions/status, policyrules/status, secretrefs/status]
  verbs: [patch]
# Needed to own children where the API server checks owner references. No finalizer is set.
- apiGroups: [hookgate.dev]
  resources: [hookendpoints/finalizers]
  verbs: [update]
- apiGroups: [""]
  resources: [pods]
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [events.k8s.io]
  resources: [events]
  verbs: [create, patch]
{{- range $group, $resources := dict
  "" "configmaps, services, serviceaccounts"
  "apps" "deployments, statefulsets"
  "autoscaling" "horizontalpodautoscalers"
  "policy" "poddisruptionbudgets"
  "networking.k8s.io" "ingresses"
  "gateway.networking.k8s.io" "backendtlspolicies, httproutes"
  "gateway.nginx.org" "clientsettingspolicies"
  "cert-manager.io" "certificates"
  "traefik.io" "serverstransports" }}
- apiGroups: [{{ quote $group }}]
  resources: [{{ $resources }}]
  verbs: [get, list, watch, create, patch, delete]
{{- end }}
{{- end }}

{{- /* In its own namespace: the election, and its CA. */}}
{{- define "hookgate.rules.own" -}}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, create, patch, update]
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list, watch, create, update]
{{- end }}

{{- /* What no Role can grant. */}}
{{- define "hookgate.rules.cluster" -}}
- apiGroups: [authentication.k8s.io]
  resources: [tokenreviews]
  verbs: [create]
- apiGroups: [networking.k8s.io]
  resources: [ingressclasses]
  verbs: [get, list, watch]
{{- if .Values.sharedRules }}
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get, list, watch]
{{- end }}
{{- end -}}

apiVersion: v1
kind: ServiceAccount
metadata: {{- include "hookgate.metadata" . | nindent 2 }}
{{- $name := include "hookgate.qualifiedName" . }}
{{- include "hookgate.role" (dict "root" . "bind" true "name" $name "rules" "hookgate.rules.cluster") }}
{{- include "hookgate.role" (dict "root" . "bind" true "name" $name "rules" "hookgate.rules.own" "namespace" .Release.Namespace) }}
{{- range .Values.watchNamespaces | default (list "") }}
{{- include "hookgate.role" (dict "root" $ "bind" true "name" (print $name ":serve") "rules" "hookgate.rules.serve" "namespace" .) }}
{{- end }}
