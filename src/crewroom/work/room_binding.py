"""A room that is bound to a project: each turn there gets a worktree with the project's code."""

from crewroom.agents import computers
from crewroom.attention import briefings
from crewroom.attention.briefings import Briefing
from crewroom.chat import rooms
from crewroom.chat.rooms import WhichRoom
from crewroom.chat.shapes import Room
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.refusals import BadInput
from crewroom.kernel.verbs import verb
from crewroom.wire.git import Checkout
from crewroom.work import checkouts, projects, room_prompts, room_turns, tasks
from crewroom.work.fields import ProjectRef
from crewroom.work.projects import Project


class BindRoom(WhichRoom):
    project: ProjectRef | None
    """Null unbinds the room."""


@verb("room_project", risk="dangerous")
async def bind_room(call: Call, args: BindRoom) -> Room:
    """Bind a room to a project. Its agents then read that code, and what they change becomes a task."""
    room = await rooms.for_member(call, args.room, lock=True)
    if room.kind == "task":
        raise BadInput("is_a_task", "That is a task's room. Change the task's project instead.")
    if room.kind == "mail":
        raise BadInput("mail_room", "A mail thread cannot be bound to a project. Make a task of it instead.")
    rooms.require_joined(call, room)
    rooms.require_open(room)
    return await rooms.update(
        call, room, project=args.project and (await projects.for_work(call, args.project)).id
    )


async def may_change(change: Change, project: Project, *members: str) -> bool:
    """A change is checked on the project's computer, so to make one is to command that."""
    if project.archived or (await computers.by_id(change, project.computer)).revoked:
        return False
    return all([await computers.may_command(change, project.computer, member) for member in members])


@briefings.contributor
async def add_the_project(change: Change, briefing: Briefing) -> None:
    room, agent = briefing.room, briefing.agent
    if room.project is None or room.kind == "task":
        return
    project = await projects.by_id(change, room.project)
    elsewhere = agent.computer != project.computer
    if elsewhere and not project.remote:
        briefing.sections.append(room_prompts.out_of_reach(project))
        return
    begun = await room_turns.begin(change, briefing.turn, project)
    asking = await room_turns.asking(change, briefing.turn, begun)
    briefing.checkout = Checkout(
        repository=projects.repository(project, agent.computer),
        kind="room",
        name=f"{room.id}.{agent.id}",
        branch=begun.branch,
        commit=begun.commit,
        author=checkouts.author(agent.handle),
        subject=asking.title,
    )
    earlier = await tasks.by_id(change, begun.task) if begun.task else None
    allowed = await may_change(change, project, agent.handle, *asking.members)
    briefing.sections.append(room_prompts.bound(project, earlier, elsewhere=elsewhere, allowed=allowed))
