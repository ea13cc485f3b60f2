"""Turning what agents were asked into turns."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime
from functools import cache

from asyncpg import Record

from crewroom.agents import computers, conversations, roster, steps, turns
from crewroom.agents.shapes import Agent, Turn
from crewroom.attention import briefings, budgets, commanding, floor, prompts, requests, standings
from crewroom.attention.briefings import Briefing
from crewroom.attention.sharing import Line
from crewroom.chat import gate, messages, rooms
from crewroom.chat.gate import Lane, Opening
from crewroom.chat.shapes import Message, Room
from crewroom.kernel.calls import Caller, Change, Node, TurnScope
from crewroom.kernel.ids import is_subagent, of_a_subagent
from crewroom.kernel.verbs import VERBS, tools_for
from crewroom.wire.link import Attachment, StartTurn, Tool
from crewroom.wire.steps import Step

MOST_ATTACHMENTS = 20
RECAP_MESSAGES = 30
RECAP_CHARACTERS = 30_000
_AFRESH = "So it starts again from the memory in force and the room's recent messages."

# An agent works in several rooms at once, but takes them up in the order in which it was asked: the next
# waits until the last has shown a sign of life, or has had a few seconds to. The floor waits for a held turn,
# which would otherwise lose to each next speaker. Subagents are paced only by their providers' limits.
_STARTABLE = f"""
    SELECT ask.*, {budgets.MAX_STEPS} AS max_steps, may_spawn(agent.engine)
    FROM asks ask JOIN requests request ON request.id = ask.request
        JOIN {standings.AVAILABILITY} agent ON agent.handle = ask.agent JOIN rooms room ON room.id = ask.room
    WHERE ask.turn IS NULL AND ask.ready AND request.paused IS NULL
        AND agent.computer = $1 AND agent.obstacle IS NULL
        AND ask.agent = ANY (room.members) AND NOT room.archived
        AND NOT EXISTS (
            SELECT FROM turns WHERE live AND turns.agent = ask.agent
                AND (turns.room = ask.room OR (state = 'starting' AND started_at > now() - interval '10 s'
                    AND NOT {of_a_subagent("ask.room")} AND NOT {of_a_subagent("turns.room")}))
        )
        AND (ask.round IS NULL OR NOT EXISTS (
            SELECT FROM turns WHERE live AND holds > 0 AND moved_at > now() - interval '30 s'
                AND turns.room = ask.room AND turns.thread IS NOT DISTINCT FROM ask.thread
        ))
"""

_FIRST_IN_LINE = f"""
    SELECT place, room, running,
        EXISTS (SELECT FROM asks WHERE position IS NOT NULL AND turn IS NULL) AS has_a_line
    FROM live_turns_of_daemon($2) AS running
        LEFT JOIN ({_STARTABLE} ORDER BY NOT {of_a_subagent("ask.room")}, place LIMIT 1) first ON true
"""

# The asks of one agent in one lane will share a turn, and so share a place.
_NUMBER_THE_LINE = f"""
    WITH line AS (
        SELECT place, dense_rank() OVER (ORDER BY first) AS position FROM (
            SELECT place, min(place) OVER (PARTITION BY agent, room, thread) AS first FROM ({_STARTABLE}) due
        ) grouped WHERE $2
    )
    UPDATE asks SET position = (SELECT position FROM line WHERE line.place = asks.place)
    WHERE agent IN (SELECT handle FROM agents WHERE computer = $1)
        AND position IS DISTINCT FROM (SELECT position FROM line WHERE line.place = asks.place)
    RETURNING request
"""


async def start_due(
    node: Node, workspace: str, computer: str, daemon: str, line: Line
) -> AsyncIterator[tuple[Turn, StartTurn]]:
    """Start every turn that this computer's pace allows, each in a transaction of its own."""
    while True:
        async with node.change(workspace) as change:
            (first,) = await change.db.fetch(_FIRST_IN_LINE, computer, daemon)
            if first["place"] is None:
                line.leave(workspace)
            if first["place"] is None and not first["has_a_line"]:
                return
            pace = await computers.pace(change, computer)
            full = first["running"] >= pace.max_turns
            if is_subagent(first["room"] or ""):
                full = False
            elif first["place"] is not None:
                full = not line.may_start(workspace, has_room=not full)
            if full or first["place"] is None:
                moved = await change.db.fetch(_NUMBER_THE_LINE, computer, full)
                await requests.publish_all(change, (row["request"] for row in moved))
                return
            room = await rooms.locked(change, first["room"])
            # Another node may have been quicker to the lock.
            ask = await change.db.fetchrow(
                f"{_STARTABLE} AND place = $2 FOR UPDATE OF ask", computer, first["place"]
            )
            if ask is None or await commanding.turn_away(change, computer, ask["agent"], room.id):
                continue
            if not await budgets.charge_turn(change, ask["request"], ask["agent"]):
                continue
            turn, order = await _start(change, room, ask, daemon)
        yield (
            turn,
            order.model_copy(update={"start_gap_ms": pace.start_gap_ms, "max_steps": ask["max_steps"]}),
        )


