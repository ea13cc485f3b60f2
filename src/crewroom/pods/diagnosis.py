"""Reads from a pod's status why its daemon is not connected."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from crewroom.agents.pod_shapes import PodProblem
from crewroom.pods.cluster import Json

# A new pod is unschedulable for a moment while its volume is made.
_SCHEDULING = timedelta(seconds=20)
_WAITS: dict[str, PodProblem] = {
    "ErrImagePull": "pod_image",
    "ImagePullBackOff": "pod_image",
    "ErrImageNeverPull": "pod_image",
    "InvalidImageName": "pod_image",
    "CreateContainerConfigError": "pod_refused",
    "CreateContainerError": "pod_refused",
}


@dataclass(frozen=True)
class Finding:
    problem: PodProblem
    detail: str | None
    ended: bool = False


def _words(status: Json) -> str:
    return ": ".join(filter(None, (status.get("reason"), status.get("message"))))


def diagnose(pod: Json) -> Finding | None:
    """None while it is on its way."""
    status = pod.get("status", {})
    states = [container.get("state", {}) for container in status.get("containerStatuses", [])]
    for state in states:
        if ended := state.get("terminated"):
            said = _words(status) or f"Exit code {ended.get('exitCode')}. {_words(ended)}"
            starved = ended.get("reason") == "OOMKilled"
            return Finding("pod_out_of_memory" if starved else "pod_crashed", said, ended=True)
    if status.get("phase") in ("Failed", "Succeeded"):
        return Finding("pod_crashed", _words(status), ended=True)
    for state in states:
        if problem := _WAITS.get(state.get("waiting", {}).get("reason")):
            return Finding(problem, _words(state["waiting"]))
    for condition in status.get("conditions", []):
        if (condition["type"], condition["status"]) == ("PodScheduled", "False"):
            since = condition.get("lastTransitionTime") or pod["metadata"]["creationTimestamp"]
            if datetime.now(UTC) - datetime.fromisoformat(since) > _SCHEDULING:
                return Finding("pod_unschedulable", _words(condition))
    return None
