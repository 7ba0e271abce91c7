# Alerts over Afterack's metrics, for Prometheus 2.42 or later. See docs/receivers.md.
#
# Each alert is for a whole job, however many proxies and instances it has, with or without the
# `proxy` label. The inner `max` counts a proxy once where several instances watch it, and
# `keep_firing_for` keeps a restart of Afterack from resolving anything.
groups:
  - name: xds
    rules:
      - alert: XdsError
        expr: sum by (job, code) (max by (job, proxy, code) (xds_findings{severity="error"})) > 0
        for: 1m
        keep_firing_for: 5m
        labels: {severity: error}
        annotations:
          summary: "{{ $labels.code }}: {{ $value }} found across the fleet"
          description: >-
            Afterack's dashboard says what traffic gets, and the fix.
            {{- with printf `topk(5, sum by (type, name, state) (max by (proxy, type, name, state) (xds_resource_state{job=%q, state=~"rejected|failed|missing|stale"})))` $labels.job | query }}
            Not in effect, for any reason:
            {{- range sortByLabel "name" . }} {{ .Labels.type }} {{ printf "%q" .Labels.name }} is {{ .Labels.state }} on {{ .Value }}.{{ end }}
            {{- end }}

      - alert: XdsControlPlaneDisconnected
        expr: sum by (job) (max by (job, proxy) (xds_findings{code="control-plane-disconnected", severity="warning"})) > 0
        for: 2m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Proxies cut off from their control plane: {{ $value }}"
          description: They serve their last config, and get no new endpoints or certificates. Check the control plane and the way to it.

      # The finding knows each certificate's lifetime. A fixed number of days would always fire for short-lived ones.
      - alert: XdsCertificateExpiring
        expr: sum by (job) (max by (job, proxy) (xds_findings{code="certificate-expiring", severity="warning"})) > 0
        for: 5m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: A certificate in use is near its end
          description: >-
            Handshakes fail once it expires. Renew it.
            {{- range printf `bottomk(1, min by (name) (xds_certificate_expiry_timestamp_seconds{job=%q}))` $labels.job | query }}
            The first to expire is {{ printf "%q" .Labels.name }}, at {{ humanizeTimestamp .Value }}.
            {{- end }}

      # At a share of 1, AfterackBlind fires in its place.
      - alert: XdsProxiesUnknown
        expr: sum by (job) (xds_proxies{verdict="unknown"}) / sum by (job) (xds_proxies) >= 0.25 < 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of proxies give no fresh evidence"
          description: A fault on them would go unseen. Check that they run, and that Afterack reaches their admin API.

  - name: afterack
    rules:
      # A target is known as Afterack by its job's name, or by what it served in the last day.
      - alert: AfterackDown
        expr: |
          count by (job) (
            up{job=~"(?i).*afterack.*"} == 0
            or (up == 0 and on (job, instance) last_over_time(afterack_build_info[1d]))
          )
          or on () absent(afterack_build_info)
        for: 3m
        labels: {severity: error}
        annotations:
          summary: Afterack is down, or is not scraped
          description: Faults in the proxies that it watches go unseen, and their alerts resolve without being fixed. Check the process, the scrape config and its token.

      - alert: AfterackBlind
        expr: group by (job) (afterack_build_info) unless on (job) xds_proxies{verdict!="unknown"} > 0
        for: 5m
        labels: {severity: error}
        annotations:
          summary: Afterack has fresh evidence from no proxy
          description: It finds no proxies, or reaches none, so the lack of other alerts means nothing. Check its targets and the network.

      - alert: AfterackCsdsUnreadable
        expr: |
          sum by (job) (increase(afterack_polls_total{source="csds", result="error"}[5m])) > 0
          unless sum by (job) (increase(afterack_polls_total{source="csds", result="ok"}[5m])) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: Afterack cannot read the control plane's CSDS
          description: It cannot tell whether proxies have the intended config. Check the control plane and the way to it.

      - alert: AfterackStoreFailing
        expr: min by (job) (afterack_store_healthy) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Afterack cannot write to its database
          description: History is not being kept. Afterack's log says why.

      - alert: AfterackReceiverFailing
        expr: max by (job, receiver) (afterack_receiver_failing) == 1
        for: 5m
        labels: {severity: error}
        annotations:
          summary: "Afterack's alerts do not reach {{ $labels.receiver }}"
          description: They wait and are retried. `afterack alerts test` shows the receiver's answer.

      - alert: AfterackReloadFailed
        expr: min by (job) (afterack_config_last_reload_successful) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Afterack refused its new config
          description: It runs on the old one, and would not start again. `afterack config check` says why.
