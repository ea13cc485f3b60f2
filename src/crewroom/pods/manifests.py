"""What Kubernetes is asked for: a volume, a Secret and a pod, all with one name."""

from dataclasses import dataclass

from crewroom.kernel.settings import Settings
from crewroom.pods.cluster import Json
from crewroom.wire.pods import CREDENTIAL_VARIABLE

RUN = "crewroom/run"
_HOME = "/home/crewroom"
_USER = 1000


def name_of(computer: str) -> str:
    return computer.replace("_", "-")


@dataclass(frozen=True)
class Manifests:
    settings: Settings
    workspace: str
    computer: str
    agent: str

    def _metadata(self, annotations: dict[str, str] | None = None) -> Json:
        return {
            "name": name_of(self.computer),
            "labels": {"app.kubernetes.io/name": "crewroom-computer", "crewroom/workspace": self.workspace},
            # A handle may be in any script, which a label may not.
            "annotations": {"crewroom/agent": self.agent, **(annotations or {})},
        }

    def volume(self) -> Json:
        return {
            "metadata": self._metadata(),
            "spec": {
                "accessModes": ["ReadWriteOnce"],
                "storageClassName": self.settings.pod_storage_class,
                "resources": {"requests": {"storage": f"{self.settings.pod_storage_gb}Gi"}},
            },
        }

    def secret(self, credential: str, variables: dict[str, str]) -> Json:
        data = variables | {CREDENTIAL_VARIABLE: credential}
        return {"metadata": self._metadata(), "immutable": True, "stringData": data}

    def pod(self, run: int) -> Json:
        settings = self.settings
        return {
            "metadata": self._metadata(
                {RUN: str(run), "cluster-autoscaler.kubernetes.io/safe-to-evict": "false"}
            ),
            "spec": {
                # The server starts it again, and so can say why it ended.
                "restartPolicy": "Never",
                "automountServiceAccountToken": False,
                "enableServiceLinks": False,
                "runtimeClassName": settings.pod_runtime_class,
                "imagePullSecrets": [{"name": settings.pod_pull_secret}] if settings.pod_pull_secret else [],
                "securityContext": {
                    "runAsNonRoot": True,
                    "runAsUser": _USER,
                    "runAsGroup": _USER,
                    "fsGroup": _USER,
                    "fsGroupChangePolicy": "OnRootMismatch",
                    "seccompProfile": {"type": "RuntimeDefault"},
                },
                "containers": [self._container()],
                "volumes": [
                    {"name": "home", "persistentVolumeClaim": {"claimName": name_of(self.computer)}},
                    {"name": "tmp", "emptyDir": {}},
                ],
            },
        }

    def _container(self) -> Json:
        settings = self.settings
        millicores, megabytes = round(settings.pod_cpus * 1_000), settings.pod_memory_mb
        return {
            "name": "computer",
            "image": settings.pod_image,
            # Not `command`, which would replace the image's init process.
            "args": [
                *("python", "-P", "-m", "crewroom.computer", "--pod"),
                *("--server", str(settings.pod_server_url or settings.url)),
                *("--home", f"{_HOME}/.crewroom/computer", "--hide", f"{_HOME}/.crewroom"),
            ],
            "env": [{"name": "HOME", "value": _HOME}],
            "envFrom": [{"secretRef": {"name": name_of(self.computer)}}],
            "resources": {
                "limits": {"cpu": f"{millicores}m", "memory": f"{megabytes}Mi", "ephemeral-storage": "4Gi"},
                # An agent mostly waits for its model.
                "requests": {
                    "cpu": f"{millicores // 10}m",
                    "memory": f"{megabytes // 2}Mi",
                    "ephemeral-storage": "256Mi",
                },
            },
            "securityContext": {
                "allowPrivilegeEscalation": False,
                "readOnlyRootFilesystem": True,
                "capabilities": {"drop": ["ALL"]},
            },
            "terminationMessagePolicy": "FallbackToLogsOnError",
            "volumeMounts": [{"name": "home", "mountPath": _HOME}, {"name": "tmp", "mountPath": "/tmp"}],
        }
