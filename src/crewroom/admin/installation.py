"""The operator's view of every workspace: numbers and times, and none of its content."""

import time
from datetime import datetime, timedelta

from pydantic import Field

from crewroom import __version__
from crewroom.admin import nodes, queues
from crewroom.admin.nodes import RunningNode
from crewroom.admin.queues import FailureCounts, QueueDepths
from crewroom.admin.sightings import Sightings
from crewroom.kernel.calls import Change, Guest
from crewroom.kernel.refusals import Unauthenticated
from crewroom.kernel.shapes import Id, Input, Nothing, Output
from crewroom.kernel.verbs import verb
from crewroom.people import operator, workspaces
from crewroom.people.operator import SignInLink

PASS_LIFE = timedelta(hours=12)
WORKSPACES_AT_ONCE = 100

_PURPOSE = "operator's view"


class ViewInstallation(Input):
    code: Id | None = None
    """What follows the `#` in a link from `operator_pass`, in place of the operator's credential."""
    offset: int = Field(default=0, ge=0, le=10**9)
    """The `next` of the previous page."""


class WorkspaceFigures(Output):
    slug: str
    created_at: datetime
    active_at: datetime | None
    """When anything last happened in it."""
    people: int
    people_this_week: int
    agents: int
    computers: int
    rooms: int
    messages: int
    tasks: int
    files: int
    file_bytes: int
    month_tokens: int
    month_cost: float
    """In USD, for the models whose price is known."""
    waiting: QueueDepths
    failures: FailureCounts


class Installation(Output):
    version: str
    postgres: str
    database_bytes: int
    nodes: list[RunningNode]
    workspaces: list[WorkspaceFigures]
    """Up to 100, oldest first."""
    next: int | None


@verb("operator_pass", risk="always_confirm")
async def make_pass(guest: Guest, args: Nothing) -> SignInLink:
    """With the operator's credential: a link that shows the operator's view for 12 hours."""
    operator.admit(guest)
    expiry = str(int(time.time() + PASS_LIFE.total_seconds()))
    code = f"{expiry}.{guest.node.keys.sign(_PURPOSE, expiry)}"
    return SignInLink(url=f"{guest.node.settings.url}/operator#{code}")


@verb("operator_overview", risk="safe")
async def view(guest: Guest, args: ViewInstallation) -> Installation:
    """With the operator's credential: the nodes, and each workspace's size, spend, queues and failures."""
    node = guest.node
    if args.code:
        _admit_by_pass(guest, args.code)
    else:
        operator.admit(guest)
    every, end = list((await workspaces.ids_by_slug(node)).values()), args.offset + WORKSPACES_AT_ONCE
    figures = []
    for workspace in every[args.offset : end]:
        async with node.change(workspace) as change:
            figures.append(await figures_of(change))
    (database,) = await node.pool.fetch(
        "SELECT split_part(current_setting('server_version'), ' ', 1) AS postgres,"
        " pg_database_size(current_database()) AS database_bytes"
    )
    return Installation(
        **database,
        version=__version__,
        nodes=await nodes.running(node),
        workspaces=figures,
        next=end if end < len(every) else None,
    )


def _admit_by_pass(guest: Guest, code: str) -> None:
    operator.require_network(guest)
    expiry, _, signature = code.partition(".")
    if not guest.node.keys.verify(signature, _PURPOSE, expiry) or int(expiry) < time.time():
        raise Unauthenticated(
            "dead_pass", "This link has expired. Run `crewroom admin overview --link` for a new one."
        )


async def figures_of(change: Change) -> WorkspaceFigures:
    await change.node.part(Sightings).save(change)
    counted = await queues.counts(
        change,
        people="members WHERE active AND kind = 'person'",
        people_this_week="sightings WHERE seen_at > now() - interval '7 days'",
        agents="members WHERE active AND kind = 'agent'",
        computers="computers WHERE owner IS NOT NULL AND NOT revoked",
        rooms="rooms WHERE kind IN ('group', 'direct')",
        tasks="rooms WHERE kind = 'task'",
    )
    (row,) = await change.db.fetch(
        """
        SELECT slug, created_at, (SELECT created_at FROM events ORDER BY cursor DESC LIMIT 1) AS active_at,
            (SELECT coalesce(sum(last_seq), 0) FROM rooms) AS messages, stored.*, spent.*
        FROM workspaces, (SELECT count(*) AS files, coalesce(sum(size), 0) AS file_bytes FROM files) stored, (
            SELECT coalesce(sum(tokens), 0) AS month_tokens, coalesce(sum(cost), 0) AS month_cost
            FROM monthly_spend WHERE month = date_trunc('month', now())
        ) spent
        """
    )
    return WorkspaceFigures(
        **row, **counted, waiting=await queues.depths(change), failures=await queues.failures(change)
    )
