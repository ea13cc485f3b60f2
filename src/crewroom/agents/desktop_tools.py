"""The two verbs with which an agent uses its computer's desktop."""

import base64
from typing import Literal

from crewroom.agents import approvals, computers, conversations, turns
from crewroom.agents.computer_questions import Questions
from crewroom.agents.computer_shapes import ComputerChanged
from crewroom.agents.desktop_shapes import DESKTOP_CHANGED, ActOnDesktop, LookAtDesktop
from crewroom.agents.shapes import TURN_UPDATED, Turn
from crewroom.kernel import files
from crewroom.kernel.calls import Call, Change, Visit, reacts_to
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import Conflict, Forbidden
from crewroom.kernel.shapes import Pictured
from crewroom.kernel.verbs import verb
from crewroom.wire.desktop import Seen, UseDesktop
from crewroom.wire.steps import ApprovalAsked

Order = LookAtDesktop | ActOnDesktop


@verb("desktop_observe", risk="dangerous", audience="everyone", listed_in="desktop", asks_for_itself=True)
async def observe(visit: Visit, args: LookAtDesktop) -> Pictured:
    """See your computer's desktop: its windows, a screenshot, or a window's accessibility tree. The
    [refs] that it gives last for 5 minutes of this turn."""
    return await _use(visit, "desktop_observe", args)


@verb("desktop_act", risk="dangerous", audience="everyone", listed_in="desktop", asks_for_itself=True)
async def act(visit: Visit, args: ActOnDesktop) -> Pictured:
    """Use the desktop's mouse and keyboard, and get a screenshot. Prefer a ref to coordinates."""
    return await _use(visit, "desktop_act", args)


async def _use(visit: Visit, tool: str, order: Order) -> Pictured:
    async with visit.call() as call:
        turn = await _allowed_turn(call)

    async def ask(stage: Literal["describe", "take", "do"], approved: str = "") -> Seen:
        use = UseDesktop(
            question=new_id("question"),
            turn=turn.id,
            agent=turn.agent,
            stage=stage,
            order=order,
            approved=approved,
        )
        reply = await visit.node.part(Questions).ask(turn.computer, use)
        if not reply.desktop:
            raise Conflict("upgrade_computer", reply.problem)
        if reply.desktop.refusal:
            raise Conflict(reply.desktop.refusal, reply.desktop.text)
        return reply.desktop

    # A reference means nothing to a person, so the computer first says what it stands for.
    title = (await ask("describe")).text
    detail = f"{title}\n\n{order.text}" if isinstance(order, ActOnDesktop) and order.text else title
    asked = ApprovalAsked(key="", tool=tool, risk="dangerous", kind=tool, title=title, detail=detail)
    await approvals.until_allowed(visit, turn.id, asked)
    async with visit.call() as call:
        turn = await _allowed_turn(call)
    if not turn.has_desktop:
        await ask("take")
        async with visit.call() as call:
            await turns.amend(call, await _allowed_turn(call), has_desktop=True)
    seen = await ask("do", title)
    return Pictured(text=seen.text, screenshot=await _keep(visit, turn, seen) if seen.picture else None)


async def _allowed_turn(call: Call) -> Turn:
    if call.caller.turn is None:
        raise Forbidden("turn_only", "Only an agent uses a desktop, during its turn. Ask one in a room.")
    _, turn = await turns.locked(call, call.caller.turn.id)
    if not turn.live:
        raise conversations.turn_is_over()
    if not (computer := await computers.by_id(call, turn.computer)).desktop_control:
        raise Forbidden(
            "desktop_off",
            f"Desktop control is off on {computer.name}. Only {computers.keeper(computer)} can turn it on.",
        )
    return turn


@reacts_to(TURN_UPDATED)
async def tell_whoever_watches(change: Change, turn: Turn) -> None:
    if turn.has_desktop:
        await change.emit(DESKTOP_CHANGED, ComputerChanged(computer=turn.computer))


async def _keep(visit: Visit, turn: Turn, seen: Seen) -> str:
    picture = base64.b64decode(seen.picture)
    file = await files.store_bytes(visit.node, visit.caller.workspace, turn.agent, "screenshot.jpg", picture)
    async with visit.call() as call:
        await call.db.execute("INSERT INTO screenshots (file, room) VALUES ($1, $2)", file.id, turn.room)
    return file.id
