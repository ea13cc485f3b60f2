{{- $alone := and (not .Values.files.s3.bucket) (eq .Values.files.volume.accessMode "ReadWriteOnce") }}
{{- if and $alone (gt (int .Values.replicas) 1) }}
{{- fail "Several nodes cannot share a ReadWriteOnce volume. Set files.s3.bucket, or replicas to 1." }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "crewroom.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.serviceAccountAnnotations }}
automountServiceAccountToken: {{ .Values.computers.enabled }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "crewroom.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxSurge: {{ ternary 0 1 $alone }}, maxUnavailable: {{ ternary 1 0 $alone }}}
  selector:
    matchLabels: {{- include "crewroom.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "crewroom.labels" . | nindent 8 }}
      annotations:
        checksum/settings: {{ list (include (print .Template.BasePath "/settings.yaml") .) .Values.databaseUrl .Values.secretEnv | toJson | sha256sum }}
        {{- with .Values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      serviceAccountName: {{ .Release.Name }}
      # A Service named crewroom would otherwise set CREWROOM_PORT.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      {{- with .Values.imagePullSecret }}
      imagePullSecrets: [{name: {{ quote . }}}]
      {{- end }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "crewroom.labels" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          image: {{ quote .Values.image }}
          args: [crewroom, server]
          ports: [{name: http, containerPort: 7420}]
          envFrom:
            - configMapRef: {name: {{ .Release.Name }}}
            - secretRef: {name: {{ include "crewroom.secret" . }}}
          resources: {{ toJson .Values.resources }}
          # A migration may take a while.
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 900}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /livez, port: http}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
          lifecycle:
            # Time for the ingress to stop sending it requests.
            preStop: {sleep: {seconds: 5}}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: home, mountPath: /home/crewroom}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
        - name: home
          {{- if .Values.files.s3.bucket }}
          emptyDir: {}
          {{- else }}
          persistentVolumeClaim: {claimName: {{ .Values.files.volume.existingClaim | default .Release.Name }}}
          {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "crewroom.labels" . | nindent 4 }}
spec:
  selector: {{- include "crewroom.labels" . | nindent 4 }}
  ports: [{name: http, port: 7420, targetPort: http}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "crewroom.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "crewroom.labels" . | nindent 6 }}
