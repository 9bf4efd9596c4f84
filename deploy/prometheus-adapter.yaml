# Values for prometheus-adapter's chart, which give the autoscaler its metric.
rules:
  custom:
    - seriesQuery: warpside_ready{namespace!="",pod!=""}
      resources:
        overrides:
          namespace: {resource: namespace}
          pod: {resource: pod}
      name: {as: warpside_queue_seconds}
      metricsQuery: >-
        sum by (<<.GroupBy>>) (rate(warpside_batch_queue_seconds_sum{<<.LabelMatchers>>}[2m]))
        / (sum by (<<.GroupBy>>) (rate(warpside_batch_queue_seconds_count{<<.LabelMatchers>>}[2m])) > 0)
        or 0 * sum by (<<.GroupBy>>) (warpside_ready{<<.LabelMatchers>>})
