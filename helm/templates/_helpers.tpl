{{/* Short enough for the longest suffix, in a CronJob's 52 characters. */}}
{{- define "siglake.name" -}}
{{- $name := contains "siglake" .Release.Name | ternary .Release.Name (printf "%s-siglake" .Release.Name) -}}
{{- if gt (len $name) 42 -}}
{{- printf "%s-%s" (trunc 33 $name) (sha256sum $name | trunc 8) -}}
{{- else -}}
{{- $name -}}
{{- end -}}
{{- end -}}

{{/* Prometheus's label "job", which keeps the rules of two releases apart. */}}
{{- define "siglake.job" -}}
{{ .Release.Namespace }}/{{ include "siglake.name" . }}
{{- end -}}

{{- define "siglake.selector" -}}
app.kubernetes.io/name: siglake
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "siglake.labels" -}}
{{ include "siglake.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* Each component's command, and its ports by the word that their flags use. */}}
{{- define "siglake.components" -}}
ingester: {command: ingest-server, ports: {ingest: 8088, grpc: 4317, otlp: 4318, metrics: 9100}}
compactor: {command: compactor, ports: {metrics: 9101}}
query: {command: query-server, ports: {query: 8089, metrics: 9105}}
migration: {command: migrate-schema, ports: {}}
retention: {command: retention-sweep, ports: {}}
{{- end -}}

{{/* A quantity as Siglake reads it. To Kubernetes a G is 1000 M, and to Siglake it is 1024. */}}
{{- define "siglake.size" -}}
{{- if hasSuffix "i" . -}}
{{ . }}
{{- else -}}
{{ mulf (regexFind "[0-9.]+" .) (get (dict "M" 1e6 "G" 1e9 "T" 1e12) (regexFind "[MGT]" .)) | int64 }}
{{- end -}}
{{- end -}}
