{{- if .Values.migration.enabled }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "siglake.name" . }}-migration
  labels: {{- include "siglake.labels" . | nindent 4 }}
  annotations:
    # Not before an install: the service account and the volume do not exist then.
    helm.sh/hook: post-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 86400
  template: {{- include "siglake.pod" (dict "root" . "component" "migration") | nindent 4 }}
{{- end }}
