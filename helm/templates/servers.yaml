{{- range $role := list "ingester" "compactor" "query" }}
{{- $own := get $.Values $role }}
{{- $name := printf "%s-%s" (include "siglake.name" $) $role }}
{{- $component := printf "\napp.kubernetes.io/component: %s" $role }}
{{- $labels := print (include "siglake.labels" $) $component }}
{{- $selector := print (include "siglake.selector" $) $component }}
{{- $ports := (get (include "siglake.components" $ | fromYaml) $role).ports }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ $own.replicas }}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template: {{- include "siglake.pod" (dict "root" $ "component" $role) | nindent 4 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- $selector | nindent 6 }}
---
# Apart from the other ports, so that no load balancer publishes the metrics.
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-metrics
  labels: {{- $labels | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- $selector | nindent 4 }}
  ports:
    - {name: metrics, port: {{ $ports.metrics }}, targetPort: metrics}
{{- with $own.service }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
  annotations: {{- toYaml .annotations | nindent 4 }}
spec:
  type: {{ .type }}
  selector: {{- $selector | nindent 4 }}
  ports:
    {{- range $port, $number := omit $ports "metrics" }}
    - {name: {{ $port }}, port: {{ $number }}, targetPort: {{ $port }}}
    {{- end }}
{{- end }}
{{- end }}
