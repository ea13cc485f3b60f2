"""Who has a desktop, and taking it away from them."""

from crewroom.agents import computers, turns
from crewroom.agents.computer_shapes import ComputerChanged
from crewroom.agents.computer_verbs import WhichComputer
from crewroom.agents.desktop_shapes import DESKTOP_TURNED_OFF, DesktopInUse
from crewroom.agents.shapes import Turn
from crewroom.attention import ending
from crewroom.chat import rooms
from crewroom.kernel.calls import Call, Change, reacts_to
from crewroom.kernel.shapes import Done, Nothing, Output
from crewroom.kernel.verbs import verb


class DesktopsInUse(Output):
    desktops: list[DesktopInUse]


@verb("desktop_list", risk="safe")
async def list_desktops(call: Call, args: Nothing) -> DesktopsInUse:
    """List the desktops that agents have now: on your computers, and for the rooms that you may read."""
    return DesktopsInUse(
        desktops=[
            DesktopInUse(
                computer=turn.computer,
                agent=turn.agent,
                turn=turn.id if readable else None,
                room=turn.room if readable else None,
            )
            for turn, readable in await _my_business(call)
        ]
    )


@verb("desktop_stop", risk="normal")
async def stop_desktop(call: Call, args: WhichComputer) -> Done:
    """Stop the turn that has a computer's desktop, if `desktop_list` shows you one."""
    computer = await computers.named(call, args.computer)
    for turn, _ in await _my_business(call):
        if turn.computer == computer.id:
            await _stop(call, turn.id, "stopped", f"Stopped by @{call.caller.handle}.")
    return Done()


@reacts_to(DESKTOP_TURNED_OFF)
async def stop_when_turned_off(change: Change, changed: ComputerChanged) -> None:
    for turn in await turns.select(change, "live AND has_desktop AND computer = $1", changed.computer):
        await _stop(change, turn.id, "desktop_off", "Desktop control was turned off on its computer.")


async def stop_at_the_screen(change: Change, turn_id: str) -> None:
    await _stop(change, turn_id, "stopped_at_screen", "Someone at its computer's screen stopped it.")


async def _my_business(call: Call) -> list[tuple[Turn, bool]]:
    """Each with whether the caller may read its room."""
    found = []
    for turn in await turns.select(call, "live AND has_desktop"):
        readable = await rooms.find(call, turn.room) is not None
        if readable or await computers.owns(call, turn.computer, call.caller.handle):
            found.append((turn, readable))
    return found


async def _stop(change: Change, turn_id: str, code: str, reason: str) -> None:
    _, turn = await turns.locked(change, turn_id)
    if turn.live:
        await ending.finish(change, turn, "cancelled", code, reason)
