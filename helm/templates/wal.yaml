{{- if not .Values.wal.existingClaim }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "siglake.name" . }}-wal
  labels: {{- include "siglake.labels" . | nindent 4 }}
  annotations:
    # It may hold the only copy of acknowledged rows.
    helm.sh/resource-policy: keep
spec:
  accessModes: [{{ .Values.wal.accessMode }}]
  {{- with .Values.wal.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.wal.size }}
{{- end }}
