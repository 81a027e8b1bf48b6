{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "siglake.name" . }}
  labels: {{- include "siglake.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "siglake.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  # The roles never call each other, so nothing else has to get in.
  ingress:
    {{- range $callers, $ports := dict "senders" (list "ingest" "grpc" "otlp") "readers" (list "query") "scrapers" (list "metrics") }}
    {{- /* A rule without peers would let everybody in. */}}
    {{- with get $policy $callers }}
    - from: {{- toYaml . | nindent 8 }}
      ports:
        {{- range $ports }}
        - port: {{ . }}
        {{- end }}
    {{- end }}
    {{- end }}
{{- end }}
