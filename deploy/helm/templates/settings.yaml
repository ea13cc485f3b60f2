{{- $env := dict "CREWROOM_PUBLIC_URL" .Values.publicUrl "CREWROOM_TRUSTED_PROXIES" (join "," .Values.trustedProxies) }}
{{- with .Values.files.s3 }}
{{- $env = merge $env (dict "CREWROOM_S3_BUCKET" .bucket "CREWROOM_S3_REGION" .region "CREWROOM_S3_ENDPOINT" .endpoint) }}
{{- end }}
{{- if .Values.computers.enabled }}
{{- with .Values.computers }}
{{- $env = merge $env (dict
  "CREWROOM_POD_NAMESPACE" (include "crewroom.computers" $)
  "CREWROOM_POD_IMAGE" (.image | default $.Values.image)
  "CREWROOM_POD_SERVER_URL" (printf "http://%s.%s.svc:7420" $.Release.Name $.Release.Namespace)
  "CREWROOM_POD_LIMIT" .perWorkspace
  "CREWROOM_POD_IDLE_SECONDS" .idleSeconds
  "CREWROOM_POD_CPUS" .cpus
  "CREWROOM_POD_MEMORY_MB" .memoryMb
  "CREWROOM_POD_STORAGE_GB" .storageGb
  "CREWROOM_POD_STORAGE_CLASS" .storageClass
  "CREWROOM_POD_RUNTIME_CLASS" .runtimeClass
  "CREWROOM_POD_PULL_SECRET" $.Values.imagePullSecret
) }}
{{- end }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "crewroom.labels" . | nindent 4 }}
data:
  {{- range $name, $value := mergeOverwrite $env .Values.env }}
  {{- if ne (toString $value) "" }}
  {{ $name }}: {{ include "crewroom.text" $value }}
  {{- end }}
  {{- end }}
