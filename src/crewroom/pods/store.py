"""The rows of `pods`. Every change that people can see is announced."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from crewroom.agents import computers
from crewroom.agents.pod_shapes import PodProblem, PodState
from crewroom.agents.shapes import WORK_MOVED
from crewroom.attention import requests, standings
from crewroom.kernel.calls import Change
from crewroom.kernel.shapes import Done

# Of a row of `pods`. Work that waits for a person, a cap or a usage limit keeps no pod running.
HAS_WORK = f"""(
    EXISTS (SELECT FROM jobs WHERE jobs.computer = pods.computer)
    OR EXISTS (SELECT FROM turns WHERE live AND turns.computer = pods.computer)
    OR EXISTS (
        SELECT FROM asks JOIN {standings.AVAILABILITY} resident ON resident.handle = asks.agent
        WHERE asks.agent = pods.agent AND resident.computer = pods.computer AND {requests.NOT_PAUSED}
            AND (obstacle IS NULL OR obstacle ^@ 'pod_')
    )
)"""
REVOKED = "(SELECT revoked FROM computers WHERE id = pods.computer)"
NEXT_RUN = "state = 'starting', run = run + 1, starting_since = now(), stop_asked = false, retry_at = NULL"


@dataclass(frozen=True)
class Row:
    computer: str
    agent: str
    state: PodState
    run: int
    problem: PodProblem | None
    detail: str | None
    deleting: bool
    retry_at: datetime | None
    """Null once it has passed."""
    seconds_starting: float
    linked: bool
    revoked: bool
    has_work: bool
    in_use: bool

    @property
    def needed(self) -> bool:
        return self.has_work and not self.revoked

    @property
    def wanted(self) -> bool:
        return (self.has_work or self.in_use) and not self.revoked


async def look(change: Change, computer: str) -> Row | None:
    row = await change.db.fetchrow(
        f"""
        SELECT computer, agent, state, run, problem, detail, deleting,
            CASE WHEN retry_at > now() THEN retry_at END AS retry_at,
            extract(epoch FROM now() - starting_since)::float AS seconds_starting,
            pod_is_linked(computer) AS linked, {REVOKED} AS revoked, {HAS_WORK} AS has_work,
            NOT stop_asked AND used_at > now() - make_interval(secs => $2) AS in_use
        FROM pods WHERE computer = $1
        """,
        *(computer, change.node.settings.pod_idle_seconds),
    )
    return Row(**row) if row else None


async def update(
    change: Change, computer: str, assignments: str, *values: Any, only_if: str = "true"
) -> None:
    """The announcement also has its duty run."""
    if await change.db.fetchval(
        f"UPDATE pods SET {assignments} WHERE computer = $1 AND {only_if} RETURNING true", computer, *values
    ):
        await computers.announce(change, computer)
        await change.emit(WORK_MOVED, Done())


async def note_use(change: Change, computer: str) -> None:
    await change.db.execute("UPDATE pods SET used_at = now() WHERE computer = $1", computer)


async def start(change: Change, computer: str) -> None:
    await note_use(change, computer)
    afresh = f"{NEXT_RUN}, problem = NULL, detail = NULL"
    await update(change, computer, afresh, only_if=f"state = 'stopped' AND NOT {REVOKED}")


async def variables(change: Change, computer: str) -> dict[str, str]:
    sealed = await change.db.fetchval(
        "SELECT sealed_variables FROM pods WHERE computer = $1 FOR NO KEY UPDATE", computer
    )
    return dict(json.loads(change.node.keys.unseal(sealed))) if sealed else {}
