"""How a pod stands, and the events by which `pods/` learns that one is wanted."""

from datetime import datetime
from typing import Literal

from crewroom.kernel.events import EventType
from crewroom.kernel.shapes import Output

PodState = Literal["stopped", "starting", "running", "stopping", "failed"]
PodProblem = Literal[
    "pod_unschedulable",
    "pod_image",
    "pod_quota",
    "pod_refused",
    "pod_crashed",
    "pod_out_of_memory",
    "pod_no_link",
    "pod_api_away",
    "pod_off",
]

POD_PROBLEMS: dict[PodProblem, str] = {
    "pod_unschedulable": "The cluster has no place for its pod. It starts when there is room.",
    "pod_image": "Its pod's image cannot be pulled. The operator should check the image's name and access.",
    "pod_quota": "The cluster's quota has no room for its pod. It starts when there is room.",
    "pod_refused": "Kubernetes refused its pod. The operator should check the pod settings and permissions.",
    "pod_crashed": "Its pod stopped unexpectedly, and is started again after a pause.",
    "pod_out_of_memory": "Its pod ran out of memory, and is started again. The operator can give it more.",
    "pod_no_link": "Its pod did not connect in time. The operator should check its volume and network.",
    "pod_api_away": "Kubernetes is not answering. Its pod starts when it is back.",
    "pod_off": "The operator has turned pods off. Move it to another computer, and it will answer.",
}


class Pod(Output):
    agent: str
    state: PodState
    problem: PodProblem | None
    """Why it cannot start or, if it is stopped, why it last could not."""
    detail: str | None
    """What Kubernetes said. Only its owner and admins see it."""
    retry_at: datetime | None
    stop_asked: bool
    """It stops as soon as it has no work."""
    deleting: bool
    variables: list[str]
    """The names of the environment variables that its owner has set."""


class WhichPod(Output):
    computer: str


class NewPod(WhichPod):
    agent: str


POD_ADDED = EventType("pod.added", NewPod, local=True)
POD_NEEDED = EventType("pod.needed", WhichPod, local=True)
