"""Looking into the folder in which an agent works for a room or a task."""

from pathlib import PureWindowsPath

from crewroom.agents import computers, roster
from crewroom.agents.computer_folders import FolderPath
from crewroom.agents.computer_questions import Questions
from crewroom.agents.conversations import WhichConversation
from crewroom.chat import rooms
from crewroom.kernel.calls import Call, Visit
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import BadInput, Forbidden, NotFound
from crewroom.kernel.shapes import Output, Position
from crewroom.kernel.verbs import verb
from crewroom.wire.folders import PIECE_BYTES, FolderItem, FolderView, ViewFolder

# A worktree holds a room's work even if no tool changed it.
_USED_FOR_OTHERS = """
    SELECT DISTINCT place ->> 1 AS folder
    FROM conversations JOIN rooms ON rooms.id = room, jsonb_array_elements(places) place
    WHERE place ->> 0 = $1 AND NOT may_read(rooms, $2, $3) AND (rooms.project IS NOT NULL OR EXISTS (
        SELECT FROM turns JOIN steps ON steps.turn = turns.id
        WHERE (turns.agent, turns.room) = (conversations.agent, conversations.room)
            AND (steps.changes OR steps.status = 'running')
    ))
"""


class InAgentsFolder(WhichConversation):
    path: FolderPath = "."
    """Relative to the working folder."""


class ReadInFolder(WhichConversation):
    path: FolderPath
    offset: Position = 0
    """In bytes."""


class FolderContents(Output):
    folder: str
    """The working folder, on the agent's computer."""
    items: list[FolderItem]
    truncated: bool


class FilePiece(Output):
    size: int
    """Of the whole file."""
    content: str
    """Base64."""
    next_offset: int | None
    """Null at the end of the file."""


@verb("folder_list", risk="safe")
async def list_folder(visit: Visit, args: InAgentsFolder) -> FolderContents:
    """List what is in the folder where an agent works for a room or a task, or in a folder inside that."""
    seen = await _view(visit, args, args.path, None)
    return FolderContents(folder=seen.root, items=seen.items, truncated=seen.more)


@verb("folder_read", risk="safe")
async def read_file(visit: Visit, args: ReadInFolder) -> FilePiece:
    """Read a file of an agent's working folder, 512 KiB at a time."""
    seen = await _view(visit, args, args.path, args.offset)
    end = args.offset + PIECE_BYTES
    return FilePiece(size=seen.size, content=seen.content, next_offset=end if end < seen.size else None)


async def _view(visit: Visit, which: WhichConversation, path: str, offset: int | None) -> FolderView:
    async with visit.call() as call:
        computer, agent, folder = await _whereabouts(call, which)
    question = ViewFolder(question=new_id("question"), agent=agent, folder=folder, path=path, offset=offset)
    reply = await visit.node.part(Questions).ask(computer, question)
    # Only the computer knows where links lead. This comes first, since a problem too tells what is there.
    if reply.view:
        async with visit.call() as call:
            await _require_nothing_private(call, computer, reply.view.path)
    if reply.problem or not reply.view:
        raise BadInput("bad_path", reply.problem or "The computer showed nothing. Try again.")
    return reply.view


async def _whereabouts(call: Call, which: WhichConversation) -> tuple[str, str, str | None]:
    """The agent's computer, its id, and the folder, unless that is its own."""
    room = await rooms.for_member(call, which.room)
    agent = await roster.named(call, which.agent)
    last = await call.db.fetchval(
        "SELECT places -> -1 FROM conversations WHERE agent = $1 AND room = $2", agent.handle, room.id
    )
    if not agent.computer or not last or last[0] != agent.computer:
        raise NotFound(
            "no_folder", f"@{agent.handle} has not worked here on a computer yet. Ask it something."
        )
    if not await computers.may_command(call, agent.computer, call.caller.handle):
        computer = await computers.named(call, agent.computer)
        raise Forbidden(
            "folder_not_yours",
            f"These files are on {computer.name}, whose agents you may not command. "
            f"Ask {computers.keeper(computer)} to allow it.",
        )
    # A folder that was taken from the room is closed at once, and not after the next turn.
    return agent.computer, agent.id, last[1] if room.project else room.folders.get(agent.computer)


async def _require_nothing_private(call: Call, computer: str, path: str) -> None:
    rows = await call.db.fetch(_USED_FOR_OTHERS, computer, *rooms.reader_of(call))
    # The disk may ignore case, and may be one of Windows.
    if any(PureWindowsPath(path.casefold()).is_relative_to(row["folder"].casefold()) for row in rows):
        raise Forbidden(
            "folder_shared",
            "This folder also holds work for a private room that you are not in. "
            "Ask the agent to attach the file, or give this room a working folder of its own.",
        )
