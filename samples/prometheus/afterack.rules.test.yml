# promtool test rules samples/prometheus/afterack.rules.test.yml
rule_files: [afterack.rules.yml]

tests:
  - name: a healthy fleet, with warnings, ignored findings, a blip and another job's outage, is quiet
    interval: 1m
    input_series:
      - {series: 'up{job="afterack", instance="a"}', values: 1x5 0 1x10}
      - {series: 'up{job="node", instance="n"}', values: 0x20}
      - {series: 'afterack_build_info{job="afterack", instance="a"}', values: 1x20}
      - {series: 'afterack_store_healthy{job="afterack", instance="a"}', values: 1x20}
      - {series: 'afterack_polls_total{job="afterack", source="csds", result="ok"}', values: 0+3x20}
      - {series: 'afterack_polls_total{job="afterack", source="csds", result="error"}', values: 0+1x20}
      - {series: 'xds_proxies{job="afterack", verdict="ok"}', values: 9x20}
      - {series: 'xds_proxies{job="afterack", verdict="unknown"}', values: 1x20}
      - {series: 'xds_findings{job="afterack", code="route-shadowed", severity="warning"}', values: 4x20}
      - {series: 'xds_findings{job="afterack", code="certificate-expiring", severity="info"}', values: 4x20}
      - {series: 'xds_findings{job="afterack", code="config-stale", severity="error"}', values: _x5 1 stale}
      - {series: 'xds_certificate_expiry_timestamp_seconds{job="afterack", name="day-long"}', values: 86400x20}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[20m])', eval_time: 20m, exp_samples: []}

  - name: a fault is one alert with the same text in both label modes, from two instances, and through a restart
    interval: 1m
    input_series:
      - {series: 'xds_findings{job="by-proxy", instance="a", proxy="p1", code="config-rejected", severity="error"}', values: 1x5 stale}
      - {series: 'xds_findings{job="by-proxy", instance="a", proxy="p2", code="config-rejected", severity="error"}', values: 1x5 stale}
      - {series: 'xds_findings{job="by-proxy", instance="b", proxy="p2", code="config-rejected", severity="error"}', values: 1x5 stale}
      - {series: 'xds_resource_state{job="by-proxy", instance="a", proxy="p1", type="cluster", name="shop", state="rejected"}', values: 1x5 stale}
      - {series: 'xds_resource_state{job="by-proxy", instance="a", proxy="p2", type="cluster", name="shop", state="rejected"}', values: 1x5 stale}
      - {series: 'xds_resource_state{job="by-proxy", instance="a", proxy="p2", type="cluster", name="new", state="pending"}', values: 1x5 stale}
      - {series: 'xds_findings{job="totals", instance="a", code="config-rejected", severity="error"}', values: 2x5 stale}
      - {series: 'xds_findings{job="totals", instance="b", code="config-rejected", severity="error"}', values: 2x5 stale}
      - {series: 'xds_resource_state{job="totals", instance="a", type="cluster", name="shop", state="rejected"}', values: 2x5 stale}
    alert_rule_test:
      - alertname: XdsError
        eval_time: 2m
        exp_alerts:
          - exp_labels: {job: by-proxy, code: config-rejected, severity: error}
            exp_annotations: &rejected
              summary: "config-rejected: 2 found across the fleet"
              description: "Afterack's dashboard says what traffic gets, and the fix. Not in effect, for any reason: cluster \"shop\" is rejected on 2."
          - exp_labels: {job: totals, code: config-rejected, severity: error}
            exp_annotations: *rejected
      - {alertname: XdsError, eval_time: 12m, exp_alerts: []}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="XdsError", alertstate="firing"})', eval_time: 9m, exp_samples: [{labels: "{}", value: 2}]}

  - name: the warnings that notify, and Afterack's own faults
    interval: 1m
    input_series:
      - {series: 'xds_findings{job="x", proxy="p1", code="control-plane-disconnected", severity="warning"}', values: 1x10}
      - {series: 'xds_findings{job="x", proxy="p2", code="control-plane-disconnected", severity="warning"}', values: 1x10}
      - {series: 'xds_findings{job="x", proxy="p1", code="certificate-expiring", severity="warning"}', values: 1x10}
      - {series: 'xds_certificate_expiry_timestamp_seconds{job="x", proxy="p1", name="shop"}', values: 86400x10}
      - {series: 'xds_certificate_expiry_timestamp_seconds{job="x", proxy="p1", name="ca"}', values: 9000000x10}
      - {series: 'xds_proxies{job="x", proxy="p1", verdict="warning"}', values: 1x10}
      - {series: 'xds_proxies{job="x", proxy="p2", verdict="unknown"}', values: 1x10}
      - {series: 'afterack_store_healthy{job="x"}', values: 0x10}
      - {series: 'afterack_receiver_failing{job="x", receiver="ops"}', values: 1x10}
      - {series: 'afterack_receiver_failing{job="x", receiver="chat"}', values: 0x10}
      - {series: 'afterack_config_last_reload_successful{job="x"}', values: 0x10}
      - {series: 'afterack_polls_total{job="x", source="csds", result="ok"}', values: 7x10}
      - {series: 'afterack_polls_total{job="x", source="csds", result="error"}', values: 0+4x10}
    alert_rule_test:
      - alertname: XdsControlPlaneDisconnected
        eval_time: 6m
        exp_alerts:
          - exp_labels: &warning {job: x, severity: warning}
            exp_annotations:
              summary: "Proxies cut off from their control plane: 2"
              description: They serve their last config, and get no new endpoints or certificates. Check the control plane and the way to it.
      - alertname: XdsCertificateExpiring
        eval_time: 6m
        exp_alerts:
          - exp_labels: *warning
            exp_annotations:
              summary: A certificate in use is near its end
              description: Handshakes fail once it expires. Renew it. The first to expire is "shop", at 1970-01-02 00:00:00 +0000 UTC.
      - alertname: XdsProxiesUnknown
        eval_time: 6m
        exp_alerts:
          - exp_labels: *warning
            exp_annotations:
              summary: 50% of proxies give no fresh evidence
              description: A fault on them would go unseen. Check that they run, and that Afterack reaches their admin API.
    promql_expr_test:
      - expr: 'count by (alertname) (ALERTS{alertstate="firing", alertname=~"Afterack.*", job="x"})'
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="AfterackCsdsUnreadable"}', value: 1}
          - {labels: '{alertname="AfterackStoreFailing"}', value: 1}
          - {labels: '{alertname="AfterackReceiverFailing"}', value: 1}
          - {labels: '{alertname="AfterackReloadFailed"}', value: 1}

  - name: blind, with every proxy unknown or none found
    interval: 1m
    input_series:
      - {series: 'afterack_build_info{job="all-unknown"}', values: 1x10}
      - {series: 'xds_proxies{job="all-unknown", verdict="unknown"}', values: 40x10}
      - {series: 'afterack_build_info{job="none-found"}', values: 1x10}
    promql_expr_test:
      - expr: &firing 'count by (alertname, job) (ALERTS{alertstate="firing"})'
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="AfterackBlind", job="all-unknown"}', value: 1}
          - {labels: '{alertname="AfterackBlind", job="none-found"}', value: 1}

  - name: down, under any job name or since before its first scrape
    interval: 1m
    input_series:
      - {series: 'up{job="pods", instance="a"}', values: 1 0x20}
      - {series: 'afterack_build_info{job="pods", instance="a"}', values: 1 stale}
      - {series: 'up{job="edge/afterack", instance="b"}', values: 0x20}
      - {series: 'up{job="edge/afterack", instance="c"}', values: 0x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="AfterackDown", job="pods"}', value: 1}
          - {labels: '{alertname="AfterackDown", job="edge/afterack"}', value: 1}

  - name: down, with no target at all
    interval: 1m
    promql_expr_test:
      - {expr: *firing, eval_time: 4m, exp_samples: [{labels: '{alertname="AfterackDown"}', value: 1}]}
