"""Verbs that follow, stop, continue and repeat requests."""

from pydantic import Field

from crewroom.agents import conversations, roster, turns
from crewroom.agents.conversations import WhichConversation
from crewroom.agents.shapes import Turn
from crewroom.agents.turn_verbs import WhichTurn
from crewroom.attention import budgets, commanding, ending, floor, requests, silences, steering, triage
from crewroom.attention.shapes import (
    REQUEST_STOPPED,
    TASK_ASKED_AGAIN,
    AskedAgain,
    Receipt,
    Request,
    Stopped,
    Triage,
)
from crewroom.attention.silences import NobodyWoke
from crewroom.chat import messages, rooms
from crewroom.chat.messages import WhichMessage
from crewroom.chat.rooms import RoomRef
from crewroom.chat.shapes import Message
from crewroom.kernel.calls import Call
from crewroom.kernel.ids import is_task
from crewroom.kernel.paging import limit_in_order
from crewroom.kernel.refusals import Conflict, Forbidden
from crewroom.kernel.shapes import Id, Input, Output, Position
from crewroom.kernel.verbs import verb
from crewroom.models import ledger
from crewroom.people.handles import Handle

ledger.ACCESS["request"] = requests.for_member


class Receipts(Output):
    receipts: list[Receipt]
    request: str | None
    """The request that it opened or, for an agent's message, that it is part of."""
    triage: Triage | None = None
    """Set when it named nobody, and the small model was asked."""
    nobody_woke: NobodyWoke | None = None
    """Why, when it asked no agent and went to no triage."""
    steered: list[str] = Field(default=[])
    """The agents that were already at work, and were shown it in the middle of their turns."""


class ListRequests(Input):
    room: RoomRef | None = None
    after: Position | None = None
    """Only those opened by a message with a higher `seq`."""
    before: Position | None = None
    open: bool = False
    """Only those with a receipt that has not ended."""
    limit: int = Field(default=200, ge=1, le=1_000)


class Requests(Output):
    requests: list[Request]


class WhichRequest(Input):
    request: Id


class WhichReceipts(WhichRequest):
    agent: Handle | None = None
    """By default, every agent that was asked."""


@verb("chat_receipts", risk="safe", audience="everyone")
async def list_receipts(call: Call, args: WhichMessage) -> Receipts:
    """Say who was woken for a message and where each stands, or why nobody was."""
    _, message = await messages.for_member(call, args.message)
    found = await _receipts_of(call, message)
    return found.model_copy(update={"steered": await steering.steered_by(call, message)})


async def _receipts_of(call: Call, message: Message) -> Receipts:
    for request in await requests.select(call, "message = $1", message.id):
        return Receipts(receipts=request.receipts, request=request.id, triage=request.triage)
    if handoff := await call.db.fetchrow(
        "SELECT request, agents FROM handoffs WHERE message = $1", message.id
    ):
        (request,) = await requests.select(call, "id = $1", handoff["request"])
        woken = [each for each in request.receipts if each.agent in handoff["agents"]]
        if await rooms.find(call, request.room):
            return Receipts(receipts=woken, request=request.id)
        # These two may come from its turn in the room that the caller cannot read.
        bare = [each.model_copy(update={"reason": None, "turn": None}) for each in woken]
        return Receipts(receipts=bare, request=None)
    return Receipts(receipts=[], request=None, nobody_woke=await silences.explain(call, message))


@verb("request_list", risk="safe", audience="members")
async def list_requests(call: Call, args: ListRequests) -> Requests:
    """List requests with their receipts, newest first, in one room or in all that you may read."""
    where, values = await rooms.one_or_all(call, args.room, "requests.room")
    for condition, seq in (("seq >", args.after), ("seq <", args.before)):
        if seq is not None:
            values.append(seq)
            where += f" AND {condition} ${len(values)}"
    order = "seq" if args.room and (args.after, args.before) != (None, None) else "created_at"
    if args.open:
        # Sorting by an expression keeps the planner from walking all of history in search of the open ones.
        where, order = f"{where} AND {requests.OPEN}", "created_at AT TIME ZONE 'UTC'"
    found = await requests.select(
        call, f"{where} ORDER BY {order} DESC {limit_in_order(f'${len(values) + 1}')}", *values, args.limit
    )
    return Requests(requests=found)


@verb("request_get", risk="safe", audience="members")
async def get_request(call: Call, args: WhichRequest) -> Request:
    """Get a request with its budget and its receipts."""
    return await requests.for_member(call, args.request)


@verb("turn_stop", risk="normal")
async def stop_turn(call: Call, args: WhichTurn) -> Turn:
    """Stop a turn, and the processes that it started."""
    turn = await turns.for_member(call, args.turn, lock=True)
    if turn.live:
        await ending.finish(call, turn, "cancelled", "stopped", _stopped_by(call))
    return await turns.for_member(call, turn.id)


