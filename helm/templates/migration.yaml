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
    # Argo CD would take pre-upgrade for PreSync, and wait at its first sync for those two for ever.
    argocd.argoproj.io/hook: Sync
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 86400
  template: {{- include "siglake.pod" (dict "root" . "component" "migration") | nindent 4 }}
{{- end }}
