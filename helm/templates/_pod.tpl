{{/* The pod template of a server or a job. Takes a dict of root and component. */}}
{{- define "siglake.pod" -}}
{{- $values := .root.Values -}}
{{- $own := get $values .component -}}
{{- $ports := (get (include "siglake.components" . | fromYaml) .component).ports -}}
{{- $hasCallers := hasKey $own "service" -}}
{{- $tokens := and $hasCallers $values.auth.tokensSecret.name -}}
{{- $tls := and $hasCallers $values.tls.secretName -}}
metadata:
  labels:
    {{- include "siglake.labels" .root | nindent 4 }}
    app.kubernetes.io/component: {{ .component }}
  {{- with $values.podAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  # The Service siglake-query would otherwise set SIGLAKE_QUERY_PORT, to a URL.
  enableServiceLinks: false
  serviceAccountName: {{ include "siglake.name" .root }}
  automountServiceAccountToken: false
  securityContext: {{- toYaml $values.podSecurityContext | nindent 4 }}
  terminationGracePeriodSeconds: 90
  {{- with $values.image.pullSecrets }}
  imagePullSecrets: {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- range $key := list "nodeSelector" "tolerations" "affinity" }}
  {{- with get $values $key }}
  {{ $key }}: {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- end }}
  {{- if $ports }}
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: kubernetes.io/hostname
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels:
          {{- include "siglake.selector" .root | nindent 10 }}
          app.kubernetes.io/component: {{ .component }}
  {{- else }}
  restartPolicy: Never
  {{- end }}
  containers:
    - name: siglake
      image: "{{ $values.image.repository }}:{{ $values.image.tag | default .root.Chart.AppVersion }}"
      imagePullPolicy: {{ $values.image.pullPolicy }}
      args: {{- include "siglake.arguments" . | nindent 8 }}
      env:
        {{- with $values.catalog.passwordSecret.name }}
        - name: SIGLAKE_CATALOG_PASSWORD
          valueFrom:
            secretKeyRef: {name: {{ quote . }}, key: {{ quote $values.catalog.passwordSecret.key }}}
        {{- end }}
        {{- with $secret := $values.warehouse.credentialsSecret }}
        {{- range list "AWS_ACCESS_KEY_ID" "AWS_SECRET_ACCESS_KEY" }}
        - name: {{ . }}
          valueFrom:
            secretKeyRef: {name: {{ quote $secret }}, key: {{ . }}}
        {{- end }}
        {{- end }}
        {{- with $values.extraEnv }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      resources: {{- toYaml $own.resources | nindent 8 }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities:
          drop: [ALL]
      {{- if $ports }}
      ports:
        {{- range $name, $number := $ports }}
        - {name: {{ $name }}, containerPort: {{ $number }}}
        {{- end }}
      # On the metrics port, which every role has and which never speaks TLS.
      startupProbe:
        httpGet: {path: /healthz, port: metrics}
        periodSeconds: 2
        failureThreshold: 150
      livenessProbe:
        httpGet: {path: /healthz, port: metrics}
        timeoutSeconds: 5
        failureThreshold: 6
      readinessProbe:
        httpGet: {path: /readyz, port: metrics}
        periodSeconds: 5
        timeoutSeconds: 5
      {{- end }}
      {{- if $hasCallers }}
      lifecycle:
        preStop:
          # Callers keep coming until every node has heard that the pod is leaving.
          exec:
            command: [sleep, "5"]
      {{- end }}
      volumeMounts:
        - {name: wal, mountPath: /wal}
        - {name: scratch, mountPath: /data, subPath: data}
        - {name: scratch, mountPath: /tmp, subPath: tmp}
        {{- if $tokens }}
        - {name: tokens, mountPath: /etc/siglake/tokens, readOnly: true}
        {{- end }}
        {{- if $tls }}
        - {name: tls, mountPath: /etc/siglake/tls, readOnly: true}
        {{- end }}
  volumes:
    - name: wal
      persistentVolumeClaim:
        claimName: {{ $values.wal.existingClaim | default (printf "%s-wal" (include "siglake.name" .root)) | quote }}
    - name: scratch
      emptyDir:
        sizeLimit: {{ $values.scratch.sizeLimit }}
    {{- if $tokens }}
    - name: tokens
      secret:
        secretName: {{ quote $tokens }}
        items:
          - {key: {{ quote $values.auth.tokensSecret.key }}, path: tokens.json}
    {{- end }}
    {{- if $tls }}
    - name: tls
      secret:
        secretName: {{ quote $tls }}
    {{- end }}
{{- end -}}
