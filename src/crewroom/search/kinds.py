"""How each kind is found. Who may read it is its own package's rule."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from urllib.parse import urlencode

from crewroom.chat import rooms, search, terms
from crewroom.chat.shapes import Message
from crewroom.kernel.calls import Call
from crewroom.kernel.ids import MAIL
from crewroom.kernel.refusals import NotFound
from crewroom.knowledge.documents import documents
from crewroom.knowledge.memory.reading import QueryMemory, query_memory
from crewroom.mail import mails
from crewroom.people import members
from crewroom.search import indexes
from crewroom.search.excerpts import around, enough_of, pattern
from crewroom.search.indexes import Indexed
from crewroom.search.shapes import Hit, HitKind, SearchWorkspace
from crewroom.work import tasks

Found = tuple[list[Hit], bool]
"""The hits, and whether there are more."""

_TASKS = Indexed("tasks", ("title_terms", "terms"), "number")
# A document's terms are long, so fewer are looked through.
_DOCUMENTS = Indexed("documents", ("name_terms", "terms"), "updated_at", first_look=200)
# An id begins with its time.
_MAILS = Indexed("mails", ("terms",), "id")
# A stranger's words reach a turn only through `mail_read`, which asks a person first. Replies repeat some.
_WITH_NO_STRANGER = """NOT EXISTS (
    SELECT FROM mails theirs
    WHERE theirs.thread = mails.thread AND theirs.state = 'received' AND NOT theirs.trusted OFFSET 0
)"""
# A mail also stands in its thread's room as a message, and would be found twice. An agent's final text
# becomes a mail only after it is posted, so it has no mail's id as its nonce.
_IS_A_MAIL = f"""found.room ^@ '{MAIL}_' AND (coalesce(found.nonce, '') ^@ '{mails.ID_PREFIX}_' OR EXISTS (
    SELECT FROM mails WHERE thread = found.room AND found.id = ANY (messages) OFFSET 0
))"""


def _with_files(text: str, names: Iterable[str]) -> str:
    return "\n".join([text, *names])


async def _tasks(call: Call, args: SearchWorkspace) -> Found:
    readable = f"{tasks.ON_THE_BOARD} AND {tasks.READABLE}"
    ids = await indexes.newest(call, _TASKS, args.query, args.limit + 1, readable)
    with suppress(NotFound):
        ids = [*dict.fromkeys([(await tasks.for_member(call, args.query)).id, *ids])]
    return [
        Hit(
            kind="task",
            id=task.id,
            title=f"{task.name} {task.title}",
            excerpt=around("\n".join([task.description, *task.criteria]), args.query),
            author=task.creator,
            at=task.moved_at,
            url=f"/tasks/{task.id}",
        )
        for task in await tasks.select(
            call, "id = ANY ($1) ORDER BY array_position($1, id)", ids[: args.limit]
        )
    ], len(ids) > args.limit


async def _documents(call: Call, args: SearchWorkspace) -> Found:
    readable = f"NOT archived AND {documents.READABLE}"
    ids = await indexes.newest(call, _DOCUMENTS, args.query, args.limit + 1, readable)
    rows = await call.db.fetch(
        f"""
        SELECT id, name, updated_by, updated_at, (
            SELECT {enough_of("text", "$2")} FROM document_versions
            WHERE document = documents.id AND version = documents.version
        ) AS text
        FROM documents WHERE id = ANY ($1) ORDER BY array_position($1, id)
        """,
        *(ids[: args.limit], pattern(args.query)),
    )
    return [
        Hit(
            kind="document",
            id=row["id"],
            title=row["name"],
            excerpt=around(row["text"], args.query),
            author=row["updated_by"],
            at=row["updated_at"],
            url=f"/documents/{row['id']}",
        )
        for row in rows
    ], len(ids) > args.limit


async def _memories(call: Call, args: SearchWorkspace) -> Found:
    found = await query_memory(call, QueryMemory(query=args.query, limit=args.limit))
    return [
        Hit(
            kind="memory",
            id=entry.id,
            title=entry.type,
            excerpt=around(entry.text, args.query),
            author=entry.author,
            at=entry.updated_at,
            url=f"/memory?entry={entry.id}",
        )
        for entry in found.memories
        if not found.closest
    ], found.more


async def _mails(call: Call, args: SearchWorkspace) -> Found:
    unguarded = _WITH_NO_STRANGER if call.caller.turn else "true"
    readable = f"{mails.CURRENT} AND {unguarded} AND {rooms.readable('mails.thread')}"
    ids = await indexes.newest(call, _MAILS, args.query, args.limit + 1, readable)
    rows = await call.db.fetch(
        f"""
        SELECT id, thread, subject, sender, attachments, created_at, {enough_of("text", "$2")} AS text,
            (SELECT seq FROM messages WHERE id = mails.messages[1]) AS seq
        FROM mails WHERE id = ANY ($1) ORDER BY array_position($1, id)
        """,
        *(ids[: args.limit], pattern(args.query)),
    )
    return [
        Hit(
            kind="mail",
            id=row["id"],
            title=row["subject"],
            excerpt=around(
                _with_files(row["text"], (each["name"] for each in row["attachments"])), args.query
            ),
            author=row["sender"],
            room=row["thread"],
            at=row["created_at"],
            url=f"/mail/{row['thread']}" + (f"?at={row['seq']}" if row["seq"] else ""),
        )
        for row in rows
    ], len(ids) > args.limit


async def _messages(call: Call, args: SearchWorkspace) -> Found:
    room = (await rooms.for_member(call, args.room)).id if args.room else None
    author = (await members.named(call, args.author, removed_too=True)).handle if args.author else None
    query = terms.query_for(args.query)
    found = await search.newest(call, query, room, author, args.limit + 1, unless=_IS_A_MAIL)
    names = await call.db.fetch(
        "SELECT id, name FROM rooms WHERE id = ANY ($1)", [each.room for each in found]
    )
    name_of = {row["id"]: row["name"] for row in names}
    return [
        Hit(
            kind="message",
            id=message.id,
            title=name_of[message.room],
            excerpt=around(
                _with_files(message.text, (each.name for each in message.attachments)), args.query
            ),
            author=message.author,
            room=message.room,
            thread=message.thread,
            at=message.created_at,
            url=_url_of(message),
        )
        for message in found[: args.limit]
    ], len(found) > args.limit


def _url_of(message: Message) -> str:
    thread = {"thread": message.thread} if message.thread else {}
    return f"/rooms/{message.room}?{urlencode({'at': message.seq, **thread})}"


FINDERS: dict[HitKind, Callable[[Call, SearchWorkspace], Awaitable[Found]]] = {
    "task": _tasks,
    "document": _documents,
    "memory": _memories,
    "mail": _mails,
    "message": _messages,
}
