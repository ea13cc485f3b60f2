"""Requests, and the receipts that show where each agent stands with one."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from asyncpg import Record

from crewroom.agents.shapes import WORK_MOVED
from crewroom.attention import standings
from crewroom.attention.shapes import (
    FLOOR_LEFT,
    REQUEST_UPDATED,
    TASK_ASK_ENDED,
    AskEnded,
    Cause,
    FloorLeft,
    Receipt,
    ReceiptState,
    Request,
)
from crewroom.chat import rooms
from crewroom.chat.shapes import Message
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.ids import is_subagent, is_task, new_id, of_a_subagent
from crewroom.kernel.refusals import NotFound
from crewroom.kernel.shapes import Done

DEFAULT_TURNS = 24
DELETED = "The message was deleted."
# Of a row that has a `request`.
NOT_PAUSED = "EXISTS (SELECT FROM requests WHERE id = request AND paused IS NULL)"
OPEN = "id = ANY (ARRAY(SELECT request FROM asks UNION ALL SELECT request FROM triages))"
# Requests with a receipt that a sleeping computer, a limit, a pause or an approval has overtaken.
OUT_OF_DATE = f"""
    SELECT request FROM ({standings.OF_ALL_REQUESTS}) open JOIN receipts shown USING (request, agent)
    WHERE (standing, open.until, open.position)
        IS DISTINCT FROM (coalesce(code, state), shown.until, shown.position)
"""
_RECEIPTS_WITH_STANDINGS = f"""
    SELECT receipts.*, standing, open.turn AS now_turn, open.until AS now_until, open.position AS now_position
    FROM receipts LEFT JOIN ({standings.OF_ONE_REQUEST}) open USING (request, agent)
    WHERE request = $1 ORDER BY created_at
