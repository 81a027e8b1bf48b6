{{/*
The flags of a component, as a YAML list. Takes a dict of root and component.
They are arguments and not variables, because a process refuses a flag that it does not know.
*/}}
{{- define "siglake.arguments" -}}
{{- $values := .root.Values -}}
{{- $own := get $values .component -}}
{{- $component := get (include "siglake.components" . | fromYaml) .component -}}
{{- $flags := dict
  "host" "0.0.0.0"
  "data-dir" "/data"
  "wal" "/wal"
  "memory-limit" (include "siglake.size" $own.resources.limits.memory)
  "catalog-uri" $values.catalog.uri
  "warehouse" $values.warehouse.uri
  "s3-endpoint" $values.warehouse.endpoint
  "s3-region" $values.warehouse.region
  "index-at-flush" $values.compactor.indexAtFlush
  "inverted-index" $values.compactor.invertedIndex.enabled
  "index-rebuild" $values.compactor.indexRebuild -}}
{{- range $name, $number := $component.ports -}}
  {{- $_ := set $flags (printf "%s-port" $name) $number -}}
{{- end -}}

{{- if hasKey $own "oidc" -}}
  {{- $oidc := merge (deepCopy $own.oidc) $values.ingester.oidc -}}
  {{- if and (or $oidc.issuer $oidc.audience $oidc.tenantClaim) (not (and $oidc.issuer $oidc.audience)) -}}
    {{- fail (printf "JWTs need both %[1]s.oidc.issuer and %[1]s.oidc.audience." .component) -}}
  {{- end -}}
  {{- if and (eq .component "ingester") $oidc.issuer (hasKey $values.query.settings "oidc-group") (not (hasKey (merge (dict) $own.settings $values.settings) "oidc-group")) -}}
    {{- fail "The ingesters would give every JWT all scopes. Move oidc-group from query.settings to settings." -}}
  {{- end -}}
  {{- $_ := set $flags "oidc-issuer" $oidc.issuer -}}
  {{- $_ := set $flags "oidc-audience" $oidc.audience -}}
  {{- $_ := set $flags "oidc-tenant-claim" $oidc.tenantClaim -}}
  {{- $_ := set $flags "require-scopes" $values.auth.requireScopes -}}
  {{- $_ := set $flags "auth-tokens-file" (empty $values.auth.tokensSecret.name | ternary "" "/etc/siglake/tokens/tokens.json") -}}
  {{- $_ := set $flags "tls-cert" (empty $values.tls.secretName | ternary "" "/etc/siglake/tls/tls.crt") -}}
  {{- $_ := set $flags "tls-key" (empty $values.tls.secretName | ternary "" "/etc/siglake/tls/tls.key") -}}
{{- end -}}
{{- if eq .component "ingester" -}}
  {{- $_ := set $flags "trust-scope-header" $own.trustScopeHeader -}}
{{- end -}}
{{- if eq .component "query" -}}
  {{- $_ := set $flags "trino-url" $own.trino.url -}}
  {{- $_ := set $flags "query-wal-buffer" $own.walBuffer.enabled -}}
{{- end -}}

{{- $chosen := keys $flags -}}
{{- /* With other settings than theirs, the sweep could delete rows that the compactors keep. */ -}}
{{- $role := eq .component "retention" | ternary $values.compactor $own -}}
{{- range $settings := list $values.settings ($role.settings | default dict) -}}
  {{- range $name, $value := $settings -}}
    {{- if has $name $chosen -}}
      {{- fail (printf "The chart sets --%s from its own values. Take it out of settings." $name) -}}
    {{- end -}}
    {{- if has $name (list "auth-tokens" "catalog-password" "trino-password") -}}
      {{- fail (printf "--%s would show in the pod. Use auth.tokensSecret, catalog.passwordSecret or extraEnv." $name) -}}
    {{- end -}}
    {{- $_ := set $flags $name $value -}}
  {{- end -}}
{{- end -}}
{{- if hasKey $own "oidc" -}}
  {{- $service := printf "%s-%s.%s" (include "siglake.name" .root) .component .root.Release.Namespace -}}
  {{- $_ := set $flags "allowed-hosts" (list $service $own.ingress.host (get $flags "allowed-hosts") | compact | join ",") -}}
{{- end -}}

- {{ $component.command }}
{{- range $name, $value := $flags }}
{{- /* Printed as it is, a large number would get an exponent. */}}
{{- $text := kindIs "string" $value | ternary $value (toJson $value) }}
{{- if $text }}
{{- /* Kubernetes expands what follows a single "$". */}}
- {{ printf "--%s=%s" $name $text | replace "$" "$$" | quote }}
{{- end }}
{{- end }}
{{- end -}}
