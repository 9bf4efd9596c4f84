groups:
  - name: warpside
    rules:
      - alert: WarpsideDown
        # absent() takes its labels from a bare selector's matchers, and from no other expression.
        expr: >-
          max by (job, namespace) (warpside_ready{job="warpside"}) == 0
          or absent(warpside_ready{job="warpside"})
        for: 2m
        labels: {severity: critical}
        annotations: {summary: No replica is ready.}
      - alert: WarpsideDeviceFailed
        expr: warpside_device_up{job="warpside"} == 0
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.device }} of {{ $labels.instance }} has failed, and is out of use until a restart."}
      - alert: WarpsideComputeFault
        expr: increase(warpside_items_total{job="warpside",outcome=~"out_of_rounds|random_failure|device_failure"}[15m]) > 0
        labels: {severity: critical}
        annotations: {summary: "Items fail with {{ $labels.outcome }} on {{ $labels.instance }}, which a sound machine never causes."}
      - alert: WarpsideOverloaded
        expr: >-
          sum by (job, namespace) (rate(warpside_calls_total{job="warpside",outcome=~"overloaded|queue_full|deadline_exceeded"}[5m]))
          > 0.05 * sum by (job, namespace) (rate(warpside_calls_total{job="warpside"}[5m]))
        for: 10m
        labels: {severity: warning}
        annotations: {summary: More than 5% of calls are refused or late.}
      - alert: WarpsideSlowQueue
        expr: >-
          histogram_quantile(0.9,
          sum by (job, namespace, le) (rate(warpside_batch_queue_seconds_bucket{job="warpside"}[5m]))) > 5
        for: 10m
        labels: {severity: warning}
        annotations: {summary: A tenth of all batches wait for more than five seconds.}
      - alert: WarpsideBadFile
        expr: warpside_bad_files{job="warpside"} > 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "A key or TLS file of {{ $labels.instance }} is bad. A key with a bad file is suspended until it is mended."}
      - alert: WarpsideCertificateExpires
        expr: warpside_certificate_expiry_timestamp_seconds{job="warpside"} - time() < 7 * 86400
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The certificate of {{ $labels.instance }} expires within a week."}
      - alert: WarpsideKeyRefused
        expr: sum by (job, namespace) (rate(warpside_refusals_total{job="warpside",cause="key_refused"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: Clients keep naming keys that are missing or closed to them.}
