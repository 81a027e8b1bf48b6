# What each shipper asks and sends with its default settings. These are written to match the
# shippers' documented behaviour; none is a capture.

- shipper: Filebeat
  headers:
    Accept: application/vnd.elasticsearch+json;compatible-with=8
    Content-Type: application/vnd.elasticsearch+json;compatible-with=8
    Authorization: ApiKey aWQ6a2V5
  steps:
    - {request: GET /, answer: '"number":"8\.19\.0","build_flavor":"default"'}
    - {request: 'GET /_license?human=false', answer: '"status":"active"'}
    - {request: GET /_ilm/policy/filebeat}
    - {request: HEAD /_index_template/filebeat-9.1.0}
    - {request: GET /_data_stream/filebeat-9.1.0}
    - {request: GET /_ingest/pipeline/filebeat-9.1.0-nginx-access-pipeline}
    - request: POST /_bulk?filter_path=errors%2Citems.%2A.error%2Citems.%2A.status
      headers: {Content-Encoding: gzip}
      body: |
        {"create":{"_index":"filebeat-9.1.0"}}
        {"@timestamp":"2026-10-01T08:00:00.123Z","log":{"offset":0,"file":{"path":"/var/log/app.log"}},"message":"paid","input":{"type":"filestream"},"host":{"name":"web-1"},"agent":{"type":"filebeat","version":"9.1.0"}}
        {"create":{"_index":"filebeat-9.1.0","pipeline":"filebeat-9.1.0-nginx-access-pipeline"}}
        {"@timestamp":"2026-10-01T08:00:01.000Z","message":"GET /cart","host":{"name":"web-1"},"service":{"name":"nginx"}}
      answer: '"items":\[\{"create":\{[^}]*"status":201}},\{"create":\{[^}]*"status":201}}]'
  table: filebeat-9-1-0
  rows:
    - 2026-10-01T08:00:00.123000Z | web-1 | otel | paid
    - 2026-10-01T08:00:01.000000Z | web-1 | nginx | GET /cart

- shipper: Logstash, to a data stream
  headers: {Content-Type: application/json}
  steps:
    - {request: HEAD /}
    - {request: GET /, answer: '"build_flavor":"default"'}
    - {request: GET /_license, answer: '"status":"active"'}
    - request: POST /_bulk?filter_path=errors,items.*.error,items.*.status
      headers: {Content-Encoding: gzip}
      body: |
        {"create":{"_id":null,"_index":"logs-generic-default","routing":null}}
        {"@timestamp":"2026-10-01T08:00:00.123456789Z","@version":"1","message":"from a file","host":{"name":"web-1"},"log":{"file":{"path":"/var/log/app.log"}},"data_stream":{"type":"logs","dataset":"generic","namespace":"default"}}
        {"create":{"_id":null,"_index":"logs-generic-default","routing":null}}
        {"@timestamp":"2026-10-01T08:00:01Z","@version":"1","message":"from stdin","host":{"hostname":"web-2"},"event":{"original":"from stdin"}}
      answer: '"errors":false'
  table: logs-generic-default
  rows:
    - 2026-10-01T08:00:00.123456Z | web-1 | otel | from a file
    - 2026-10-01T08:00:01.000000Z | web-2 | otel | from stdin

- shipper: Logstash, to daily indexes
  headers: {Content-Type: application/json}
  steps:
    - {request: HEAD /}
    - {request: HEAD /_index_template/logstash}
    - {request: PUT /_template/logstash, body: '{"index_patterns":"logstash-*"}'}
    - {request: HEAD /logstash}
    - {request: GET /_ilm/policy/logstash-policy}
    - request: POST /_bulk
      headers: {Content-Encoding: gzip}
      body: |
        {"index":{"_id":null,"_index":"logstash-2026.10.01","routing":null}}
        {"@timestamp":"2026-10-01T08:00:00.123Z","@version":"1","message":"paid","host":"web-1","path":"/var/log/app.log"}
      answer: '"errors":false'
  table: logstash-2026-10-01
  rows:
    - 2026-10-01T08:00:00.123000Z | web-1 | otel | paid

- shipper: Vector
  headers: {}
  steps:
    - {request: GET /, answer: '"version":\{"number":"8\.'}
    - {request: GET /_cluster/health, answer: green}
    - request: POST /_bulk?timeout=60s
      headers: {Content-Type: application/x-ndjson}
      body: |
        {"index":{"_index":"vector-2026.10.01"}}
        {"file":"/var/log/app.log","host":"web-1","message":"paid","source_type":"file","timestamp":"2026-10-01T08:00:00.123456789Z"}
      answer: '^\{"took":\d+,"errors":false,"items":\['
  table: vector-2026-10-01
  rows:
    - 2026-10-01T08:00:00.123456Z | web-1 | otel | paid

- shipper: Fluent Bit
  headers: {Content-Type: application/x-ndjson}
  steps:
    - request: POST /_bulk
      body: |
        {"create":{"_index":"fluent-bit","_type":"_doc"}}
        {"@timestamp":"2026-10-01T08:00:00.123Z","log":"paid"}
      answer: '^\{"took":\d+,"errors":false,"items":\['
  table: fluent-bit
  rows:
    - 2026-10-01T08:00:00.123000Z | unknown | otel | paid

# With include_timestamp, since Fluentd sends no time otherwise.
- shipper: Fluentd
  headers:
    Accept: application/vnd.elasticsearch+json; compatible-with=8
    Content-Type: application/vnd.elasticsearch+x-ndjson; compatible-with=8
  steps:
    - {request: GET /, answer: '"number":"8\.'}
    - request: POST /_bulk
      body: |
        {"index":{"_index":"fluentd"}}
        {"message":"paid","@timestamp":"2026-10-01T10:00:00.123456789+02:00"}
      answer: '"errors":false'
  table: fluentd
  rows:
    - 2026-10-01T08:00:00.123456Z | unknown | otel | paid

- shipper: the Collector's elasticsearch exporter
  headers: {Accept: application/json, Content-Type: application/json, Content-Encoding: gzip}
  steps:
    - request: POST /_bulk?filter_path=items.*._index,items.*.status,items.*.error.type,items.*.error.reason&require_data_stream=true
      body: |
        {"create":{"_index":"logs-generic.otel-default"}}
        {"@timestamp":"1790841600123.456789","observed_timestamp":"1790841600200.0","severity_text":"INFO","data_stream":{"type":"logs","dataset":"generic.otel","namespace":"default"},"attributes":{"log.file.name":"app.log"},"resource":{"attributes":{"host.name":"web-1","service.name":"cart"}},"scope":{},"body":{"text":"paid"}}
      answer: '\{"create":\{"_index":"logs-generic-otel-default","status":201}}'
  table: logs-generic-otel-default
  rows:
    - 2026-10-01T08:00:00.123456Z | web-1 | cart | paid

- shipper: the Collector's otlphttp exporter
  headers: {Content-Type: application/x-protobuf, Content-Encoding: gzip}
  steps:
    - request: POST /v1/logs
      body: |
        {"resourceLogs": [{
          "resource": {"attributes": [
            {"key": "host.name", "value": {"stringValue": "web-1"}},
            {"key": "service.name", "value": {"stringValue": "cart"}}]},
          "scopeLogs": [{"logRecords": [
            {"observedTimeUnixNano": "1790841600123456789", "body": {"stringValue": "paid"}}]}]}]}
      answer: '^$'
  table: events
  rows:
    - 2026-10-01T08:00:00.123456Z | web-1 | cart | paid
