{{- if .Values.retention.enabled }}
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ include "siglake.name" . }}-retention
  labels: {{- include "siglake.labels" . | nindent 4 }}
spec:
  schedule: {{ quote .Values.retention.schedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      template: {{- include "siglake.pod" (dict "root" . "component" "retention") | nindent 8 }}
{{- end }}
