{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "siglake.name" . }}
  labels: {{- merge (include "siglake.labels" . | fromYaml) .Values.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "siglake.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
      path: /metrics
      interval: {{ .Values.serviceMonitor.interval }}
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ include "siglake.job" . | quote }}}
{{- end }}
{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "siglake.name" . }}
  labels: {{- merge (include "siglake.labels" . | fromYaml) .Values.prometheusRule.labels | toYaml | nindent 4 }}
spec:
  {{- .Files.Get "files/alerts.yml" | replace "job=\"siglake\"" (printf "job=%q" (include "siglake.job" .)) | nindent 2 }}
{{- end }}
{{- if .Values.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "siglake.name" . }}-dashboard
  labels: {{- merge (include "siglake.labels" . | fromYaml) .Values.dashboard.labels | toYaml | nindent 4 }}
data:
  siglake.json: | {{- .Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
