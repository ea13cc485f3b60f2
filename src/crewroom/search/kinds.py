"""How each kind is found. Who may read it is its own package's rule."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from urllib.parse import urlencode

from crewroom.chat import rooms, search, terms
from crewroom.chat.shapes import Message
from crewroom.kernel.calls import Call
from crewroom.kernel.files import File
from crewroom.kernel.ids import is_mail
from crewroom.kernel.refusals import NotFound
from crewroom.knowledge.documents import documents
from crewroom.knowledge.memory.reading import QueryMemory, query_memory
from crewroom.mail import mails
from crewroom.people import members
from crewroom.search import indexes
from crewroom.search.excerpts import around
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
_MOST_MAILS_PASSED = 200


def _with_files(text: str, files: Iterable[File]) -> str:
    return "\n".join([text, *(file.name for file in files)])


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
    found = await documents.select(call, "id = ANY ($1) ORDER BY array_position($1, id)", ids[: args.limit])
    hits = []
    for document in found:
        # One at a time, since each may be long.
        text = await call.db.fetchval(
            "SELECT text FROM document_versions WHERE document = $1 AND version = $2",
            *(document.id, document.version),
        )
        hits.append(
            Hit(
                kind="document",
                id=document.id,
                title=document.name,
                excerpt=around(text, args.query),
                author=document.updated_by,
                at=document.updated_at,
                url=f"/documents/{document.id}",
            )
        )
    return hits, len(ids) > args.limit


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
    # A stranger's words reach a turn only through `mail_read`, which asks a person first.
    unguarded = "(state <> 'received' OR trusted)" if call.caller.turn else "true"
    readable = f"{mails.CURRENT} AND {unguarded} AND {rooms.readable('mails.thread')}"
    ids = await indexes.newest(call, _MAILS, args.query, args.limit + 1, readable)
    hits = []
    for mail_id in ids[: args.limit]:
        for mail in await mails.select(call, "id = $1", mail_id):
            seq = await call.db.fetchval("SELECT min(seq) FROM messages WHERE id = ANY ($1)", mail.messages)
            hits.append(
                Hit(
                    kind="mail",
                    id=mail.id,
                    title=mail.subject,
                    excerpt=around(_with_files(mail.text, mail.attachments), args.query),
                    author=mail.sender,
                    room=mail.thread,
                    at=mail.created_at,
                    url=f"/mail/{mail.thread}" + (f"?at={seq}" if seq else ""),
                )
            )
    return hits, len(ids) > args.limit


async def _without_mails(call: Call, found: list[Message]) -> list[Message]:
    """A mail also stands in its thread's room as a message, and would be found twice."""
    found = [each for each in found if not (is_mail(each.room) and mails.is_id(each.nonce))]
    # An agent's final text becomes a mail only after it is posted, so it has no such nonce.
    threads = [each.room for each in found if is_mail(each.room)]
    if not threads:
        return found
    rows = await call.db.fetch("SELECT unnest(messages) AS id FROM mails WHERE thread = ANY ($1)", threads)
    replies = {row["id"] for row in rows}
    return [each for each in found if each.id not in replies]


async def _messages(call: Call, args: SearchWorkspace) -> Found:
    room = (await rooms.for_member(call, args.room)).id if args.room else None
    author = (await members.named(call, args.author, removed_too=True)).handle if args.author else None
    for most in (args.limit + 1, args.limit + _MOST_MAILS_PASSED):
        matches = await search.newest(call, terms.query_for(args.query), room, author, most)
        found = await _without_mails(call, matches)
        if len(found) > args.limit or len(matches) < most:
            break
    names = await call.db.fetch(
        "SELECT id, name FROM rooms WHERE id = ANY ($1)", [each.room for each in found]
    )
    name_of = {row["id"]: row["name"] for row in names}
    return [
        Hit(
            kind="message",
            id=message.id,
            title=name_of[message.room],
            excerpt=around(_with_files(message.text, message.attachments), args.query),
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
