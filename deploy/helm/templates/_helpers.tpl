{{- define "crewroom.labels" -}}
app.kubernetes.io/name: crewroom
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "crewroom.computers" -}}
{{ .Values.computers.namespace | default (printf "%s-computers" .Release.Name) }}
{{- end }}

{{- define "crewroom.secret" -}}
{{ .Values.existingSecret | default .Release.Name }}
{{- end }}

{{/* Helm reads every number as a float, and would print a large one with an exponent. */}}
{{- define "crewroom.text" -}}
{{ ternary . (toJson .) (kindIs "string" .) | quote }}
{{- end }}
