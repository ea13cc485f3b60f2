"""A room's figure: choosing it, telling its agents what it can do, and moving it."""

import json

from crewroom.agents import roster
from crewroom.attention import briefings, prompts
from crewroom.attention.briefings import Briefing
from crewroom.chat import rooms
from crewroom.chat.rooms import RoomRef, WhichRoom
from crewroom.chat.shapes import Room
from crewroom.figures import library
from crewroom.figures.shapes import FIGURE_PLAYED, FigurePlayed
from crewroom.figures.verbs import FigureRef
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.refusals import BadInput, Conflict, Forbidden
from crewroom.kernel.shapes import Done, Id, Input
from crewroom.kernel.verbs import verb

_TOLD = """\
People here see you as a 3D figure, which talks by itself as you answer. When a gesture suits the moment, \
or is asked for, call figure_play before you answer. Most answers need none. These names are only labels:
motions: {motions}
expressions: {expressions}"""


class ChooseFigure(WhichRoom):
    figure: FigureRef | None
    """A model's id or name, or null for none."""


class Play(Input):
    motion: Id | None = None
    expression: Id | None = None
    """Shown for a few seconds."""
    room: RoomRef | None = None
    """Needed outside a turn."""


@verb("room_figure", risk="normal")
async def choose_figure(call: Call, args: ChooseFigure) -> Room:
    """Choose the 3D avatar that stands for the agents of a room or DM, or switch it off."""
    # Before the room's lock, as deleting a model takes them.
    model = await library.named(call, args.figure, "FOR KEY SHARE") if args.figure else None
    room = await rooms.for_member(call, args.room, lock=True)
    rooms.require_joined(call, room)
    if room.kind not in ("group", "direct"):
        raise BadInput("no_figure_here", "A task or a mail thread has no 3D avatar. Choose a room or a DM.")
    if model and model["kind"] != "model":
        raise BadInput("not_a_model", "That is a motion. Choose a model, which comes from a .vrm file.")
    return await rooms.update(call, room, figure=model["id"] if model else None)


@verb("figure_play", risk="safe", audience="everyone", listed_in="figure")
async def play(call: Call, args: Play) -> Done:
    """Have this room's 3D avatar play a motion, show an expression, or both."""
    turn = call.caller.turn
    if not (ref := args.room or (turn and turn.room)):
        raise BadInput("bad_input", "room: name the room whose 3D avatar is to move.")
    room = await rooms.for_member(call, ref)
    rooms.require_joined(call, room)
    rooms.require_open(room)
    if turn and room.id != turn.room:
        raise Forbidden("other_figure", "A turn moves only its own room's 3D avatar. Leave out `room`.")
    if not room.figure:
        raise Conflict("no_figure", "This room has no 3D avatar. A person can choose one in its details.")
    if not (args.motion or args.expression):
        raise BadInput("bad_input", "motion: give a motion, an expression or both.")
    computer = (await roster.named(call, call.caller.handle)).computer if turn else None
    model = await library.by_id(call, room.figure, told_on=computer)
    played = FigurePlayed(
        room=room.id,
        member=call.caller.handle,
        motion=_one_of(model.motions, args.motion, "motion"),
        expression=_one_of(model.expressions, args.expression, "expression"),
    )
    await call.emit(FIGURE_PLAYED, played, room=room.id)
    return Done()


def _one_of(names: list[str], asked: str | None, what: str) -> str | None:
    if asked is None or asked in names:
        return asked
    for name in names:
        if name.casefold() == asked.casefold():
            return name
    raise BadInput(
        "cannot_play", f"This model has no such {what}. It has: {_listed(names)}.", available=names
    )


def _listed(names: list[str]) -> str:
    return prompts.defused(json.dumps(names, ensure_ascii=False))


@briefings.contributor
async def tell_of_the_figure(change: Change, briefing: Briefing) -> None:
    if briefing.room.figure and briefing.turn.purpose == "answer":
        model = await library.by_id(change, briefing.room.figure, told_on=briefing.turn.computer)
        briefing.sections.append(
            _TOLD.format(motions=_listed(model.motions), expressions=_listed(model.expressions))
        )
