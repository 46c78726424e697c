# Prometheus alerting rules. Workers' series need the label hook_endpoint, which the chart's PodMonitor adds.
groups:
  - name: hookgate-traffic
    rules:
      - alert: HookgateSignaturesFailing
        # Scanners send no signature headers, so they do not count here.
        expr: |
          sum by (hook_endpoint) (increase(hookgate_refusals_total{reason=~"signature|stale|future|no_key"}[5m])) >= 3
          > 0.05 * sum by (hook_endpoint) (increase(hookgate_verdicts_total[5m]))
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.hook_endpoint }} refuses signed frames, so prompts go unread and the breaker may trip."
          runbook_url: docs/runbook.md#hookgatesignaturesfailing

      - alert: HookgateBreakerSuspected
        expr: |
          sum by (hook_endpoint) (increase(hookgate_config_test_frames_total[10m])) >= 5 <= 20
          > 0.8 * sum by (hook_endpoint) (increase(hookgate_verdicts_total[10m]))
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.hook_endpoint }} gets only test frames, about once a minute: Anthropic's breaker has tripped."
          runbook_url: docs/runbook.md#hookgatebreakersuspected

      - alert: HookgateSilent
        # A night or weekend that was as quiet last week is no news.
        expr: |
          sum by (hook_endpoint) (increase(hookgate_verdicts_total[15m])) == 0
          unless sum by (hook_endpoint) (increase(hookgate_verdicts_total[15m] offset 1w)) < 10
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.hook_endpoint }} has answered no frame for half an hour."
          runbook_url: docs/runbook.md#hookgatesilent

      - alert: HookgateEverythingRefused
        expr: |
          sum by (hook_endpoint) (increase(hookgate_refusals_total{reason=~"source|missing_header|malformed_header"}[5m])) >= 10
          and sum by (hook_endpoint) (increase(hookgate_verdicts_total[5m])) == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.hook_endpoint }} refuses every request for its source address or its headers."
          runbook_url: docs/runbook.md#hookgateeverythingrefused

      - alert: HookgateFramesUnanswered
        expr: |
          sum by (hook_endpoint) (increase(hookgate_abandoned_frames_total[10m]))
          + sum by (hook_endpoint) (increase(hookgate_refusals_total{reason=~"too_large|body_timeout|body_aborted"}[10m])) >= 3
        labels: {severity: warning}
        annotations:
          summary: "Frames for {{ $labels.hook_endpoint }} were cut off before their verdict."
          runbook_url: docs/runbook.md#hookgateframesunanswered

      - alert: HookgateLatencyNearDeadline
        expr: |
          histogram_quantile(0.99, sum by (hook_endpoint, le) (rate(hookgate_verdict_duration_seconds_bucket[5m])))
          > 0.5 * min by (hook_endpoint) (hookgate_deadline_seconds)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "One in a hundred verdicts of {{ $labels.hook_endpoint }} takes over half of its deadline."
          runbook_url: docs/runbook.md#hookgatelatencyneardeadline

      - alert: HookgateErrorVerdicts
        expr: sum by (hook_endpoint, cause) (increase(hookgate_errors_total[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.hook_endpoint }} could not judge some frames ({{ $labels.cause }}), so onError decided."
          runbook_url: docs/runbook.md#hookgateerrorverdicts

      - alert: HookgateToolCallsMissing
        expr: |
          max by (hook_endpoint) (hookgate_tool_rules) == 1
          and sum by (hook_endpoint) (increase(hookgate_verdicts_total{event="prompt"}[6h])) >= 100
          and sum by (hook_endpoint) (increase(hookgate_verdicts_total{event="tool_call"}[6h])) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.hook_endpoint }} has tool rules, but only prompts arrive."
          runbook_url: docs/runbook.md#hookgatetoolcallsmissing

  - name: hookgate-workers
    rules:
      - alert: HookgateWorkersDown
        expr: |
          max by (hook_endpoint) (hookgate_ready) == 0
          or max by (hook_endpoint) (up{hook_endpoint!=""}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No worker of {{ $labels.hook_endpoint }} is ready and can be scraped."
          runbook_url: docs/runbook.md#hookgateworkersdown

      - alert: HookgateBundleStale
        expr: max by (hook_endpoint) (hookgate_bundle_age_seconds) > 300
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "A worker of {{ $labels.hook_endpoint }} has not heard from the operator for five minutes."
          runbook_url: docs/runbook.md#hookgatebundlestale

      - alert: HookgateBundleRefused
        expr: max by (hook_endpoint, part) (hookgate_bundle_refused) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A worker of {{ $labels.hook_endpoint }} refuses the latest {{ $labels.part }}, and runs earlier ones."
          runbook_url: docs/runbook.md#hookgatebundlerefused

      - alert: HookgateCertificateExpiring
        expr: |
          min by (hook_endpoint) (hookgate_certificate_expiry_timestamp_seconds) - time() < 10 * 86400
          or min by (certificate) (hookgate_operator_certificate_expiry_timestamp_seconds) - time() < 10 * 86400
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The certificate of {{ or $labels.hook_endpoint $labels.certificate }} expires within ten days."
          runbook_url: docs/runbook.md#hookgatecertificateexpiring

      - alert: HookgateExceptionExpiring
        expr: min by (hook_endpoint, rule) (hookgate_exception_expiry_timestamp_seconds) - time() < 3 * 86400
        labels: {severity: info}
        annotations:
          summary: "An exception of {{ $labels.rule }} ends within three days."
          runbook_url: docs/runbook.md#hookgateexceptionexpiring

      - alert: HookgateAuditLagging
        expr: |
          max by (hook_endpoint, sink) (hookgate_audit_lag_seconds) > 120
          or max by (hook_endpoint, sink) (hookgate_audit_queue_bytes / hookgate_audit_queue_limit_bytes) > 0.5
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.sink }} sink of {{ $labels.hook_endpoint }} is falling behind."
          runbook_url: docs/runbook.md#hookgateauditlagging

      - alert: HookgateDatabaseDown
        expr: min by (hook_endpoint) (hookgate_database_up) == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.hook_endpoint }} cannot use its database, so records wait and some releases are not granted."
          runbook_url: docs/runbook.md#hookgatedatabasedown

      - alert: HookgateIndexMissing
        expr: min by (hook_endpoint, index) (hookgate_index_loaded and on (hook_endpoint, instance) hookgate_ready == 1) == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "A worker of {{ $labels.hook_endpoint }} serves without the data index {{ $labels.index }}."
          runbook_url: docs/runbook.md#hookgateindexmissing

      - alert: HookgateIndexFailing
        expr: max by (hook_endpoint, index) (hookgate_index_failing) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "A worker of {{ $labels.hook_endpoint }} cannot load the latest build of the data index {{ $labels.index }}."
          runbook_url: docs/runbook.md#hookgateindexfailing

      - alert: HookgateMemoryLost
        expr: sum by (hook_endpoint) (increase(hookgate_memory_updates_dropped_total[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.hook_endpoint }} could not store what it saw in some conversations."
          runbook_url: docs/runbook.md#hookgatememorylost

      - alert: HookgateRecordsDropped
        expr: sum by (hook_endpoint, sink) (increase(hookgate_audit_dropped_total[10m])) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.hook_endpoint }} has lost records meant for its {{ $labels.sink }} sink."
          runbook_url: docs/runbook.md#hookgaterecordsdropped

  - name: hookgate-operator
    rules:
      - alert: HookgateOperatorDown
        expr: absent(hookgate_operator_leader == 1)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: No operator leads, so changes to rules and keys do not reach the workers.
          runbook_url: docs/runbook.md#hookgateoperatordown

      - alert: HookgateReconcileFailing
        expr: sum by (step) (increase(hookgate_operator_reconciles_total{result="error"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The operator keeps failing at its {{ $labels.step }} step."
          runbook_url: docs/runbook.md#hookgatereconcilefailing

      - alert: HookgateEndpointNotReady
        expr: max by (hook_endpoint) (hookgate_operator_endpoint_ready) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.hook_endpoint }} has not been Ready for a quarter of an hour."
          runbook_url: docs/runbook.md#hookgateendpointnotready

      - alert: HookgateRulesRejected
        expr: max by (hook_endpoint) (hookgate_operator_rules_rejected) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.hook_endpoint }} selects rules whose latest revision was rejected."
          runbook_url: docs/runbook.md#hookgaterulesrejected

  - name: hookgate-anthropic
    rules:
      - alert: HookgateBreakerTripped
        expr: max by (hook_endpoint) (hookgate_operator_anthropic_condition{condition="BreakerTripped"}) == 1
        labels: {severity: critical}
        annotations:
          summary: "Anthropic has tripped the breaker of {{ $labels.hook_endpoint }}, and sends it no prompts."
          runbook_url: docs/runbook.md#hookgatebreakertripped

      - alert: HookgateFailedOpen
        expr: max by (hook_endpoint) (hookgate_operator_anthropic_condition{condition="FailedOpen"}) == 1
        labels: {severity: critical}
        annotations:
          summary: "Anthropic has let prompts through without a verdict from {{ $labels.hook_endpoint }}."
          runbook_url: docs/runbook.md#hookgatefailedopen

      - alert: HookgateSigningSecretRotated
        expr: max by (hook_endpoint) (hookgate_operator_anthropic_condition{condition="SigningSecretRotated"}) == 1
        labels: {severity: critical}
        annotations:
          summary: "The signing secret was rotated at Anthropic, and {{ $labels.hook_endpoint }} has no new key."
          runbook_url: docs/runbook.md#hookgatesigningsecretrotated

      - alert: HookgateSettingsConflict
        expr: max by (hook_endpoint) (hookgate_operator_anthropic_condition{condition="SettingsConflict"}) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The hook's settings at Anthropic conflict with those of {{ $labels.hook_endpoint }}."
          runbook_url: docs/runbook.md#hookgatesettingsconflict

      - alert: HookgateGroupsStale
        expr: max by (hook_endpoint) (hookgate_operator_anthropic_condition{condition="GroupsStale"}) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.hook_endpoint }} cannot sync its groups, and keeps their last members."
          runbook_url: docs/runbook.md#hookgategroupsstale

      - alert: HookgateActivityStale
        expr: max by (hook_endpoint) (hookgate_operator_anthropic_condition{condition="ActivityStale"}) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.hook_endpoint }} cannot read Anthropic's activity feed."
          runbook_url: docs/runbook.md#hookgateactivitystale

      - alert: HookgateDenialsMissed
        expr: sum by (hook_endpoint) (increase(hookgate_operator_anthropic_denials_missed_total[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Anthropic recorded denials of which {{ $labels.hook_endpoint }} has no record."
          runbook_url: docs/runbook.md#hookgatedenialsmissed
