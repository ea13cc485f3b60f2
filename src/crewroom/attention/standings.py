"""What keeps an agent from starting a turn, and so where an open receipt stands."""

from dataclasses import dataclass
from datetime import UTC, datetime

from crewroom.agents.pod_shapes import POD_PROBLEMS
from crewroom.attention.shapes import ReceiptState
from crewroom.kernel.calls import Change
from crewroom.models.slots import WAITING_TURNS

THIS_MONTH = "month = date_trunc('month', now())"
NEXT_MONTH = "date_trunc('month', now()) + interval '1 month'"

WORKSPACE_CAP_REACHED = f"""EXISTS (
    SELECT FROM budgets cap WHERE scope = 'workspace' AND (
        SELECT sum(tokens) >= cap.tokens OR sum(cost) >= cap.cost FROM monthly_spend WHERE {THIS_MONTH}
    )
)"""
_AGENT_CAP_REACHED = f"""EXISTS (
    SELECT FROM budgets cap JOIN monthly_spend spend ON spend.agent = agents.handle AND {THIS_MONTH}
    WHERE scope = '@' || agents.handle AND (spend.tokens >= cap.tokens OR spend.cost >= cap.cost)
)"""
CAP_REACHED = f"""CASE
    WHEN engine = 'external' THEN NULL
    WHEN {WORKSPACE_CAP_REACHED} THEN 'workspace_cap'
    WHEN {_AGENT_CAP_REACHED} THEN 'agent_cap'
END"""

# Each active agent, with its `obstacle` or null, and the time at which that ends by itself.
AVAILABILITY = f"""(
    SELECT handle, computer, engine, stand_in, obstacle, CASE
        WHEN obstacle = 'usage_limit' THEN least(limited_until, stand_in_limited_until)
        WHEN obstacle IN ('workspace_cap', 'agent_cap') THEN {NEXT_MONTH}
    END AS until
    FROM (
        SELECT agents.*, coalesce(CASE WHEN paused THEN 'agent_paused' END, {CAP_REACHED}, CASE
            WHEN computer IN (SELECT id FROM computers WHERE revoked) THEN 'computer_revoked'
            WHEN limited_until > now() AND (stand_in_model IS NULL OR stand_in_limited_until > now())
                THEN 'usage_limit'
            WHEN computer ^@ 'pod_' THEN pod_obstacle(computer)
            WHEN EXISTS (SELECT FROM presence WHERE key = presence_key AND expires_at > now()) THEN NULL
            WHEN engine = 'external' THEN 'offline'
            ELSE 'asleep'
        END) AS obstacle
        FROM agents JOIN members USING (workspace_id, handle) WHERE active
        -- Keeps the planner from copying the whole expression to each place that uses it.
        OFFSET 0
    ) judged
)"""

# An ask that a turn has taken up speaks for its receipt, and one that waits for the floor does so last.
OF_ASKS = f"""
    SELECT DISTINCT ON (ask.request, ask.agent) ask.request, ask.agent, ask.turn, standing,
        CASE WHEN standing = 'queue' THEN ask.position END AS position,
        CASE WHEN standing = 'usage_limit' AND ask.turn IS NOT NULL THEN turn.waits_until
            WHEN standing = agent.obstacle THEN agent.until END AS until
    FROM asks ask JOIN requests request ON request.id = ask.request
        LEFT JOIN turns turn ON turn.id = ask.turn LEFT JOIN {AVAILABILITY} agent ON agent.handle = ask.agent,
    LATERAL (SELECT CASE
        WHEN ask.turn IN (SELECT turn FROM approvals WHERE state = 'pending') THEN 'approval'
        WHEN turn.waits_until > now() THEN 'usage_limit'
        WHEN ask.turn IN {WAITING_TURNS} THEN 'provider_busy'
        WHEN ask.turn IS NOT NULL THEN 'working'
        WHEN request.paused IS NOT NULL THEN request.paused
        WHEN agent.obstacle IS NOT NULL THEN agent.obstacle
        WHEN NOT ask.ready THEN 'floor'
        WHEN agent.computer ^@ 'pod_' AND NOT pod_is_linked(agent.computer) THEN 'pod_starting'
        WHEN ask.position IS NOT NULL THEN 'queue'
        ELSE 'queued'
    END AS standing) judged
    WHERE {{condition}} ORDER BY ask.request, ask.agent, ask.turn IS NULL, NOT ask.ready, ask.place
"""
OF_ONE_REQUEST = OF_ASKS.format(condition="ask.request = $1")
OF_ALL_REQUESTS = OF_ASKS.format(condition="true")

_IN_WORDS: dict[str, tuple[ReceiptState, str | None]] = {
    "queued": ("queued", None),
    "working": ("working", None),
    "floor": ("queued", "It is waiting for the floor."),
    "queue": (
        "queued",
        "Its computer is running all the turns that it may. It is number {position} in line.",
    ),
    "approval": ("waiting", "It is waiting for a person to approve a tool call."),
    "provider_busy": ("waiting", "Its provider is taking all the calls that it may. It is in line."),
    "asleep": ("waiting", "Its computer is asleep. It will answer when the computer is back."),
    "pod_starting": ("queued", "Its pod is starting."),
    **{problem: ("waiting", sentence) for problem, sentence in POD_PROBLEMS.items()},
    "computer_revoked": ("waiting", "Its computer was revoked. Move it to another, and it will answer."),
    "offline": ("waiting", "It is offline, and will see this when it connects."),
    "agent_paused": ("waiting", "It is paused. Resume it, and it will answer."),
    "usage_limit": ("waiting", "It has hit a usage limit, and goes on by itself at {until}."),
    "agent_cap": ("waiting", "It has reached its monthly cap. Raise that, or it goes on at {until}."),
    "workspace_cap": (
        "waiting",
        "The workspace has reached its monthly cap. An admin can raise that, or it goes on at {until}.",
    ),
    "budget": ("paused", "This request has used all its turns. Continue it to allow more."),
    "tokens": ("paused", "This request has used all its tokens. Continue it to allow more."),
    "cost": ("paused", "This request has spent all its money. Continue it to allow more."),
    "repeating": ("paused", "The agents keep saying the same thing. Continue the request if that is right."),
}


def in_words(
    standing: str, until: datetime | None = None, position: int | None = None
) -> tuple[ReceiptState, str | None]:
    state, sentence = _IN_WORDS[standing]
    return state, sentence and sentence.format(until=until and clock_time(until), position=position)


def clock_time(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


@dataclass(frozen=True)
class Standing:
    handle: str
    computer: str | None
    """None for an external agent."""
    obstacle: str | None
    until: datetime | None


_COLUMNS = "handle, computer, obstacle, until"


async def of_agent(change: Change, handle: str) -> Standing | None:
    row = await change.db.fetchrow(f"SELECT {_COLUMNS} FROM {AVAILABILITY} agent WHERE handle = $1", handle)
    return Standing(*row) if row else None


async def in_room(change: Change, room: str) -> dict[str, Standing]:
    """The agents of a room that is not archived, in the order in which they joined."""
    rows = await change.db.fetch(
        f"SELECT {_COLUMNS} FROM rooms JOIN {AVAILABILITY} agent ON handle = ANY (members)"
        " WHERE id = $1 AND NOT archived ORDER BY array_position(members, handle)",
        room,
    )
    return {row["handle"]: Standing(*row) for row in rows}
