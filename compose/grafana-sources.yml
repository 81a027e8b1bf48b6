# Siglake as Grafana's Loki and as its Jaeger. A doubled $ keeps Grafana from reading a variable.
apiVersion: 1

datasources:
  - name: Siglake logs
    uid: siglake-logs
    type: loki
    access: proxy
    url: http://siglake:8089
    isDefault: true
    jsonData:
      # There is no ruler. Grafana's own alert rules need none.
      manageAlerts: false
      derivedFields:
        - name: Trace
          matcherType: label
          matcherRegex: trace_id
          url: $${__value.raw}
          datasourceUid: siglake-traces

  - name: Siglake traces
    uid: siglake-traces
    type: jaeger
    access: proxy
    url: http://siglake:8089/api/v1/jaeger/siglake-traces-default
    jsonData:
      nodeGraph:
        enabled: true
      tracesToLogsV2:
        datasourceUid: siglake-logs
        spanStartTimeShift: -5m
        spanEndTimeShift: 5m
        customQuery: true
        query: '{service_name=~".+"} | trace_id="$${__span.traceId}"'
