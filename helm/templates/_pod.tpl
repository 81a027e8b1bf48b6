{{/* The pod template of a server or a job. Takes a dict of root and component. */}}
{{- define "siglake.pod" -}}
{{- $values := .root.Values -}}
{{- $own := get $values .component -}}
{{- $ports := (get (include "siglake.components" . | fromYaml) .component).ports -}}
{{- $hasCallers := hasKey $own "service" -}}
{{- $tokens := and $hasCallers $values.auth.tokensSecret.name -}}
{{- $tls := and $hasCallers $values.tls.secretName -}}
{{- $authorities := $values.tls.authoritiesConfigMap -}}
{{- $image := printf "%s:%s" $values.image.repository ($values.image.tag | default .root.Chart.AppVersion) | quote -}}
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
  {{- if or $values.wal.setOwner $authorities }}
  initContainers:
    {{- if $values.wal.setOwner }}
    - name: wal-owner
      image: {{ $image }}
      imagePullPolicy: {{ $values.image.pullPolicy }}
      command: [chown, "{{ int $values.podSecurityContext.runAsUser }}:{{ int $values.podSecurityContext.runAsGroup }}", /wal]
      resources: {{- toYaml $own.resources | nindent 8 }}
      securityContext:
        runAsUser: 0
        runAsNonRoot: false
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL], add: [CHOWN]}
      volumeMounts:
        - {name: wal, mountPath: /wal}
    {{- end }}
    {{- if $authorities }}
    # Java trusts a key store, and keytool takes one certificate at a time.
    - name: trust-store
      image: {{ $image }}
      imagePullPolicy: {{ $values.image.pullPolicy }}
      command:
        - sh
        - -ec
        - |
          cd /trust
          cat "$JAVA_HOME/lib/security/cacerts" > cacerts
          awk '/BEGIN CERTIFICATE/ { n++ } n { print > ("siglake-" n ".pem") }' /etc/siglake/authorities/ca.crt
          for file in siglake-*.pem; do
            "$JAVA_HOME/bin/keytool" -importcert -noprompt -keystore cacerts -storepass changeit -alias "$file" -file "$file"
          done
      resources: {{- toYaml $own.resources | nindent 8 }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      volumeMounts:
        - {name: scratch, mountPath: /trust, subPath: trust}
        - {name: authorities, mountPath: /etc/siglake/authorities, readOnly: true}
    {{- end }}
  {{- end }}
  containers:
    - name: siglake
      image: {{ $image }}
      imagePullPolicy: {{ $values.image.pullPolicy }}
      args: {{- include "siglake.arguments" . | nindent 8 }}
      env:
        {{- with $values.catalog.passwordSecret.name }}
        - name: SIGLAKE_CATALOG_PASSWORD
          valueFrom:
            secretKeyRef: {name: {{ quote . }}, key: {{ quote $values.catalog.passwordSecret.key }}}
        {{- end }}
        {{- with $secret := and (ne .component "ingester") $values.warehouse.credentialsSecret }}
        {{- range list "AWS_ACCESS_KEY_ID" "AWS_SECRET_ACCESS_KEY" }}
        - name: {{ . }}
          valueFrom:
            secretKeyRef: {name: {{ quote $secret }}, key: {{ . }}}
        {{- end }}
        {{- end }}
        {{- if $authorities }}
        - name: JDK_JAVA_OPTIONS
          value: -Djavax.net.ssl.trustStore=/trust/cacerts -Djavax.net.ssl.trustStorePassword=changeit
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
        {{- if $authorities }}
        - {name: scratch, mountPath: /trust, subPath: trust, readOnly: true}
        - {name: authorities, mountPath: /etc/siglake/authorities, readOnly: true}
        {{- end }}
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
    {{- if $authorities }}
    - name: authorities
      configMap:
        name: {{ quote $authorities }}
    {{- end }}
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
