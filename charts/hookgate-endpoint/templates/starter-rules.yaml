{{- if .Values.starterRules.enabled }}
{{- /*
Other endpoints in the namespace run these rules too, so they outlive the release. The capital K matters: Helm
honours "Keep" only when it uninstalls, whereas "keep" would also stop an upgrade from deleting a skipped rule.
*/}}
{{- $keep := dict "helm.sh/resource-policy" "Keep" "argocd.argoproj.io/sync-options" "Delete=false" }}
{{- $metadata := dict "namespace" .Release.Namespace "labels" (include "endpoint.labels" . | fromYaml) "annotations" $keep }}
{{- $names := list }}
{{- range $path, $_ := .Files.Glob "starter/*.yaml" }}
{{- $rule := $.Files.Get $path | fromYaml }}
{{- $names = append $names $rule.metadata.name }}
{{- $settings := pick $.Values.starterRules "mode" "enforcePercent" }}
{{- if and (eq ($rule.spec.mode | default "") "Shadow") (not (has $rule.metadata.name $.Values.starterRules.enforce)) }}
{{- $_ := set $settings "mode" "Shadow" }}
{{- end }}
{{- if eq (toString $.Values.starterRules.release) "false" }}{{ $_ := unset $rule.spec "release" }}{{ end }}
{{- if and (eq $rule.metadata.name "data-flow") $.Values.starterRules.trustedRecipients }}
{{- $_ := set $rule.spec.match.tool.sendsTo "notIn" $.Values.starterRules.trustedRecipients }}
{{- end }}
{{- $needsDatabase := eq (dig "annotations" "hookgate.dev/needs" "" $rule.metadata) "database" }}
{{- if and $needsDatabase (not (include "endpoint.hasDatabase" $)) }}
{{- if has $rule.metadata.name $.Values.starterRules.enforce }}
{{- fail (printf "starterRules.enforce names %s, which needs spec.database or database.trial" $rule.metadata.name) }}
{{- end }}
{{- else if not (has $rule.metadata.name $.Values.starterRules.skip) }}
---
{{ mergeOverwrite $rule (dict "metadata" $metadata "spec" $settings) | toYaml }}
{{- end }}
{{- end }}
{{- range $list := list "skip" "enforce" }}
{{- range index $.Values.starterRules $list }}
{{- if not (has . $names) }}
{{- fail (printf "starterRules.%s names %s, but the starter rules are %s" $list . (join ", " $names)) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