async def _start(change: Change, room: Room, ask: Record, daemon: str) -> tuple[Turn, StartTurn]:
    agent = await roster.named(change, ask["agent"], removed_too=True)
    if is_subagent(room.id):
        model = await change.db.fetchval("SELECT model FROM subagents WHERE id = $1", room.id)
        agent = agent.model_copy(update={"engine": "managed", "model": model, "stand_in_model": None})
    lane = Lane.at_home(agent.handle, room.id, ask["thread"])
    if ask["message"]:
        opening = await gate.open_turn(change, lane)
    else:
        opening = Opening([], await gate.mark(change, lane), left_out=False)
    limited = agent.limited_until is not None and agent.limited_until > datetime.now(UTC)
    turn = await turns.begin(
        change,
        agent,
        request=ask["request"],
        room=room.id,
        thread=ask["thread"],
        purpose="answer" if ask["message"] else "compact",
        asked_by=ask["message"],
        on_stand_in_model=limited and agent.stand_in_model is not None,
        daemon=daemon,
        mark_before=opening.mark_before,
    )
    mark = opening.new[-1].seq if opening.new else opening.mark_before
    asks = await _take_up(change, turn, mark, first=ask["place"])
    order = await _order(change, room, agent, turn, opening, asks, may_spawn=ask["may_spawn"])
    await requests.publish_all(change, (each["request"] for each in asks))
    return turn, order


def lane_of(turn: Turn) -> Lane:
    return Lane.at_home(turn.agent, turn.room, turn.thread)


def caller_of(
    change: Change,
    turn: Turn,
    *,
    may_spawn: bool = False,
    has_figure: bool = False,
    may_use_desktop: bool = False,
) -> Caller:
    scope = TurnScope(
        *(turn.id, turn.request, turn.room, turn.thread, turn.model, turn.purpose),
        may_spawn=may_spawn,
        guarded=turn.guarded,
        has_figure=has_figure,
        may_use_desktop=may_use_desktop,
    )
    return Caller(change.workspace, turn.agent, "agent", turn=scope)


async def take_up(change: Change, turn: Turn) -> set[str]:
    """Let the waiting asks that the turn has been shown join it. Returns all the messages that ask it."""
    asks = await _take_up(change, turn, await gate.mark(change, lane_of(turn)), first=None)
    await requests.publish_all(change, (each["request"] for each in asks if each["is_new"]))
    return {each["message"] for each in asks}


async def _take_up(change: Change, turn: Turn, mark: int, *, first: int | None) -> list[Record]:
    """`first` is the ask that starts it. Only a first prompt carries the floor, notes, files and a task."""
    return await change.db.fetch(
        f"""
        WITH joined AS (
            UPDATE asks SET turn = $1 WHERE turn IS NULL AND agent = $2 AND room = $3 AND (place = $7 OR (
                thread IS NOT DISTINCT FROM $4 AND seq <= $5 AND $8
                AND (seq > (SELECT mark_before FROM turns WHERE id = $1)
                    OR ($6 AND ready AND round IS NOT NULL))
                AND ($6 OR note = '' AND (
                    SELECT attachments = '[]' AND notice IS NULL FROM messages WHERE id = asks.message
                ))
                AND {floor.MAY_BE_TAKEN_EARLY}
                AND {requests.NOT_PAUSED}
            )) RETURNING *
        )
        SELECT true AS is_new, * FROM joined UNION ALL SELECT false, * FROM asks WHERE turn = $1
        """,
        *(turn.id, turn.agent, turn.room, turn.thread, mark),
        *(first is not None, first, turn.purpose == "answer"),
    )