"""

# Of an ask. The receipt that a subagent shares is its parent's, and tells only how the parent fares.
_FOR_A_PARENT = f"{of_a_subagent('room')} AND room <> (SELECT room FROM requests WHERE id = asks.request)"

_COLUMNS = ", ".join(field for field in Request.model_fields if field != "receipts")


async def select(change: Change, condition: str, *values: Any) -> list[Request]:
    rows = await change.db.fetch(f"SELECT {_COLUMNS} FROM requests WHERE {condition}", *values)
    receipts: defaultdict[str, list[Receipt]] = defaultdict(list)
    for receipt in await change.db.fetch(
        "SELECT * FROM receipts WHERE request = ANY ($1) ORDER BY created_at", [row["id"] for row in rows]
    ):
        receipts[receipt["request"]].append(Receipt(**receipt))
    return [Request(**row, receipts=receipts[row["id"]]) for row in rows]


async def for_member(call: Call, request_id: str, *, lock: bool = False) -> Request:
    room = await call.db.fetchval("SELECT room FROM requests WHERE id = $1", request_id)
    if not room or not await rooms.find(call, room, lock=lock):
        raise NotFound("no_such_request", "There is no such request, or it is in a room that you are not in.")
    (request,) = await select(call, "id = $1", request_id)
    return request


async def create(change: Change, room: str, asker: str, message: Message | None) -> str:
    request_id = new_id("request")
    await change.db.execute(
        """
        INSERT INTO requests (id, room, asker, message, seq, thread, max_turns, max_tokens, max_cost)
        SELECT $1, $2, $3, $5, $6, $7, coalesce(min(turns), $4), min(tokens), min(cost)
        FROM budgets WHERE scope = 'request'
        """,
        *(request_id, room, asker, DEFAULT_TURNS),
        *((message.id, message.seq, message.thread) if message else (None, None, None)),
    )
    return request_id


async def ask(
    change: Change,
    request: str,
    agent: str,
    cause: Cause,
    room: str,
    by: Message | None,
    *,
    round: str | None = None,
    note: str = "",
) -> None:
    """Draw an agent into a request. In a round, it waits for the floor. `publish` must follow."""
    await change.db.execute(
        """
        WITH locked AS (SELECT id FROM requests WHERE id = $1 FOR NO KEY UPDATE), receipt AS (
            INSERT INTO receipts (request, agent, cause, asked_by) SELECT id, $2, $3, $7 FROM locked
            ON CONFLICT (workspace_id, request, agent) DO UPDATE SET asked_by = $7 WHERE NOT $10
        )
        INSERT INTO asks (request, agent, room, round, ready, note, message, seq, thread)
        SELECT id, $2, $4, $5, $5::text IS NULL, $6, $7, $8, $9 FROM locked
        """,
        *(request, agent, cause, room, round, note),
        *((by.id, by.seq, by.thread) if by else (None, None, None)),
        bool(is_subagent(room) and by and by.notice),
    )
    await change.emit(WORK_MOVED, Done())


async def record_handoff(change: Change, request: str, by: Message, agents: list[str]) -> None:
    """A message asked these agents within a request that it did not open."""
    await change.db.execute(
        "INSERT INTO handoffs (message, request, agents) VALUES ($1, $2, $3)", by.id, request, agents
    )


async def turn_down(
    change: Change, request: str, agent: str, cause: Cause, by: Message, code: str, reason: str
) -> None:
    """A receipt that fails without the agent having been asked. `publish` must follow."""
    await change.db.execute(
        """
        INSERT INTO receipts (request, agent, cause, asked_by, state, code, reason, ended_at)
        VALUES ($1, $2, $3, $4, 'failed', $5, $6, now()) ON CONFLICT (workspace_id, request, agent) DO UPDATE
        SET (asked_by, state, code, reason, ended_at) = ($4, 'failed', $5, $6, now())
        """,
        *(request, agent, cause, by.id, code, reason),
    )


async def conclude(
    change: Change,
    condition: str,
    *values: Any,
    state: ReceiptState,
    code: str | None = None,
    reason: str | None = None,
) -> None:
    """End the asks that meet the condition. An agent that answered and later passes has still answered."""
    ended = await change.db.fetch(
        f"DELETE FROM asks WHERE {condition} RETURNING request, agent, turn, round, room, thread, message,"
        f" {_FOR_A_PARENT} AS for_a_parent",
        *values,
    )
    if not ended:
        return
    await lock(change, [row["request"] for row in ended])
    own = [row for row in ended if not row["for_a_parent"]]
    await change.db.executemany(
        """
        UPDATE receipts SET has_answered = has_answered OR $4 = 'answered', turn = coalesce($3, turn),
            (state, code, reason) = (
                SELECT 'answered', NULL, NULL WHERE $4 = 'passed' AND has_answered
                UNION ALL SELECT $4, $5::text, $6::text WHERE NOT ($4 = 'passed' AND has_answered)
            ), until = NULL, position = NULL, ended_at = now()
        WHERE request = $1 AND agent = $2
        """,
        [(row["request"], row["agent"], row["turn"], state, code, reason) for row in own],
    )
    await _keep_failures(change, own, state, code, reason)
    # In this transaction, so that nobody sees every receipt ended between one speaker and the next.
    for round_id in sorted({row["round"] for row in ended} - {None}):
        agents = [row["agent"] for row in ended if row["round"] == round_id]
        await change.emit(FLOOR_LEFT, FloorLeft(round=round_id, agents=agents, state=state))
    for row in ended:
        if is_task(row["room"]):
            outcome = AskEnded(**row, task=row["room"], state=state, code=code, reason=reason)
            await change.emit(TASK_ASK_ENDED, outcome)
    await publish_all(change, (row["request"] for row in ended))


async def _keep_failures(
    change: Change, ended: list[Record], state: ReceiptState, code: str | None, reason: str | None
) -> None:
    """A receipt stands for all that its agent was asked. Only the lane that failed can make up for it."""
    asks = [(ask["request"], ask["agent"], f"{ask['room']}/{ask['thread'] or ''}", ask) for ask in ended]
    if state == "failed":
        await change.db.executemany(
            "UPDATE receipts SET failure = $3, asked_by = $3::jsonb ->> 'message'"
            " WHERE request = $1 AND agent = $2",
            [
                (request, agent, {"lane": lane, "code": code, "reason": reason, "message": ask["message"]})
                for request, agent, lane, ask in asks
            ],
        )
    elif state != "cancelled":
        await change.db.executemany(
            """
            UPDATE receipts SET (failure, state, code, reason, asked_by) = (
                SELECT NULL, state, code, reason, asked_by WHERE failure ->> 'lane' = $3
                UNION ALL
                SELECT failure, 'failed', failure ->> 'code', failure ->> 'reason', failure ->> 'message'
                WHERE failure ->> 'lane' <> $3
            ) WHERE request = $1 AND agent = $2 AND failure IS NOT NULL
            """,
            [ask[:3] for ask in asks],
        )


async def drop_deleted(change: Change, condition: str, *values: Any) -> None:
    deleted = f"{condition} AND (SELECT deleted FROM messages WHERE id = asks.message)"
    await conclude(change, deleted, *values, state="cancelled", code="deleted", reason=DELETED)


async def requeue(change: Change, condition: str, *values: Any) -> None:
    await drop_deleted(change, condition, *values)
    rows = await change.db.fetch(
        f"UPDATE asks SET turn = NULL, position = NULL WHERE {condition} RETURNING request", *values
    )
    await publish_all(change, (row["request"] for row in rows))


async def publish(change: Change, request_id: str) -> Request:
    """Bring a request's open receipts up to date, and announce it."""
    (row,) = await change.db.fetch(
        f"UPDATE requests SET version = version + 1 WHERE id = $1 RETURNING {_COLUMNS}", request_id
    )
    receipts, moved = [], []
    for each in await change.db.fetch(_RECEIPTS_WITH_STANDINGS, request_id):
        stored = Receipt(**each)
        receipts.append(receipt := _as_it_stands(stored, each) if each["standing"] else stored)
        if receipt != stored:
            moved.append(receipt)
    if moved:
        await change.db.executemany(
            "UPDATE receipts SET (state, code, reason, turn, until, position) = ($3, $4, $5, $6, $7, $8)"
            " WHERE request = $1 AND agent = $2",
            [(request_id, r.agent, r.state, r.code, r.reason, r.turn, r.until, r.position) for r in moved],
        )
    request = Request(**row, receipts=receipts)
    await change.emit(REQUEST_UPDATED, request, room=request.room)
    return request


def _as_it_stands(stored: Receipt, now: Record) -> Receipt:
    state, reason = standings.in_words(now["standing"], now["now_until"], now["now_position"])
    return Receipt(
        agent=stored.agent,
        cause=stored.cause,
        state=state,
        code=reason and now["standing"],
        reason=reason,
        turn=now["now_turn"] or stored.turn,
        until=now["now_until"],
        position=now["now_position"],
    )


async def publish_all(change: Change, request_ids: Iterable[str]) -> None:
    for request_id in sorted(set(request_ids)):
        await publish(change, request_id)


async def lock(change: Change, request_ids: list[str]) -> None:
    # A request can reach into several rooms, so no room's lock covers its receipts and rounds.
    await change.db.execute(
        "SELECT FROM requests WHERE id = ANY ($1) ORDER BY id FOR NO KEY UPDATE", request_ids
    )
