rule_files: [rules.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'ringway_rx_drops_total{pid="healthy"}', values: 0x30}
      - {series: 'ringway_rx_drops_total{pid="drops once"}', values: 0x9 7x20}
      - {series: 'ringway_rx_drops_total{pid="dropped before the first scrape"}', values: _x10 3x20}
      - {series: 'ringway_pool_failed_requests_total{pid="exhausted"}', values: 0x9 1x20}
      - {series: 'ringway_ring_error_completions_total{pid="errors"}', values: 0x9 1x20}
      - {series: 'ringway_ring_lost_peers_total{pid="lost a peer"}', values: 0x9 1x20}
      - {series: 'ringway_pool_usage_ratio{pid="nearly full"}', values: 0.5x4 0.95x9 0.5x15}
      - {series: ringway_unreadable_segments, values: 0x4 1x9 0x15}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 4m, exp_samples: []}
      - expr: count by (alertname, pid) (ALERTS{alertstate="firing"})
        eval_time: 12m
        exp_samples:
          - {labels: '{alertname="RingwayDropsDatagrams", pid="drops once"}', value: 1}
          - {labels: '{alertname="RingwayDropsDatagrams", pid="dropped before the first scrape"}', value: 1}
          - {labels: '{alertname="RingwayBufferExhaustion", pid="exhausted"}', value: 1}
          - {labels: '{alertname="RingwayErrorCompletions", pid="errors"}', value: 1}
          - {labels: '{alertname="RingwayLostPeers", pid="lost a peer"}', value: 1}
          - {labels: '{alertname="RingwayPoolNearlyFull", pid="nearly full"}', value: 1}
          - {labels: '{alertname="RingwaySegmentsUnreadable"}', value: 1}
      - {expr: ALERTS, eval_time: 25m, exp_samples: []}
  - interval: 1m
    input_series:
      - {series: 'ringway_acceleration_enabled{pid="on"}', values: 1x90}
      - {series: 'ringway_acceleration_enabled{pid="off for an incident"}', values: 0x30 1x60}
      - {series: 'ringway_acceleration_enabled{pid="forgotten"}', values: 0x90}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 50m, exp_samples: []}
      - expr: count by (alertname, pid) (ALERTS{alertstate="firing"})
        eval_time: 70m
        exp_samples:
          - {labels: '{alertname="RingwayLeftSwitchedOff", pid="forgotten"}', value: 1}
