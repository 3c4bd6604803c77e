# Alert rules for the metrics of "ringway-stats serve". List this file under rule_files in
# prometheus.yml. The "unless ... offset" clauses catch what a process counted before its first
# scrape, which increase() cannot see.
groups:
  - name: ringway
    rules:
      # rx_drops is the sum of all causes, the kernel's drops on the process's sockets among them.
      - alert: RingwayDropsDatagrams
        expr: >-
          increase(ringway_rx_drops_total[5m]) > 0
          or (ringway_rx_drops_total > 0 unless ringway_rx_drops_total offset 5m)
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.name }} drops datagrams. Run: ringway-stats explain --pid {{ $labels.pid }}{{ with $labels.pid_namespace }} --container {{ . }}{{ end }}"

      - alert: RingwayBufferExhaustion
        expr: >-
          increase(ringway_pool_failed_requests_total[5m]) > 0
          or (ringway_pool_failed_requests_total > 0 unless ringway_pool_failed_requests_total offset 5m)
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.name }} ran out of buffers. Run: ringway-stats explain --pid {{ $labels.pid }}{{ with $labels.pid_namespace }} --container {{ . }}{{ end }}"

      - alert: RingwayPoolNearlyFull
        expr: ringway_pool_usage_ratio > 0.9
        for: 5m
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.name }} has used over 90% of a pool. Raise {{ $labels.setting }}"

      - alert: RingwayErrorCompletions
        expr: >-
          increase(ringway_ring_error_completions_total[5m]) > 0
          or (ringway_ring_error_completions_total > 0 unless ringway_ring_error_completions_total offset 5m)
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.name }} saw error completions. Run: ringway-stats explain --pid {{ $labels.pid }}{{ with $labels.pid_namespace }} --container {{ . }}{{ end }}"

      - alert: RingwayLostPeers
        expr: >-
          increase(ringway_ring_lost_peers_total[5m]) > 0
          or (ringway_ring_lost_peers_total > 0 unless ringway_ring_lost_peers_total offset 5m)
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.name }} lost a peer on the fabric. Run: ringway-stats explain --pid {{ $labels.pid }}{{ with $labels.pid_namespace }} --container {{ . }}{{ end }}"

      - alert: RingwayLeftSwitchedOff
        expr: ringway_acceleration_enabled == 0
        for: 1h
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.name }} has been switched off for an hour. Run: ringway-stats acceleration on --pid {{ $labels.pid }}{{ with $labels.pid_namespace }} --container {{ . }}{{ end }}"

      - alert: RingwaySegmentsUnreadable
        expr: ringway_unreadable_segments > 0 or ringway_skipped_folders > 0
        for: 5m
        labels:
          severity: info
        annotations:
          summary: "Some processes are not monitored. Run: ringway-stats list"
