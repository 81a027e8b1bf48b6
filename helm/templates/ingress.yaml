{{- range $role, $port := dict "ingester" "ingest" "query" "query" }}
{{- $ingress := (get $.Values $role).ingress }}
{{- if $ingress.host }}
{{- $name := printf "%s-%s" (include "siglake.name" $) $role }}
{{- if not (or $.Values.auth.tokensSecret.name $.Values.ingester.oidc.issuer (get $.Values $role).oidc.issuer $ingress.allowAnonymous) }}
{{- fail (printf "The Ingress would publish a server that asks for no token. Set auth.tokensSecret or oidc, or %s.ingress.allowAnonymous if a proxy guards it." $role) }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $name }}
  labels: {{- include "siglake.labels" $ | nindent 4 }}
  annotations: {{- toYaml $ingress.annotations | nindent 4 }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls:
    - {hosts: [{{ quote $ingress.host }}], secretName: {{ quote . }}}
  {{- end }}
  rules:
    - host: {{ quote $ingress.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ $name }}, port: {name: {{ $port }}}}
{{- end }}
{{- end }}
