"""Verbs for finding out why an agent is silent, and for getting it going again."""

import time
from datetime import datetime

from crewroom.agents import computers, conversations, roster, turns
from crewroom.agents.computer_questions import Questions
from crewroom.agents.roster import WhichAgent
from crewroom.agents.shapes import Agent, Engine, Turn
from crewroom.attention import ending, standings
from crewroom.attention.shapes import ReceiptState
from crewroom.chat import rooms
from crewroom.chat.rooms import RoomRef
from crewroom.kernel.calls import Call, Visit
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import Refusal
from crewroom.kernel.shapes import Input, Output
from crewroom.kernel.verbs import verb
from crewroom.models import catalog, providers
from crewroom.models.failures import ProviderFailure
from crewroom.people.handles import Handle
from crewroom.wire.link import Inspect

MOST_LISTED = 1_000


class ListQueue(Input):
    agent: Handle | None = None
    room: RoomRef | None = None


class QueueEntry(Output):
    request: str
    agent: str
    room: str
    message: str | None
    asker: str
    state: ReceiptState
    code: str | None
    reason: str | None
    until: datetime | None
    position: int | None
    since: datetime


class Queue(Output):
    entries: list[QueueEntry]
    """Every open receipt, oldest first."""


class AgentStatus(Output):
    agent: str
    engine: Engine
    model: str | None
    computer: str | None
    obstacle: str | None
    """What keeps it from working, as a receipt's `code`. Null when nothing does."""
    reason: str | None
    until: datetime | None
    turns: list[Turn]
    """Its live turns. Here and below, only the rooms that you may read count."""
    waiting: int
    """Its open receipts that no turn has taken up."""
    last_turn: Turn | None
    """The last that ended."""


class Pong(Output):
    ok: bool
    problem: str | None
    engine_version: str | None
    milliseconds: int


@verb("queue_list", risk="safe", audience="everyone")
async def list_queue(call: Call, args: ListQueue) -> Queue:
    """List what agents are working on or have still to take up, and why each waits."""
    agent = args.agent and (await roster.named(call, args.agent)).handle
    where, values = await rooms.one_or_all(call, args.room, "requests.room", agent=agent)
    rows = await call.db.fetch(
        f"""
        SELECT request, agent, requests.room, requests.message, asker, since,
            state, code, reason, until, position
        FROM (SELECT request, agent, min(created_at) AS since, min(place) FROM asks GROUP BY 1, 2) open
            JOIN receipts USING (request, agent) JOIN requests ON requests.id = request
        WHERE {where} ORDER BY open.min LIMIT {MOST_LISTED}
        """,
        *values,
    )
    return Queue(entries=[QueueEntry(**row) for row in rows])


@verb("agent_status", risk="safe", audience="everyone")
async def get_status(call: Call, args: WhichAgent) -> AgentStatus:
    """Say whether an agent can work now, what it is doing and what waits for it."""
    agent = await roster.named(call, args.agent)
    standing = await standings.of_agent(call, agent.handle)
    obstacle, until = (standing.obstacle, standing.until) if standing else (None, None)
    reason = obstacle and standings.in_words(obstacle, until)[1]
    if agent.computer and not obstacle:
        reason = await computers.missing_engine(call, agent.computer, agent.engine, agent.command) or None
        obstacle = reason and "engine_missing"
    its, values = await rooms.one_or_all(call, None, "room", agent=agent.handle)
    ended = await turns.select(call, f"{its} AND NOT live ORDER BY started_at DESC LIMIT 1", *values)
    live = await turns.select(call, f"{its} AND live", *values)
    return AgentStatus(
        **agent.model_dump(include={"engine", "model", "computer"}),
        agent=agent.handle,
        obstacle=obstacle,
        reason=reason,
        until=until,
        turns=sorted(live, key=lambda turn: turn.started_at),
        waiting=await call.db.fetchval(
            f"SELECT count(DISTINCT request) FROM asks WHERE {its} AND turn IS NULL", *values
        ),
        last_turn=ended[0] if ended else None,
    )


@verb("agent_ping", risk="safe")
async def ping(visit: Visit, args: WhichAgent) -> Pong:
    """Check, with no model call, that an agent's computer answers and its engine or provider is ready."""
    async with visit.call() as call:
        agent = await roster.named(call, args.agent)
        status = await get_status(call, args)
    # It may have been installed since the computer last looked.
    problem = None if status.obstacle == "engine_missing" else status.reason
    began, version = time.monotonic(), None
    try:
        if agent.computer and not problem:
            problem, version = await _try_engine(visit, agent, agent.computer)
    except (Refusal, ProviderFailure) as failure:
        problem = failure.message
    took = round((time.monotonic() - began) * 1_000)
    return Pong(ok=not problem, problem=problem or None, engine_version=version or None, milliseconds=took)


async def _try_engine(visit: Visit, agent: Agent, computer: str) -> tuple[str, str]:
    question = Inspect(question=new_id("question"), command=agent.command)
    reply = await visit.node.part(Questions).ask(computer, question)
    if reply.problem:
        return reply.problem, ""
    if agent.engine == "managed":
        async with visit.call() as call:
            endpoint = (await providers.endpoint_for(call, agent.model or "")).endpoint
        try:
            await catalog.models(endpoint)
        except ProviderFailure as failure:
            # Not every provider lists its models, and one that says so has at least been reached.
            if failure.passing or failure.reason != "model_error":
                raise
        return "", ""
    best = computers.engine_among(reply.facts, agent.engine, agent.command)
    return (best.problem, best.version) if best else ("", "")


@verb("agent_reset", risk="dangerous")
async def reset(call: Call, args: WhichAgent) -> AgentStatus:
    """End an agent's turns, and forget its conversations and any usage limit. Its requests start again."""
    agent = await roster.to_manage(call, args.agent)
    for row in await call.db.fetch(
        "SELECT room FROM conversations WHERE agent = $1 ORDER BY room", agent.handle
    ):
        await rooms.locked(call, row["room"])
        for turn in await turns.select(call, "live AND (agent, room) = ($1, $2)", agent.handle, row["room"]):
            await ending.defer(call, turn, "reset", f"@{call.caller.handle} reset the agent.")
        await conversations.forget(call, agent.handle, row["room"])
    await roster.forget_limits(call, agent.handle)
    return await get_status(call, args)