async def _order(
    change: Change,
    room: Room,
    agent: Agent,
    turn: Turn,
    opening: Opening,
    asks: list[Record],
    *,
    may_spawn: bool,
) -> StartTurn:
    assert agent.engine != "external"
    conversation = await conversations.open_for(change, agent, room.id)
    shown = await _to_show(change, turn, opening, asks) if turn.purpose == "answer" else []
    briefing = Briefing(room, agent, turn, is_fresh=conversation.session is None, shown=shown)
    briefing.may_have_skills = conversation.any_skills
    if turn.guarded:
        briefing.sections.append(prompts.GUARDED)
    else:
        await briefings.gather(change, briefing)
    if why := briefing.start_afresh_because:
        await conversations.drop_session(change, turn)
        step = Step(
            key="afresh", kind="notice", title="Started a new conversation", output=f"{why} {_AFRESH}"
        )
        await steps.record(change, turn, step)
    attached = [*(file for message in shown for file in message.attachments), *briefing.attachments]
    files = [*{file.id: file for file in attached}.values()][-MOST_ATTACHMENTS:]
    caller = caller_of(
        change,
        turn,
        may_spawn=may_spawn,
        has_figure=bool(room.figure),
        may_use_desktop=conversation.may_use_desktop,
    )
    return StartTurn(
        turn=turn.id,
        purpose=turn.purpose,
        workspace=change.workspace,
        agent=agent.id,
        conversation=conversation.id,
        session=None if briefing.start_afresh_because else conversation.session,
        engine=agent.engine,
        command=agent.command,
        model=turn.model,
        folder=None if room.project else room.folders.get(agent.computer or ""),
        checkout=briefing.checkout,
        skills=briefing.skills,
        token=conversation.token,
        mcp_servers=[] if turn.guarded else conversation.mcp_servers,
        guarded=turn.guarded,
        subagent=briefing.subagent,
        standing_prompt=briefing.standing_prompt or prompts.standing(agent),
        prompt=await _prompt(change, briefing, opening, asks) if turn.purpose == "answer" else "",
        recap=await _recap(change, briefing) if shown else "",
        attachments=[Attachment(id=file.id, name=file.name) for file in files],
        tools=[
            _as_a_tool(verb.name)
            for verb in tools_for(caller)
            # The other engines list their tools once, and are started anew when this list changes.
            if agent.engine in ("managed", "acp") or verb.listed_in in ("figure", "desktop")
        ],
    )


@cache
def _as_a_tool(name: str) -> Tool:
    verb = VERBS[name]
    return Tool(
        name=name,
        description=verb.description,
        parameters=verb.parameters,
        path=verb.path,
        has_picture=verb.has_picture,
    )


async def _to_show(change: Change, turn: Turn, opening: Opening, asks: list[Record]) -> list[Message]:
    """What is new in the lane, with the message that asks and, in a thread, the one that it hangs off."""
    asked = {each["message"] for each in asks}
    root = [turn.thread] if turn.thread and (opening.left_out or not opening.mark_before) else []
    missing = {*asked, *root} - {message.id for message in opening.new}
    also = await messages.select(change, "id = ANY ($1)", list(missing)) if missing else []
    return sorted([*also, *opening.new], key=lambda message: message.seq)


async def _prompt(change: Change, briefing: Briefing, opening: Opening, asks: list[Record]) -> str:
    room, turn, asked = briefing.room, briefing.turn, {each["message"] for each in asks}
    notes = sorted({each["note"] for each in asks})
    if any(each["round"] for each in asks):
        notes.append(await floor.briefing(change, turn))
    sections = [*briefing.sections, *notes]
    new = prompts.for_turn(room, turn.thread, briefing.shown, asked, opening.left_out, sections)
    prompt = "\n\n".join([*filter(None, briefing.preface), new])
    await steps.note(change, turn, "input", prompt)
    return prompt


async def _recap(change: Change, briefing: Briefing) -> str:
    earlier = [
        message.model_copy(update={"text": prompts.OUTDATED}) if message.id in briefing.outdated else message
        for message in await _earlier(change, briefing.turn, briefing.shown)
    ]
    recap = prompts.recap(await _colleagues(change, briefing.room, briefing.agent), earlier)
    return "\n\n".join([*filter(None, briefing.recap), recap])


async def _colleagues(change: Change, room: Room, agent: Agent) -> list[tuple[str, str, str]]:
    rows = await change.db.fetch(
        "SELECT handle, kind, title FROM members WHERE handle = ANY ($1) AND handle <> $2 AND active"
        " ORDER BY kind, handle LIMIT $3",
        *(room.members, agent.handle, prompts.MOST_NAMED),
    )
    return [(row["handle"], row["kind"], row["title"]) for row in rows]


async def _earlier(change: Change, turn: Turn, shown: list[Message]) -> list[Message]:
    newest_first = await messages.select(
        change,
        "room = $1 AND lane = $2 AND id <> ALL ($3) AND notice IS NULL AND NOT deleted"
        " ORDER BY seq DESC LIMIT $4",
        *(turn.room, turn.thread or "", [message.id for message in shown], RECAP_MESSAGES),
    )
    root = [await messages.by_id(change, turn.thread)] if turn.thread else []
    kept: list[Message] = []
    space = RECAP_CHARACTERS
    for message in newest_first:
        if (space := space - len(message.text)) < 0:
            break
        kept.append(message)
    return [message for message in root if message not in shown] + kept[::-1]
