{{- if .Values.existingSecret }}
{{- if or .Values.databaseUrl .Values.secretEnv }}
{{- fail "With existingSecret, put the database's address and the other secrets there, and leave databaseUrl and secretEnv empty." }}
{{- end }}
{{- else }}
{{- $before := dig "data" "CREWROOM_SECRET_KEY" "" (lookup "v1" "Secret" .Release.Namespace .Release.Name) | b64dec }}
{{- $ours := dict
  "CREWROOM_SECRET_KEY" ($before | default (randAlphaNum 48))
  "CREWROOM_DATABASE_URL" (required "Set databaseUrl, or existingSecret." .Values.databaseUrl)
}}
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "crewroom.labels" . | nindent 4 }}
  annotations:
    # Without the key, the database cannot be used.
    helm.sh/resource-policy: keep
data:
  {{- range $name, $value := mergeOverwrite $ours .Values.secretEnv }}
  {{ $name }}: {{ $value | b64enc | quote }}
  {{- end }}
{{- end }}
