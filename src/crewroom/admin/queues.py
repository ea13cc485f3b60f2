"""What waits and what has failed in a workspace. Private rooms add to the counts, and to nothing else."""

from datetime import datetime
from typing import Any, TypeVar

from crewroom.admin import waitlist
from crewroom.chat import rooms
from crewroom.kernel import duties
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.refusals import Conflict
from crewroom.kernel.shapes import Done, Input, Name, Nothing, Output
from crewroom.kernel.verbs import verb

MOST_LISTED = 20

Shape = TypeVar("Shape", bound=Output)

_FAILED = "receipts.state = 'failed' AND ended_at > now() - interval '7 days'"


class QueueDepths(Output):
    requests: int
    """Open receipts."""
    merges: int
    mails: int
    bot_messages: int
    pushes: int


class FailureCounts(Output):
    receipts: int
    """In the last 7 days."""
    branches: int
    """Projects whose branch cannot be moved or pushed."""
    mails: int
    bots: int
    bot_messages: int
    push_devices: int
    duties: int


class AgentQueue(Output):
    agent: str
    state: str
    code: str | None
    count: int
    since: datetime


class FailureCause(Output):
    code: str | None
    count: int
    agents: list[str]
    last_at: datetime


class FailedReceipt(Output):
    request: str
    agent: str
    code: str | None
    room: str
    thread: str | None
    seq: int | None
    at: datetime


class ProjectQueue(Output):
    project: str
    name: str
    waiting: int
    stuck: bool
    """`merge_retry` tries again."""


class Outbox(Output):
    agent: str
    waiting: int
    failed: int
    retryable: list[str]
    """The newest failed mails in threads that you may read, for `mail_retry`."""


class BotQueue(Output):
    id: str
    platform: str
    owner: str
    state: str
    waiting: int
    undelivered: int


class FailingDuty(Output):
    duty: str
    count: int
    failures: int
    """The most in a row."""
    next_try_at: datetime


class Queues(Output):
    requests: list[AgentQueue]
    causes: list[FailureCause]
    """Of the receipts that failed in the last 7 days."""
    failed: list[FailedReceipt]
    """The newest of those that are in rooms that you may read, for `request_retry`."""
    merges: list[ProjectQueue]
    outboxes: list[Outbox]
    bots: list[BotQueue]
    duties: list[FailingDuty]


class AdminOverview(Output):
    people: int
    agents: int
    owners: int
    invitations: int
    applicants: int
    providers: int
    failed_sign_ins: int
    """In the last 24 hours."""
    orphans: list[str]
    """Agents whose owner was removed."""
    waiting: QueueDepths
    failures: FailureCounts


class RetryDuty(Input):
    duty: Name
    """A kind from `admin_queues`."""


@verb("admin_overview", risk="safe", audience="admins")
async def overview(call: Call, args: Nothing) -> AdminOverview:
    """Count what needs an admin: strangers who ask to join, failed sign-ins, queues and failures."""
    counted = await counts(
        call,
        people="members WHERE active AND kind = 'person'",
        agents="members WHERE active AND kind = 'agent'",
        owners="members WHERE active AND role = 'owner'",
        invitations="links WHERE kind = 'invitation' AND uses_left > 0 AND expires_at > now()",
        applicants=waitlist.WAITING.removeprefix("FROM "),
        providers="providers",
        failed_sign_ins="audit_log WHERE refusal IS NOT NULL AND at > now() - interval '1 day'",
    )
    orphans = await call.db.fetch(
        "SELECT handle FROM members WHERE active AND owner IN (SELECT handle FROM members WHERE NOT active)"
    )
    return AdminOverview(
        **counted,
        orphans=[row[0] for row in orphans],
        waiting=await depths(call),
        failures=await failures(call),
    )


async def counts(change: Change, **sources: str) -> dict[str, Any]:
    columns = ", ".join(f"(SELECT count(*) FROM {source}) AS {name}" for name, source in sources.items())
    (row,) = await change.db.fetch(f"SELECT {columns}")
    return dict(row)


async def depths(change: Change) -> QueueDepths:
    counted = await counts(
        change,
        requests="receipts WHERE state IN ('queued', 'working', 'waiting', 'paused')",
        merges="tasks WHERE state = 'merging'",
        mails="mails WHERE state IN ('queued', 'sending')",
        bot_messages="bot_outbox WHERE state IN ('due', 'waits')",
        pushes="push_outbox WHERE sent_at IS NULL",
    )
    return QueueDepths(**counted)


