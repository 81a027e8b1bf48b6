apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "siglake.name" . }}
  labels: {{- include "siglake.labels" . | nindent 4 }}
  annotations: {{- toYaml .Values.serviceAccount.annotations | nindent 4 }}
