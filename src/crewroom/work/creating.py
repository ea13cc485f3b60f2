"""Putting a new task on the board, wherever it was asked for."""

import re
from dataclasses import dataclass, field
from datetime import date

from crewroom.attention import requests
from crewroom.chat import membership, messages, rooms
from crewroom.chat.shapes import Notice
from crewroom.kernel.calls import Change
from crewroom.kernel.files import File
from crewroom.kernel.refusals import Conflict
from crewroom.work import commissions, tasks
from crewroom.work.shapes import Origin, Task

DEFAULT_PRIORITY = 5
MOST_OPEN = 10_000
MOST_PER_REQUEST = 200
_ROOM_NAME = 80


@dataclass(kw_only=True)
class NewTask:
    """Every id and handle in it has been checked."""

    title: str
    description: str = ""
    criteria: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    attachments: list[File] = field(default_factory=list)
    priority: int = DEFAULT_PRIORITY
    assignee: str | None = None
    for_crew: bool = False
    labels: list[str] = field(default_factory=list)
    capabilities: list[str] = field(default_factory=list)
    due: date | None = None
    project: str | None = None
    parent: str | None = None
    plan: str | None = None
    depends_on: list[str] = field(default_factory=list)
    origin: Origin | None = None
    follows: str | None = None
    """The room that its readers are taken from, where that is not its origin."""
    origin_turn: str | None = None
    request: str | None = None
    branch: str | None = None


async def origin_of_a_turn(change: Change, room: str, thread: str | None, request_id: str) -> Origin:
    (request,) = await requests.select(change, "id = $1", request_id)
    if request.room == room:
        return Origin(room=room, message=request.message, seq=request.seq, thread=request.thread)
    return Origin(room=room, message=None, seq=None, thread=thread)


async def readers_like(change: Change, room: str) -> list[str] | None:
    """What is asked for in a private room stays among its members. None means everyone."""
    private = await rooms.private_readers(change, [room])
    return sorted(private[room]) if private else None


async def create(
    change: Change,
    creator: str,
    new: NewTask,
    *,
    readers: list[str] | None,
    draft: bool,
    subagent: bool = False,
) -> Task:
    if not subagent:
        await _require_space(change, new.request)
    if new.parent:
        # Before the counter's lock, as a turn in the parent's own room takes them.
        await rooms.locked(change, new.parent)
    number: int = await change.db.fetchval(
        "INSERT INTO task_counters AS old (last) VALUES (1)"
        " ON CONFLICT (workspace_id) DO UPDATE SET last = old.last + 1 RETURNING last"
    )
    room = await rooms.insert_for_task(
        change,
        room_name(number, new.title),
        creator,
        new.project,
        private=readers is not None,
        subagent=subagent,
    )
    await membership.add(change, room, [creator, *(readers or []), *filter(None, [new.assignee])])
    columns = vars(new) | {
        "id": room.id,
        "number": number,
        "state": "draft" if draft else "open",
        "creator": creator,
        "sender": creator,
        "follows": None if readers is None else new.follows or (new.origin and new.origin.room),
        "branch": new.branch or _branch(number, new.title, room.id),
        **tasks.search_terms(new.title, new.description, new.criteria),
    }
    places = ", ".join(f"${place}" for place in range(1, len(columns) + 1))
    (row,) = await change.db.fetch(
        f"INSERT INTO tasks ({', '.join(columns)}, position)"
        f" VALUES ({places}, (SELECT coalesce(max(position), 0) + 1 FROM tasks)) RETURNING {tasks.COLUMNS}",
        *tasks.storable(columns),
    )
    task = Task(**row)
    await tasks.note(change, task, "created", creator, assignee=task.assignee)
    await commissions.share_attachments(change, task, creator)
    if not draft:
        await commissions.freeze(change, task, creator)
    await tasks.recount(change, task.parent)
    return await tasks.announce(change, task)


async def send(change: Change, draft: Task, sender: str) -> Task:
    await commissions.freeze(change, draft, sender)
    return await tasks.move(change, draft, "open", sender=sender)


async def may_be_shown_in(change: Change, task: Task, room: str) -> bool:
    """A card has the title as its text, for all who read that room."""
    readers, there = await readers_like(change, task.id), await readers_like(change, room)
    return readers is None or (there is not None and set(there) <= set(readers))


async def show_card(change: Change, task: Task, room: str, thread: str | None, author: str) -> None:
    notice = Notice(code="task", values={"task": task.id})
    await messages.store(change, room, author, f"{task.name}: {task.title}", thread=thread, notice=notice)


def room_name(number: int, title: str) -> str:
    return f"T-{number} {title}"[:_ROOM_NAME]


def _branch(number: int, title: str, task_id: str) -> str:
    """The end of the id keeps two workspaces that share a repository apart."""
    words = "-".join(re.findall(r"[a-z0-9]+", title.lower()))[:40].strip("-")
    return "crewroom/" + "-".join(filter(None, [str(number), words, task_id[-5:]]))


async def _require_space(change: Change, request: str | None) -> None:
    (row,) = await change.db.fetch(
        "SELECT (SELECT count(*) FROM tasks WHERE state <> 'closed'),"
        f" (SELECT count(*) FROM tasks WHERE request = $1 AND {tasks.ON_THE_BOARD})",
        request,
    )
    if row[0] >= MOST_OPEN:
        raise Conflict("board_full", f"The board holds {MOST_OPEN:,} tasks that are not closed. Close some.")
    if row[1] >= MOST_PER_REQUEST:
        raise Conflict("too_many_tasks", f"One request can make at most {MOST_PER_REQUEST} tasks.")
