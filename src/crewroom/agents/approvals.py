"""One policy for the risky tool calls of every engine: autonomy, then remembered rules, then a person."""

from functools import partial
from typing import Any

from crewroom.agents import conversations, turns
from crewroom.agents.shapes import APPROVAL_UPDATED, WORK_MOVED, Approval, ApprovalState, Autonomy, Turn
from crewroom.agents.watching import Watches
from crewroom.kernel.calls import Call, Change, Visit
from crewroom.kernel.database import assignments
from crewroom.kernel.ids import is_subagent, new_id
from crewroom.kernel.refusals import Forbidden, Unavailable
from crewroom.kernel.shapes import Done, Input
from crewroom.kernel.verbs import Verb
from crewroom.wire.link import Decision
from crewroom.wire.steps import ApprovalAsked, Risk

RUNS_UNASKED: dict[Autonomy, set[Risk]] = {
    "manual": {"safe"},
    "auto": {"safe", "normal"},
    "full": {"safe", "normal", "dangerous"},
}

_COLUMNS = ", ".join(Approval.model_fields)
_NOBODY_TO_ASK = "This needs a person's approval, and there is no person in this room. Ask in one that has."


async def select(change: Change, condition: str, *values: Any) -> list[Approval]:
    rows = await change.db.fetch(
        f"SELECT {_COLUMNS} FROM approvals WHERE shown AND {condition} ORDER BY created_at", *values
    )
    return [Approval(**row) for row in rows]


async def ask(change: Change, turn: Turn, asked: ApprovalAsked) -> str:
    """Record the question with its answer, if policy has one. An empty `key` means that a verb asks."""
    if turn.guarded:
        asked = asked.model_copy(update={"risk": "always_confirm"})
    kind = "" if asked.risk == "always_confirm" else asked.kind
    turn = await _where_people_are(change, turn)
    state = await _by_policy(change, turn, asked.risk, kind)
    approval_id = new_id("approval")
    await change.db.execute(
        """
        INSERT INTO approvals
            (id, turn, key, agent, room, thread, tool, risk, kind, title, detail, state, shown, message)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $12 = 'pending', $13)
        ON CONFLICT DO NOTHING
        """,
        *(approval_id, turn.id, asked.key or None, turn.agent, turn.room, turn.thread, asked.tool),
        *(asked.risk, kind, asked.title, asked.detail, state, _NOBODY_TO_ASK if state == "denied" else ""),
    )
    for approval in await select(change, "id = $1", approval_id):
        await change.emit(APPROVAL_UPDATED, approval, room=turn.room)
    await change.emit(WORK_MOVED, Done())
    return approval_id


async def _where_people_are(change: Change, turn: Turn) -> Turn:
    """A subagent asks in its parent's room, whose rules it shares."""
    if not is_subagent(turn.room):
        return turn
    (place,) = await change.db.fetch("SELECT room, thread FROM subagents WHERE id = $1", turn.room)
    return turn.model_copy(update=dict(place))


async def _by_policy(change: Change, turn: Turn, risk: Risk, kind: str) -> ApprovalState:
    (known,) = await change.db.fetch(
        """
        SELECT autonomy,
            EXISTS (SELECT FROM approval_rules WHERE (agent, room, kind, risk) = ($1, $2, $3, $4)) AS ruled,
            is_attended($2) AS attended
        FROM agents WHERE handle = $1
        """,
        *(turn.agent, turn.room, kind, risk),
    )
    if risk in RUNS_UNASKED[known["autonomy"]] or known["ruled"]:
        return "allowed"
    return "pending" if known["attended"] else "denied"


async def close(change: Change, condition: str, *values: Any, **outcome: Any) -> list[Approval]:
    """Settle the pending approvals that meet the condition."""
    rows = await change.db.fetch(
        f"UPDATE approvals SET {assignments(outcome, first=len(values) + 1)}"
        f" WHERE state = 'pending' AND {condition} RETURNING {_COLUMNS}",
        *values,
        *outcome.values(),
    )
    closed = [Approval(**row) for row in rows]
    for approval in closed:
        await change.emit(APPROVAL_UPDATED, approval, room=approval.room)
        await change.emit(WORK_MOVED, Done())
    return closed


async def erase(change: Change, rooms: list[str]) -> None:
    await change.db.execute(
        "UPDATE approvals SET title = '', detail = '', message = '' WHERE room = ANY ($1)", rooms
    )


async def deny_the_unattended(change: Change) -> None:
    await close(change, "NOT is_attended(room)", state="denied", message=_NOBODY_TO_ASK)


async def decisions_for(change: Change, turn_ids: list[str]) -> list[Decision]:
    rows = await change.db.fetch(
        "SELECT turn, key, state = 'allowed' AS allow, message FROM approvals"
        " WHERE turn = ANY ($1) AND key IS NOT NULL AND state IN ('allowed', 'denied')",
        turn_ids,
    )
    return [Decision(**row) for row in rows]


async def permit(visit: Visit, verb: Verb, args: Input) -> None:
    """Return once an agent in a turn may call this verb. That can take as long as a person does."""
    scope = visit.caller.turn
    if scope is None or verb.asks_for_itself:
        return
    if _stays_in(scope.room, verb, args) if scope.guarded else verb.risk == "safe":
        return
    detail = args.model_dump_json(indent=2, exclude_unset=True)
    asked = ApprovalAsked(
        key="", tool=verb.name, risk=verb.risk, kind=verb.name, title=verb.name, detail=detail
    )
    await until_allowed(visit, scope.id, asked)


async def until_allowed(visit: Visit, turn_id: str, asked: ApprovalAsked) -> None:
    async with visit.call() as call:
        _, turn = await turns.locked(call, turn_id)
        if not turn.live:
            raise conversations.turn_is_over()
        approval_id = await call.db.fetchval(
            "UPDATE approvals SET orphaned = false WHERE id = (SELECT min(id) FROM approvals"
            " WHERE (turn, tool, detail) = ($1, $2, $3) AND orphaned) RETURNING id",
            *(turn.id, asked.tool, asked.detail),
        ) or await ask(call, turn, asked)
    try:
        state, message = await visit.node.part(Watches).until(
            visit, partial(_outcome, approval_id), at_least_every=10
        )
    except Unavailable:
        async with visit.call() as call:
            await call.db.execute("UPDATE approvals SET orphaned = true WHERE id = $1", approval_id)
        raise
    if state != "allowed":
        raise Forbidden("denied", message or "This was not approved. Do not try it another way.")


def _stays_in(room: str, verb: Verb, args: Input) -> bool:
    if verb.name not in ("chat_read", "chat_post"):
        return False
    given = args.model_dump()
    return given["room"] == room and not given.get("attachments")


async def _outcome(approval_id: str, call: Call) -> tuple[ApprovalState, str] | None:
    (row,) = await call.db.fetch("SELECT state, message FROM approvals WHERE id = $1", approval_id)
    return None if row["state"] == "pending" else (row["state"], row["message"])
