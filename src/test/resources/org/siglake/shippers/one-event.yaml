# One event as each sender writes it. Where a sender has no key of its own for the host, the service
# or the trace, it has the one that its users commonly add. Docker's files have no place for a trace.

pino: >-
  {"level":50,"time":1790841600250,"pid":7,"hostname":"web-1","name":"cart","order":7,
  "trace_id":"4bf92f35","msg":"card declined"}
bunyan: >-
  {"name":"cart","hostname":"web-1","pid":7,"level":50,"order":7,"traceId":"4bf92f35",
  "msg":"card declined","time":"2026-10-01T08:00:00.250Z","v":0}
winston: >-
  {"@timestamp":"2026-10-01T08:00:00.250Z","message":"card declined","severity":"error",
  "fields":{"service":"cart","hostname":"web-1","order":7,"trace_id":"4bf92f35"}}
syslog-ng: >-
  {"PROGRAM":"cart","PRIORITY":"err","PID":"7","MESSAGE":"card declined",
  "ISODATE":"2026-10-01T10:00:00.250+02:00","HOST":"web-1","FACILITY":"user",
  "@timestamp":"2026-10-01T10:00:00.250+02:00","TRACE_ID":"4bf92f35"}
journald: >-
  {"__REALTIME_TIMESTAMP":"1790841600250000","__MONOTONIC_TIMESTAMP":"8123550","PRIORITY":"3",
  "_HOSTNAME":"web-1","_COMM":"node","_SYSTEMD_UNIT":"shop.service","SYSLOG_IDENTIFIER":"cart",
  "TRACE_ID":"4bf92f35","MESSAGE":"card declined"}
journald-bytes: >-
  {"__REALTIME_TIMESTAMP":"1790841600250000","PRIORITY":"3","_HOSTNAME":"web-1",
  "SYSLOG_IDENTIFIER":"cart","TRACE_ID":"4bf92f35",
  "MESSAGE":[99,97,114,100,32,100,101,99,108,105,110,101,100,13]}
fluent-bit: >-
  {"@timestamp":"2026-10-01T08:00:00.250Z","time":"2026-10-01T08:00:00.250Z","stream":"stdout",
  "_p":"F","log":"{\"level\":50,\"msg\":\"card declined\"}","level":50,"pid":1,
  "hostname":"cart-6d9f-x2","msg":"card declined","trace_id":"4bf92f35",
  "kubernetes":{"pod_name":"cart-6d9f-x2","namespace_name":"shop","host":"web-1",
  "labels":{"app":"shop"},"container_name":"cart"}}
ecs: >-
  {"log.level":"error","@timestamp":"2026-10-01T08:00:00.250Z","process.pid":7,
  "host.hostname":"web-1","ecs.version":"8.10.0","service.name":"cart","event.dataset":"cart",
  "trace.id":"4bf92f35","message":"card declined"}
ecs-nested: >-
  {"@timestamp":"2026-10-01T08:00:00.250Z","log":{"level":"ERROR"},"message":"card declined",
  "host":{"name":"web-1"},"service":{"name":"cart"},"source":{"ip":"10.0.0.7"},
  "event":{"kind":"event"},"trace":{"id":"4bf92f35"}}
zap: >-
  {"level":"error","ts":1790841600.25,"logger":"cart","caller":"pay/card.go:41",
  "msg":"card declined","hostname":"web-1","time":0.25,"traceID":"4bf92f35"}
slog: >-
  {"time":"2026-10-01T10:00:00.25+02:00","level":"ERROR",
  "source":{"function":"main.pay","file":"card.go","line":41},"msg":"card declined",
  "service":"cart","host":"web-1","trace_id":"4bf92f35"}
logrus: >-
  {"app":"cart","hostname":"web-1","level":"error","msg":"card declined","name":"Ada",
  "time":"2026-10-01T08:00:00.25Z","traceId":"4bf92f35"}
structlog: >-
  {"service":"cart","hostname":"web-1","trace_id":"4bf92f35","event":"card declined",
  "logger":"shop.pay","level":"error","timestamp":"2026-10-01T08:00:00.250000Z"}
serilog: >-
  {"Timestamp":"2026-10-01T10:00:00.2500000+02:00","Level":"Error",
  "MessageTemplate":"card {Outcome}","TraceId":"4bf92f35",
  "Properties":{"Outcome":"declined","MachineName":"web-1","Application":"cart"}}
serilog-compact: >-
  {"@t":"2026-10-01T08:00:00.2500000Z","@mt":"card {Outcome}","@l":"Error","@tr":"4bf92f35",
  "Outcome":"declined","MachineName":"web-1","Application":"cart"}
serilog-rendered: >-
  {"@t":"2026-10-01T08:00:00.2500000Z","@m":"card declined","@i":"a1b2c3d4","@l":"Error",
  "@tr":"4bf92f35","MachineName":"web-1","Application":"cart"}
docker: >-
  {"log":"ERROR card declined\n","stream":"stderr",
  "attrs":{"tag":"cart","host":"web-1"},"time":"2026-10-01T08:00:00.25Z"}
docker-fluentd: >-
  {"@timestamp":"2026-10-01T08:00:00.250Z","container_id":"9f2c","container_name":"/cart",
  "source":"stderr","log":"level=error msg=\"card declined\"","hostname":"web-1",
  "trace_id":"4bf92f35"}
