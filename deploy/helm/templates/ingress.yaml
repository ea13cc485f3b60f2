{{- if .Values.ingress.enabled }}
{{- $url := urlParse .Values.publicUrl }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "crewroom.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if eq $url.scheme "https" }}
  tls:
    - hosts: [{{ quote $url.hostname }}]
      secretName: {{ .Values.ingress.tlsSecret | default (printf "%s-tls" .Release.Name) }}
  {{- end }}
  rules:
    - host: {{ quote $url.hostname }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ .Release.Name }}, port: {name: http}}
{{- end }}
