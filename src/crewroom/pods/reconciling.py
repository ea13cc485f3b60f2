"""The duty that brings Kubernetes in line with a pod's row. Each step may be cut off and run again."""

import logging
from contextlib import AbstractAsyncContextManager
from datetime import UTC, datetime, timedelta
from typing import Any

from crewroom.agents import computers, pod_computers
from crewroom.kernel import duties
from crewroom.kernel.duties import Duty
from crewroom.pods import cluster, inbox_items, store
from crewroom.pods.cluster import Cluster, ClusterTrouble
from crewroom.pods.diagnosis import Finding, diagnose
from crewroom.pods.manifests import RUN, Manifests, name_of
from crewroom.pods.store import Row
from crewroom.wire.text import shortened, storable

DUTY = "pod"
START_PATIENCE_SECONDS = 600

_BACK_OFF = (
    "failures = failures + 1, retry_at = now() + least(2 ^ least(failures + 1, 9), 300) * interval '1 s'"
)
_NO_PROBLEM = "problem = NULL, detail = NULL, retry_at = NULL"
# These stand until a daemon connects, or a crash loop would read as starting half of the time.
_ENDINGS = ("pod_crashed", "pod_out_of_memory", "pod_no_link")
_log = logging.getLogger(__name__)


def _after(seconds: float) -> datetime:
    return datetime.now(UTC) + timedelta(seconds=seconds)


@duties.handler(DUTY)
async def reconcile(duty: Duty) -> datetime | None:
    async with duty.change() as change:
        row = await store.look(change, duty.subject)
        if row and row.has_work:
            await store.note_use(change, row.computer)
    if row is None or row.state == "stopped":
        return None
    if row.retry_at and not (row.state == "starting" and row.linked):
        return row.retry_at
    step = _Step(duty, row)
    try:
        return _after(await step.take())
    except ClusterTrouble as trouble:
        await step.report(Finding(trouble.problem, trouble.detail), _BACK_OFF)
        return _after(0)


class _Step:
    def __init__(self, duty: Duty, row: Row) -> None:
        self._duty, self._row, self._name = duty, row, name_of(row.computer)
        self._settings = duty.node.settings

    async def take(self) -> float:
        """Returns the seconds until the next look."""
        row = self._row
        if row.state in ("stopping", "failed"):
            return await self._clear_away()
        if not row.wanted:
            await self._begin_to_stop()
        elif row.linked and (row.state == "starting" or row.problem):
            await self._update(f"state = 'running', used_at = now(), {_NO_PROBLEM}")
        elif row.linked:
            return min(self._settings.pod_idle_seconds / 2, 15)
        elif row.state == "running":
            await self._update(
                "state = 'starting', starting_since = now(),"
                " failures = CASE WHEN starting_since > now() - interval '1 hour' THEN failures ELSE 0 END"
            )
        else:
            await self._bring_up()
            return 1 if row.seconds_starting < 30 else 5
        return 0

    def _cluster(self) -> AbstractAsyncContextManager[Cluster]:
        return cluster.connected(self._settings)

    async def _update(self, assignments: str, *values: Any) -> None:
        async with self._duty.change() as change:
            await store.update(change, self._row.computer, assignments, *values)
            if self._row.problem:
                await inbox_items.tell_its_keepers(change, self._row.computer)

    async def _set_credential(self, credential: str | None) -> None:
        """In a transaction of its own, since verbs lock a computer's row and its pod's in either order."""
        async with self._duty.change() as change:
            await pod_computers.set_credential(change, self._row.computer, credential)

    async def report(self, finding: Finding, *assignments: str) -> None:
        detail = storable(shortened(finding.detail, 2_500)) if finding.detail else None
        if (finding.problem, detail) == (self._row.problem, self._row.detail) and not assignments:
            return
        _log.warning("The pod %s has the problem %s.", self._name, finding.problem)
        async with self._duty.change() as change:
            changes = ", ".join(("problem = $2, detail = $3", *assignments))
            await store.update(change, self._row.computer, changes, finding.problem, detail)
            await inbox_items.tell_its_keepers(change, self._row.computer)

    async def _bring_up(self) -> None:
        row = self._row
        async with self._cluster() as kubernetes:
            pod = await kubernetes.pod(self._name)
            if pod is None:
                return await self._create(kubernetes)
            if pod["metadata"].get("annotations", {}).get(RUN) != str(row.run):
                await kubernetes.delete("pods", self._name)
        finding = None if "deletionTimestamp" in pod["metadata"] else diagnose(pod)
        if (finding and finding.ended) or row.seconds_starting > START_PATIENCE_SECONDS:
            await self.report(finding or Finding("pod_no_link", None), "state = 'failed'", _BACK_OFF)
        elif finding:
            await self.report(finding)
        elif row.problem and row.problem not in _ENDINGS:
            await self._update(_NO_PROBLEM)
        return None

    async def _create(self, kubernetes: Cluster) -> None:
        row, duty = self._row, self._duty
        # Derived, so that two nodes which take this step in turn write the same one.
        credential = "computer_" + duty.node.keys.sign("pod", f"{row.computer}/{row.run}")
        await self._set_credential(credential)
        async with duty.change() as change:
            variables = await store.variables(change, row.computer)
            await change.db.execute(
                "UPDATE pods SET starting_since = now() WHERE computer = $1", row.computer
            )
        manifests = Manifests(self._settings, duty.workspace, row.computer, row.agent)
        await kubernetes.create("persistentvolumeclaims", manifests.volume())
        await kubernetes.delete("secrets", self._name)
        await kubernetes.create("secrets", manifests.secret(credential, variables))
        await kubernetes.create("pods", manifests.pod(row.run))

    async def _begin_to_stop(self) -> None:
        if self._row.linked:
            # While Kubernetes is away, it had better go on taking turns.
            async with self._cluster() as kubernetes:
                await kubernetes.pod(self._name)
        await self._update("state = 'stopping'" + (f", failures = 0, {_NO_PROBLEM}" * self._row.linked))

    async def _clear_away(self) -> float:
        """No turn starts once `stopping` is committed, and the row was read after that, so none is cut."""
        row = self._row
        async with self._cluster() as kubernetes:
            pod = await kubernetes.pod(self._name)
            if pod and "deletionTimestamp" in pod["metadata"]:
                return 1
            if pod and row.state == "stopping" and row.needed:
                await self._update("state = 'starting'")
                return 0
            if pod:
                await kubernetes.delete("pods", self._name)
                return 0.2
            await kubernetes.delete("secrets", self._name)
            if row.deleting:
                await kubernetes.delete("persistentvolumeclaims", self._name)
        await self._settle()
        return 0

    async def _settle(self) -> None:
        row = self._row
        await self._set_credential(None)
        async with self._duty.change() as change:
            if row.deleting:
                await change.db.execute("DELETE FROM pods WHERE computer = $1", row.computer)
                await computers.announce(change, row.computer)
            else:
                next_state = store.NEXT_RUN if row.wanted else "state = 'stopped', retry_at = NULL"
                await store.update(change, row.computer, next_state, only_if="NOT deleting")
