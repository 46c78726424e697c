# For `promtool test rules`. In each case the endpoints' names say why the alert must or must not fire, and the
# expected samples are all that fire.
rule_files: [../../../../../charts/hookgate/monitoring/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: HookgateSignaturesFailing
    interval: 1m
    input_series:
      - {series: 'hookgate_refusals_total{hook_endpoint="rotated", reason="signature"}', values: 0+50x10 500+0x10}
      - {series: 'hookgate_verdicts_total{hook_endpoint="rotated"}', values: 900+0x20}
      - {series: 'hookgate_refusals_total{hook_endpoint="skewed", reason="stale"}', values: 0+20x10 200+0x10}
      - {series: 'hookgate_verdicts_total{hook_endpoint="skewed"}', values: 0+100x20}
      - {series: 'hookgate_refusals_total{hook_endpoint="stray-sender", reason="signature"}', values: 0+1x20}
      - {series: 'hookgate_verdicts_total{hook_endpoint="stray-sender"}', values: 0+1000x20}
      - {series: 'hookgate_refusals_total{hook_endpoint="scanned", reason="missing_header"}', values: 0+50x20}
      - {series: 'hookgate_verdicts_total{hook_endpoint="scanned"}', values: 0+0x20}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateSignaturesFailing", alertstate="firing"})
        eval_time: 3m
        exp_samples:
          - {labels: '{hook_endpoint="rotated"}', value: 1}
          - {labels: '{hook_endpoint="skewed"}', value: 1}
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateSignaturesFailing", alertstate="firing"})
        eval_time: 18m
        exp_samples: []

  - name: HookgateBreakerSuspected
    interval: 1m
    input_series:
      - {series: 'hookgate_config_test_frames_total{hook_endpoint="tripped"}', values: 0+0x9 1+1x14 15+0x10}
      - {series: 'hookgate_verdicts_total{hook_endpoint="tripped"}', values: 900+0x9 901+1x14 1000+90x10}
      - {series: 'hookgate_config_test_frames_total{hook_endpoint="tested-by-hand"}', values: 0+0x14 2+0x15}
      - {series: 'hookgate_verdicts_total{hook_endpoint="tested-by-hand"}', values: 0+0x14 2+0x15}
      - {series: 'hookgate_config_test_frames_total{hook_endpoint="probed-and-busy"}', values: 0+1x30}
      - {series: 'hookgate_verdicts_total{hook_endpoint="probed-and-busy"}', values: 0+30x30}
      - {series: 'hookgate_config_test_frames_total{hook_endpoint="load-test"}', values: 0+600x30}
      - {series: 'hookgate_verdicts_total{hook_endpoint="load-test"}', values: 0+600x30}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateBreakerSuspected", alertstate="firing"})
        eval_time: 16m
        exp_samples:
          - {labels: '{hook_endpoint="tripped"}', value: 1}
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateBreakerSuspected", alertstate="firing"})
        eval_time: 27m
        exp_samples: []

  - name: HookgateSilent
    interval: 1m
    input_series:
      - {series: 'hookgate_verdicts_total{hook_endpoint="cut-off"}', values: 0+10x9 90+0x50}
      - {series: 'hookgate_verdicts_total{hook_endpoint="trickle"}', values: 0+0.2x60}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateSilent", alertstate="firing"})
        eval_time: 30m
        exp_samples: []
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateSilent", alertstate="firing"})
        eval_time: 45m
        exp_samples:
          - {labels: '{hook_endpoint="cut-off"}', value: 1}

  - name: HookgateSilent
    interval: 1m
    input_series:
      - {series: 'hookgate_verdicts_total{hook_endpoint="busy-last-week"}', values: 0+10x60 _x10019 600+0x60}
      - {series: 'hookgate_verdicts_total{hook_endpoint="quiet-last-week"}', values: 0+0x60 _x10019 0+0x60}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateSilent", alertstate="firing"})
        eval_time: 168h45m
        exp_samples:
          - {labels: '{hook_endpoint="busy-last-week"}', value: 1}

  - name: HookgateEverythingRefused
    interval: 1m
    input_series:
      - {series: 'hookgate_refusals_total{hook_endpoint="wrong-proxy", reason="source"}', values: 0+20x10}
      - {series: 'hookgate_verdicts_total{hook_endpoint="wrong-proxy"}', values: 900+0x10}
      - {series: 'hookgate_refusals_total{hook_endpoint="scanned", reason="source"}', values: 0+20x10}
      - {series: 'hookgate_verdicts_total{hook_endpoint="scanned"}', values: 0+5x10}
      - {series: 'hookgate_refusals_total{hook_endpoint="idle", reason="source"}', values: 0+0x10}
      - {series: 'hookgate_verdicts_total{hook_endpoint="idle"}', values: 0+0x10}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateEverythingRefused", alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{hook_endpoint="wrong-proxy"}', value: 1}

  - name: HookgateFramesUnanswered
    interval: 1m
    input_series:
      - {series: 'hookgate_abandoned_frames_total{hook_endpoint="timing-out"}', values: 0+1x10}
      - {series: 'hookgate_refusals_total{hook_endpoint="timing-out", reason="too_large"}', values: 0+0x10}
      - {series: 'hookgate_abandoned_frames_total{hook_endpoint="slow-uploads"}', values: 0+0x10}
      - {series: 'hookgate_refusals_total{hook_endpoint="slow-uploads", reason="body_timeout"}', values: 0+1x10}
      - {series: 'hookgate_abandoned_frames_total{hook_endpoint="once"}', values: 0+0x4 1+0x5}
      - {series: 'hookgate_refusals_total{hook_endpoint="once", reason="body_timeout"}', values: 0+0x10}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateFramesUnanswered", alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{hook_endpoint="timing-out"}', value: 1}
          - {labels: '{hook_endpoint="slow-uploads"}', value: 1}

  - name: HookgateLatencyNearDeadline
    interval: 1m
    input_series:
      - {series: 'hookgate_verdict_duration_seconds_bucket{hook_endpoint="slow", le="2.0"}', values: 0+950x15}
      - {series: 'hookgate_verdict_duration_seconds_bucket{hook_endpoint="slow", le="3.0"}', values: 0+1000x15}
      - {series: 'hookgate_verdict_duration_seconds_bucket{hook_endpoint="slow", le="+Inf"}', values: 0+1000x15}
      - {series: 'hookgate_deadline_seconds{hook_endpoint="slow"}', values: 4+0x15}
      - {series: 'hookgate_verdict_duration_seconds_bucket{hook_endpoint="rarely-slow", le="2.0"}', values: 0+995x15}
      - {series: 'hookgate_verdict_duration_seconds_bucket{hook_endpoint="rarely-slow", le="3.0"}', values: 0+1000x15}
      - {series: 'hookgate_verdict_duration_seconds_bucket{hook_endpoint="rarely-slow", le="+Inf"}', values: 0+1000x15}
      - {series: 'hookgate_deadline_seconds{hook_endpoint="rarely-slow"}', values: 4+0x15}
      - {series: 'hookgate_verdict_duration_seconds_bucket{hook_endpoint="long-deadline", le="2.0"}', values: 0+950x15}
      - {series: 'hookgate_verdict_duration_seconds_bucket{hook_endpoint="long-deadline", le="3.0"}', values: 0+1000x15}
      - {series: 'hookgate_verdict_duration_seconds_bucket{hook_endpoint="long-deadline", le="+Inf"}', values: 0+1000x15}
      - {series: 'hookgate_deadline_seconds{hook_endpoint="long-deadline"}', values: 9+0x15}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateLatencyNearDeadline", alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{hook_endpoint="slow"}', value: 1}

  - name: HookgateErrorVerdicts
    interval: 1m
    input_series:
      - {series: 'hookgate_errors_total{hook_endpoint="once", cause="overload"}', values: 0+0x4 1+0x20}
      - {series: 'hookgate_errors_total{hook_endpoint="long-ago", cause="overload"}', values: 7+0x25}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateErrorVerdicts", alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{hook_endpoint="once"}', value: 1}
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateErrorVerdicts", alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: HookgateToolCallsMissing
    interval: 1m
    input_series:
      - {series: 'hookgate_tool_rules{hook_endpoint="switched-off"}', values: 1+0x60}
      - {series: 'hookgate_verdicts_total{hook_endpoint="switched-off", event="prompt"}', values: 0+10x60}
      - {series: 'hookgate_verdicts_total{hook_endpoint="switched-off", event="tool_call"}', values: 0+0x60}
      - {series: 'hookgate_tool_rules{hook_endpoint="switched-on"}', values: 1+0x60}
      - {series: 'hookgate_verdicts_total{hook_endpoint="switched-on", event="prompt"}', values: 0+10x60}
      - {series: 'hookgate_verdicts_total{hook_endpoint="switched-on", event="tool_call"}', values: 0+1x60}
      - {series: 'hookgate_tool_rules{hook_endpoint="no-tool-rules"}', values: 0+0x60}
      - {series: 'hookgate_verdicts_total{hook_endpoint="no-tool-rules", event="prompt"}', values: 0+10x60}
      - {series: 'hookgate_verdicts_total{hook_endpoint="no-tool-rules", event="tool_call"}', values: 0+0x60}
      - {series: 'hookgate_tool_rules{hook_endpoint="few-prompts"}', values: 1+0x60}
      - {series: 'hookgate_verdicts_total{hook_endpoint="few-prompts", event="prompt"}', values: 0+1x60}
      - {series: 'hookgate_verdicts_total{hook_endpoint="few-prompts", event="tool_call"}', values: 0+0x60}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateToolCallsMissing", alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {labels: '{hook_endpoint="switched-off"}', value: 1}

  - name: HookgateWorkersDown
    interval: 1m
    input_series:
      - {series: 'up{hook_endpoint="unreachable"}', values: 0+0x5}
      - {series: 'up{hook_endpoint="unready"}', values: 1+0x5}
      - {series: 'hookgate_ready{hook_endpoint="unready"}', values: 0+0x5}
      - {series: 'up{hook_endpoint="one-left", pod="a"}', values: 0+0x5}
      - {series: 'up{hook_endpoint="one-left", pod="b"}', values: 1+0x5}
      - {series: 'hookgate_ready{hook_endpoint="one-left", pod="b"}', values: 1+0x5}
      - {series: 'up{job="another"}', values: 0+0x5}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateWorkersDown", alertstate="firing"})
        eval_time: 3m
        exp_samples:
          - {labels: '{hook_endpoint="unreachable"}', value: 1}
          - {labels: '{hook_endpoint="unready"}', value: 1}

  - name: HookgateBundleStale
    interval: 1m
    input_series:
      - {series: 'hookgate_bundle_age_seconds{hook_endpoint="one-cut-off", pod="a"}', values: 0+60x10}
      - {series: 'hookgate_bundle_age_seconds{hook_endpoint="one-cut-off", pod="b"}', values: 3+0x10}
      - {series: 'hookgate_bundle_age_seconds{hook_endpoint="failover"}', values: 3 3 3 3 3 60 120 180 3 3 3}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateBundleStale", alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - {labels: '{hook_endpoint="one-cut-off"}', value: 1}

  - name: HookgateBundleRefused
    interval: 1m
    input_series:
      - {series: 'hookgate_bundle_refused{hook_endpoint="stuck", part="rules"}', values: 1+0x10}
      - {series: 'hookgate_bundle_refused{hook_endpoint="upgraded", part="rules"}', values: 1 1 1 0+0x7}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateBundleRefused", alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{hook_endpoint="stuck"}', value: 1}

  - name: HookgateCertificateExpiring
    interval: 1m
    input_series:
      - {series: 'hookgate_certificate_expiry_timestamp_seconds{hook_endpoint="in-9-days"}', values: 777600+0x20}
      - {series: 'hookgate_certificate_expiry_timestamp_seconds{hook_endpoint="in-11-days"}', values: 950400+0x20}
      - {series: 'hookgate_operator_certificate_expiry_timestamp_seconds{certificate="ca"}', values: 777600+0x20}
      - {series: 'hookgate_operator_certificate_expiry_timestamp_seconds{certificate="operator"}', values: 950400+0x20}
    promql_expr_test:
      - expr: count by (hook_endpoint, certificate) (ALERTS{alertname="HookgateCertificateExpiring", alertstate="firing"})
        eval_time: 16m
        exp_samples:
          - {labels: '{hook_endpoint="in-9-days"}', value: 1}
          - {labels: '{certificate="ca"}', value: 1}

  - name: HookgateExceptionExpiring
    interval: 1m
    input_series:
      - {series: 'hookgate_exception_expiry_timestamp_seconds{hook_endpoint="in-2-days", rule="a/b"}', values: 172800+0x5}
      - {series: 'hookgate_exception_expiry_timestamp_seconds{hook_endpoint="in-4-days", rule="a/b"}', values: 345600+0x5}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateExceptionExpiring", alertstate="firing"})
        eval_time: 1m
        exp_samples:
          - {labels: '{hook_endpoint="in-2-days"}', value: 1}

  - name: HookgateAuditLagging
    interval: 1m
    input_series:
      - {series: 'hookgate_audit_lag_seconds{hook_endpoint="old", sink="http"}', values: 0+60x5}
      - {series: 'hookgate_audit_queue_bytes{hook_endpoint="old", sink="http"}', values: 1+0x5}
      - {series: 'hookgate_audit_queue_limit_bytes{hook_endpoint="old", sink="http"}', values: 100+0x5}
      - {series: 'hookgate_audit_lag_seconds{hook_endpoint="filling", sink="http"}', values: 10+0x5}
      - {series: 'hookgate_audit_queue_bytes{hook_endpoint="filling", sink="http"}', values: 60+0x5}
      - {series: 'hookgate_audit_queue_limit_bytes{hook_endpoint="filling", sink="http"}', values: 100+0x5}
      - {series: 'hookgate_audit_lag_seconds{hook_endpoint="batching", sink="http"}', values: 10+0x5}
      - {series: 'hookgate_audit_queue_bytes{hook_endpoint="batching", sink="http"}', values: 30+0x5}
      - {series: 'hookgate_audit_queue_limit_bytes{hook_endpoint="batching", sink="http"}', values: 100+0x5}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateAuditLagging", alertstate="firing"})
        eval_time: 5m
        exp_samples:
          - {labels: '{hook_endpoint="old"}', value: 1}
          - {labels: '{hook_endpoint="filling"}', value: 1}

  - name: HookgateDatabaseDown
    interval: 1m
    input_series:
      - {series: 'hookgate_database_up{hook_endpoint="down", pod="a"}', values: 1 0+0x4}
      - {series: 'hookgate_database_up{hook_endpoint="down", pod="b"}', values: 1+0x5}
      - {series: 'hookgate_database_up{hook_endpoint="restarted", pod="a"}', values: 1+0x3 0 1}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateDatabaseDown", alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - {labels: '{hook_endpoint="down"}', value: 1}

  - name: HookgateRecordsDropped
    interval: 1m
    input_series:
      - {series: 'hookgate_audit_dropped_total{hook_endpoint="once", sink="stdout"}', values: 0+0x4 1+0x20}
      - {series: 'hookgate_audit_dropped_total{hook_endpoint="never", sink="stdout"}', values: 0+0x25}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateRecordsDropped", alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{hook_endpoint="once"}', value: 1}
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateRecordsDropped", alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: HookgateOperatorDown
    interval: 1m
    input_series:
      - {series: 'hookgate_operator_leader{pod="a"}', values: 1+0x4 0+0x25}
      - {series: 'hookgate_operator_leader{pod="b"}', values: 0+0x6 1+0x9 0+0x13}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertname="HookgateOperatorDown", alertstate="firing"})
        eval_time: 12m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertname="HookgateOperatorDown", alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="HookgateOperatorDown"}', value: 1}

  - name: HookgateReconcileFailing
    interval: 1m
    input_series:
      - {series: 'hookgate_operator_reconciles_total{step="children", result="error"}', values: 0+1x20}
      - {series: 'hookgate_operator_reconciles_total{step="status", result="error"}', values: 0+0x9 3+0x10}
      - {series: 'hookgate_operator_reconciles_total{step="rules", result="ok"}', values: 0+9x20}
    promql_expr_test:
      - expr: count by (step) (ALERTS{alertname="HookgateReconcileFailing", alertstate="firing"})
        eval_time: 18m
        exp_samples:
          - {labels: '{step="children"}', value: 1}

  - name: HookgateEndpointNotReady
    interval: 1m
    input_series:
      - {series: 'hookgate_operator_endpoint_ready{hook_endpoint="stuck"}', values: 0+0x20}
      - {series: 'hookgate_operator_endpoint_ready{hook_endpoint="rolling"}', values: 1+0x9 0+0x10}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateEndpointNotReady", alertstate="firing"})
        eval_time: 16m
        exp_samples:
          - {labels: '{hook_endpoint="stuck"}', value: 1}

  - name: HookgateRulesRejected
    interval: 1m
    input_series:
      - {series: 'hookgate_operator_rules_rejected{hook_endpoint="broken"}', values: 2+0x15}
      - {series: 'hookgate_operator_rules_rejected{hook_endpoint="mended"}', values: 1 1 1 0+0x12}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateRulesRejected", alertstate="firing"})
        eval_time: 11m
        exp_samples:
          - {labels: '{hook_endpoint="broken"}', value: 1}

  - name: HookgateIndexMissing
    interval: 1m
    input_series:
      - {series: 'hookgate_index_loaded{hook_endpoint="blind", instance="a", index="crm"}', values: 0+0x15}
      - {series: 'hookgate_ready{hook_endpoint="blind", instance="a"}', values: 1+0x15}
      - {series: 'hookgate_index_loaded{hook_endpoint="held-back", instance="b", index="crm"}', values: 0+0x15}
      - {series: 'hookgate_ready{hook_endpoint="held-back", instance="b"}', values: 0+0x15}
      - {series: 'hookgate_index_loaded{hook_endpoint="held-back", instance="c", index="crm"}', values: 1+0x15}
      - {series: 'hookgate_ready{hook_endpoint="held-back", instance="c"}', values: 1+0x15}
      - {series: 'hookgate_index_loaded{hook_endpoint="downloading", instance="d", index="crm"}', values: 0+0x3 1+0x12}
      - {series: 'hookgate_ready{hook_endpoint="downloading", instance="d"}', values: 1+0x15}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateIndexMissing", alertstate="firing"})
        eval_time: 11m
        exp_samples:
          - {labels: '{hook_endpoint="blind"}', value: 1}

  - name: HookgateIndexFailing
    interval: 1m
    input_series:
      - {series: 'hookgate_index_failing{hook_endpoint="wrong-key", index="crm"}', values: 1+0x20}
      - {series: 'hookgate_index_failing{hook_endpoint="one-refresh", index="crm"}', values: 0+0x11 1+0x8}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateIndexFailing", alertstate="firing"})
        eval_time: 16m
        exp_samples:
          - {labels: '{hook_endpoint="wrong-key"}', value: 1}

  - name: HookgateMemoryLost
    interval: 1m
    input_series:
      - {series: 'hookgate_memory_updates_dropped_total{hook_endpoint="now"}', values: 0+0x14 9+0x5}
      - {series: 'hookgate_memory_updates_dropped_total{hook_endpoint="earlier"}', values: 0 9+0x19}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateMemoryLost", alertstate="firing"})
        eval_time: 18m
        exp_samples:
          - {labels: '{hook_endpoint="now"}', value: 1}

  - name: HookgateBreakerTripped
    interval: 1m
    input_series:
      - {series: 'hookgate_operator_anthropic_condition{hook_endpoint="holds", condition="BreakerTripped"}', values: 1+0x15}
      - {series: 'hookgate_operator_anthropic_condition{hook_endpoint="over", condition="BreakerTripped"}', values: 1+0x4 0+0x10}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateBreakerTripped", alertstate="firing"})
        eval_time: 11m
        exp_samples:
          - {labels: '{hook_endpoint="holds"}', value: 1}

  - name: HookgateFailedOpen
    interval: 1m
    input_series:
      - {series: 'hookgate_operator_anthropic_condition{hook_endpoint="holds", condition="FailedOpen"}', values: 1+0x15}
      - {series: 'hookgate_operator_anthropic_condition{hook_endpoint="over", condition="FailedOpen"}', values: 1+0x4 0+0x10}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateFailedOpen", alertstate="firing"})
        eval_time: 11m
        exp_samples:
          - {labels: '{hook_endpoint="holds"}', value: 1}

  - name: HookgateSigningSecretRotated
    interval: 1m
    input_series:
      - {series: 'hookgate_operator_anthropic_condition{hook_endpoint="holds", condition="SigningSecretRotated"}', values: 1+0x15}
      - {series: 'hookgate_operator_anthropic_condition{hook_endpoint="over", condition="SigningSecretRotated"}', values: 1+0x4 0+0x10}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateSigningSecretRotated", alertstate="firing"})
        eval_time: 11m
        exp_samples:
          - {labels: '{hook_endpoint="holds"}', value: 1}

  - name: HookgateSettingsConflict
    interval: 1m
    input_series:
      - {series: 'hookgate_operator_anthropic_condition{hook_endpoint="holds", condition="SettingsConflict"}', values: 1+0x15}
      - {series: 'hookgate_operator_anthropic_condition{hook_endpoint="over", condition="SettingsConflict"}', values: 1+0x4 0+0x10}
      - {series: 'hookgate_operator_anthropic_condition{hook_endpoint="just-begun", condition="SettingsConflict"}', values: 0+0x7 1+0x7}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateSettingsConflict", alertstate="firing"})
        eval_time: 11m
        exp_samples:
          - {labels: '{hook_endpoint="holds"}', value: 1}

  - name: HookgateGroupsStale
    interval: 1m
    input_series:
      - {series: 'hookgate_operator_anthropic_condition{hook_endpoint="holds", condition="GroupsStale"}', values: 1+0x15}
      - {series: 'hookgate_operator_anthropic_condition{hook_endpoint="over", condition="GroupsStale"}', values: 1+0x4 0+0x10}
      - {series: 'hookgate_operator_anthropic_condition{hook_endpoint="just-begun", condition="GroupsStale"}', values: 0+0x7 1+0x7}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateGroupsStale", alertstate="firing"})
        eval_time: 11m
        exp_samples:
          - {labels: '{hook_endpoint="holds"}', value: 1}

  - name: HookgateActivityStale
    interval: 1m
    input_series:
      - {series: 'hookgate_operator_anthropic_condition{hook_endpoint="holds", condition="ActivityStale"}', values: 1+0x15}
      - {series: 'hookgate_operator_anthropic_condition{hook_endpoint="over", condition="ActivityStale"}', values: 1+0x4 0+0x10}
      - {series: 'hookgate_operator_anthropic_condition{hook_endpoint="just-begun", condition="ActivityStale"}', values: 0+0x7 1+0x7}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateActivityStale", alertstate="firing"})
        eval_time: 11m
        exp_samples:
          - {labels: '{hook_endpoint="holds"}', value: 1}

  - name: HookgateDenialsMissed
    interval: 1m
    input_series:
      - {series: 'hookgate_operator_anthropic_denials_missed_total{hook_endpoint="now"}', values: 0+0x34 2+0x5}
      - {series: 'hookgate_operator_anthropic_denials_missed_total{hook_endpoint="earlier"}', values: 0 2+0x39}
    promql_expr_test:
      - expr: count by (hook_endpoint) (ALERTS{alertname="HookgateDenialsMissed", alertstate="firing"})
        eval_time: 38m
        exp_samples:
          - {labels: '{hook_endpoint="now"}', value: 1}