async def failures(change: Change) -> FailureCounts:
    counted = await counts(
        change,
        receipts=f"receipts WHERE {_FAILED}",
        branches="branches JOIN projects ON projects.id = project"
        " WHERE coalesce(obstacle, push_obstacle) IS NOT NULL AND NOT archived",
        mails="mails WHERE state = 'failed'",
        bots="bots WHERE state IN ('retrying', 'refused')",
        bot_messages="bot_outbox WHERE state = 'undelivered'",
        push_devices="push_devices WHERE problem IS NOT NULL",
        duties="duties WHERE failures > 0",
    )
    return FailureCounts(**counted)


@verb("admin_queues", risk="safe", audience="admins")
async def list_queues(call: Call, args: Nothing) -> Queues:
    """Break down what waits and what has failed, by agent, cause, project, bot and duty."""

    async def listed(shape: type[Shape], query: str, *values: Any) -> list[Shape]:
        return [shape(**row) for row in await call.db.fetch(query, *values)]

    return Queues(
        requests=await listed(
            AgentQueue,
            "SELECT agent, state, code, count(*), min(created_at) AS since FROM receipts"
            " WHERE state IN ('queued', 'working', 'waiting', 'paused') GROUP BY 1, 2, 3 ORDER BY since",
        ),
        causes=await listed(
            FailureCause,
            "SELECT code, count(*), array_agg(DISTINCT agent) AS agents, max(ended_at) AS last_at"
            f" FROM receipts WHERE {_FAILED} GROUP BY code ORDER BY count DESC, code",
        ),
        # A receipt's reason may come from another room of its request, so only its code is read here.
        failed=await listed(
            FailedReceipt,
            f"""
            SELECT request, agent, code, room, thread, seq, ended_at AS at
            FROM receipts JOIN requests ON requests.id = request JOIN rooms ON rooms.id = room
            WHERE {_FAILED} AND may_read(rooms, $1, $2) ORDER BY ended_at DESC LIMIT {MOST_LISTED}
            """,
            *rooms.reader_of(call),
        ),
        merges=await listed(
            ProjectQueue,
            """
            SELECT * FROM (
                SELECT id AS project, name, coalesce(obstacle, push_obstacle) IS NOT NULL AS stuck,
                    (SELECT count(*) FROM tasks WHERE state = 'merging' AND project = projects.id) AS waiting
                FROM projects LEFT JOIN branches ON branches.project = id WHERE NOT archived
            ) each_project WHERE stuck OR waiting > 0 ORDER BY name
            """,
        ),
        outboxes=await listed(
            Outbox,
            f"""
            SELECT agent, count(*) FILTER (WHERE state <> 'failed') AS waiting,
                count(*) FILTER (WHERE state = 'failed') AS failed,
                coalesce((
                    array_agg(mails.id ORDER BY mails.created_at DESC)
                        FILTER (WHERE state = 'failed' AND may_read(rooms, $1, $2))
                )[:{MOST_LISTED}], '{{}}') AS retryable
            FROM mails JOIN rooms ON rooms.id = thread
            WHERE state IN ('queued', 'sending', 'failed') GROUP BY agent ORDER BY agent
            """,
            *rooms.reader_of(call),
        ),
        bots=await listed(
            BotQueue,
            """
            SELECT bots.id, platform, owner, bots.state,
                count(*) FILTER (WHERE bot_outbox.state IN ('due', 'waits')) AS waiting,
                count(*) FILTER (WHERE bot_outbox.state = 'undelivered') AS undelivered
            FROM bots LEFT JOIN bot_links ON bot = bots.id
                LEFT JOIN bot_outbox ON link = bot_links.id AND bot_outbox.state <> 'sent'
            GROUP BY bots.workspace_id, bots.id ORDER BY bots.created_at
            """,
        ),
        duties=await listed(
            FailingDuty,
            "SELECT kind AS duty, count(*), max(failures) AS failures, min(wakes_at) AS next_try_at"
            " FROM duties WHERE failures > 0 GROUP BY kind ORDER BY kind",
        ),
    )


@verb("admin_retry", risk="normal", audience="admins")
async def retry(call: Call, args: RetryDuty) -> Done:
    """Try now the background duties of one kind that keep failing."""
    rows = await call.db.fetch(
        "SELECT subject FROM duties WHERE kind = $1 AND failures > 0 ORDER BY subject", args.duty
    )
    if not rows:
        raise Conflict("nothing_to_retry", "No duty of that kind is failing. It may have recovered.")
    for row in rows:
        await duties.schedule(call, args.duty, row["subject"])
    return Done()
