{{- if .Values.computers.enabled }}
{{- $namespace := include "crewroom.computers" . }}
{{- if eq $namespace .Release.Namespace }}
{{- fail "computers.namespace must not be the release's own: the server may create pods and delete Secrets there." }}
{{- end }}
apiVersion: v1
kind: Namespace
metadata:
  name: {{ $namespace }}
  labels:
    {{- include "crewroom.labels" . | nindent 4 }}
    pod-security.kubernetes.io/enforce: restricted
  annotations:
    # It holds the agents' volumes.
    helm.sh/resource-policy: keep
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ .Release.Name }}
  namespace: {{ $namespace }}
  labels: {{- include "crewroom.labels" . | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get, create, delete]}
  - {apiGroups: [""], resources: [secrets, persistentvolumeclaims], verbs: [create, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ .Release.Name }}
  namespace: {{ $namespace }}
  labels: {{- include "crewroom.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ .Release.Name }}}
subjects: [{kind: ServiceAccount, name: {{ .Release.Name }}, namespace: {{ .Release.Namespace }}}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ .Release.Name }}
  namespace: {{ $namespace }}
  labels: {{- include "crewroom.labels" . | nindent 4 }}
  annotations:
    # Pods may outlive the release.
    helm.sh/resource-policy: keep
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: {{ quote .Values.computers.dns.namespace }}}
          podSelector:
            matchLabels: {{ toJson .Values.computers.dns.podLabels }}
      ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: {{ quote .Release.Namespace }}}
          podSelector:
            matchLabels: {{- include "crewroom.labels" . | nindent 14 }}
      ports: [{port: 7420, protocol: TCP}]
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
              - 0.0.0.0/8
              - 10.0.0.0/8
              - 100.64.0.0/10
              - 127.0.0.0/8
              # Azure's host agent.
              - 168.63.129.16/32
              - 169.254.0.0/16
              - 172.16.0.0/12
              - 192.0.0.0/24
              - 192.168.0.0/16
              - 198.18.0.0/15
              - 224.0.0.0/3
              {{- range .Values.computers.blockedIpv4 }}
              - {{ quote . }}
              {{- end }}
    {{- with .Values.computers.extraEgress }}{{ toYaml . | nindent 4 }}{{ end }}
{{- with .Values.computers.quota }}
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: {{ $.Release.Name }}
  namespace: {{ $namespace }}
  labels: {{- include "crewroom.labels" $ | nindent 4 }}
spec:
  hard: {{ toJson . }}
{{- end }}
{{- end }}