@verb("request_stop", risk="normal")
async def stop_request(call: Call, args: WhichReceipts) -> Request:
    """Stop the turns that work on a request, and drop what still waits."""
    request = await requests.for_member(call, args.request, lock=True)
    agent = await _handle(call, args)
    if agent is None:
        await call.db.execute("UPDATE requests SET stopped_at = clock_timestamp() WHERE id = $1", request.id)
        await call.emit(REQUEST_STOPPED, Stopped(request=request.id, by=call.caller.handle))
        await floor.call_off(call, "request = $1", request.id)
        await triage.call_off(call, request.id, _stopped_by(call))
    mine = "request = $1 AND agent = coalesce($2, agent)"
    # First, so that a turn which is just starting in another room is found below.
    await requests.conclude(
        call,
        f"{mine} AND turn IS NULL",
        request.id,
        agent,
        state="cancelled",
        code="stopped",
        reason=_stopped_by(call),
    )
    for row in await call.db.fetch(
        f"SELECT DISTINCT turn FROM asks WHERE {mine} AND turn IS NOT NULL", request.id, agent
    ):
        _, turn = await turns.locked(call, row["turn"])
        if turn.live:
            await requests.requeue(call, "turn = $1 AND request <> $2", turn.id, request.id)
            await ending.finish(call, turn, "cancelled", "stopped", _stopped_by(call))
    return await budgets.lift_idle_pause(call, request.id)


@verb("request_continue", risk="always_confirm")
async def continue_request(call: Call, args: WhichRequest) -> Request:
    """Let a paused request go on, with a fresh budget."""
    request = await requests.for_member(call, args.request, lock=True)
    if not request.paused:
        raise Conflict("not_paused", "This request is not paused. Someone may have continued or stopped it.")
    return await budgets.reopen(call, request.id)


@verb("request_retry", risk="normal")
async def retry_request(call: Call, args: WhichReceipts) -> Request:
    """Ask again the agents whose receipts failed or were cancelled, or the triage that failed."""
    request = await requests.for_member(call, args.request, lock=True)
    failed_triage = request.triage and request.triage.state == "failed"
    if failed_triage and not (await messages.by_id(call, request.message or "")).deleted:
        await triage.enqueue(call, request.id)
        return await requests.for_member(call, request.id)
    rows = await call.db.fetch(
        "SELECT agent, cause, asked_by FROM receipts"
        " WHERE request = $1 AND agent = coalesce($2, agent) AND state IN ('failed', 'cancelled')"
        " AND NOT EXISTS (SELECT FROM messages WHERE id = asked_by AND deleted)",
        request.id,
        await _handle(call, args),
    )
    if not rows:
        raise Conflict(
            "nothing_to_retry", "Nothing here has failed or was stopped. Post a new message instead."
        )
    for row in rows:
        by = await messages.by_id(call, row["asked_by"]) if row["asked_by"] else None
        await _require_command(call, row["agent"], request.id)
        if by and by.notice and is_task(by.room):
            await call.emit(TASK_ASKED_AGAIN, AskedAgain(task=by.room, by=call.caller.handle))
        else:
            await requests.ask(
                call, request.id, row["agent"], row["cause"], by.room if by else request.room, by
            )
    return await budgets.reopen(call, request.id)


@verb("request_pass", risk="safe", audience="members")
async def pass_request(call: Call, args: WhichMessage) -> Receipts:
    """As an external agent, say that you will not answer a message."""
    _, message = await messages.for_member(call, args.message, lock=True)
    await requests.conclude(
        call, "message = $1 AND agent = $2 AND turn IS NULL", message.id, call.caller.handle, state="passed"
    )
    return await list_receipts(call, args)


@verb("conversation_compact", risk="normal")
async def compact(call: Call, args: WhichConversation) -> Request:
    """Have an agent's engine summarise its conversation in a room, to free its context."""
    room, agent = await conversations.for_member(call, args)
    request = await requests.create(call, room.id, call.caller.handle, None)
    await _require_command(call, agent.handle, request)
    await requests.ask(call, request, agent.handle, "compact", room.id, None)
    return await requests.publish(call, request)


async def _require_command(call: Call, agent: str, request: str) -> None:
    if not await commanding.allows(call, agent, request, call.caller.handle):
        raise Forbidden("not_allowed", f"@{agent} cannot be asked. {commanding.REFUSED}")


async def _handle(call: Call, args: WhichReceipts) -> str | None:
    return (await roster.named(call, args.agent, removed_too=True)).handle if args.agent else None


def _stopped_by(call: Call) -> str:
    return f"Stopped by @{call.caller.handle}."
