"""The documents table: the one place that finds, stores and changes a document."""

import asyncio
from itertools import accumulate
from typing import Any

import asyncpg

from crewroom.agents.shapes import WORK_MOVED
from crewroom.attention import commanding
from crewroom.chat import rooms, terms
from crewroom.chat.shapes import Room
from crewroom.kernel.calls import Call, Change
from crewroom.kernel.database import assignments
from crewroom.kernel.ids import is_task, new_id
from crewroom.kernel.refusals import Conflict, NotFound
from crewroom.kernel.shapes import Done
from crewroom.knowledge.documents import diffs, marks
from crewroom.knowledge.documents.diffs import Diff
from crewroom.knowledge.documents.shapes import (
    DOCUMENT_UPDATED,
    DOCUMENT_WRITTEN,
    Document,
    WhichDocument,
    name_key,
)

# PostgreSQL refuses a tsvector of more than a megabyte.
_MOST_TERM_BYTES = 900_000

_DERIVED = {
    "lock": "CASE WHEN locked_until > clock_timestamp()"
    " THEN jsonb_build_object('holder', locked_by, 'expires_at', locked_until) END",
    "conflicts": "(SELECT count(*) FROM document_conflicts WHERE document = documents.id AND state = 'open')",
}
COLUMNS = ", ".join(f"{_DERIVED.get(name, name)} AS {name}" for name in Document.model_fields)
# With the two values of `rooms.reader_of` as $1 and $2.
READABLE = "(NOT documents.private OR may_read_document(documents.id, documents.room, $1, $2))"

# What a name means in the room $3: that room's own document, or in a private task ($4) one that all of its
# readers may read. After those, a present name comes before a former one, and a shared before a private one.
_MEANINGS = f"""
    SELECT key, id, private, name_key <> key AS former, CASE
        WHEN private AND room = $3 THEN 0
        WHEN private AND $4 AND may_read_document(id, room, $1, $3) THEN 1
        ELSE 2
    END AS distance
    FROM document_names JOIN documents ON id = document WHERE key = ANY ($5) AND {READABLE}
    ORDER BY distance, former, private, taken_at DESC
"""


def no_such_document() -> NotFound:
    return NotFound(
        "no_such_document",
        "There is no such document, or it is in a room that you are not in. Check the list of documents.",
    )


async def select(change: Change, condition: str, *values: Any) -> list[Document]:
    rows = await change.db.fetch(f"SELECT {COLUMNS} FROM documents WHERE {condition}", *values)
    return [Document(**row) for row in rows]


async def by_id(change: Change, document_id: str) -> Document:
    (document,) = await select(change, "id = $1", document_id)
    return document


async def locked(change: Change, document_id: str) -> Document:
    await change.db.execute("SELECT FROM documents WHERE id = $1 FOR NO KEY UPDATE", document_id)
    return await by_id(change, document_id)


async def _meanings(
    change: Change, names: list[str], reader: tuple[list[str], str | None], room: str | None
) -> list[asyncpg.Record]:
    keys = [name_key(name) for name in names]
    return await change.db.fetch(_MEANINGS, *reader, room, bool(room and is_task(room)), keys)


async def named(
    change: Change, names: list[str], reader: tuple[list[str], str | None], room: str | None
) -> dict[str, Document]:
    """What each name means in `room`, without those that mean nothing to `reader` (see `rooms.reader_of`)."""
    if not names:
        return {}
    best = {row["key"]: row["id"] for row in reversed(await _meanings(change, names, reader, room))}
    meant = {name: best.get(name_key(name), name) for name in names}
    found = await select(change, f"id = ANY ($3) AND {READABLE}", *reader, [*meant.values()])
    by_its_id = {document.id: document for document in found}
    return {name: by_its_id[each] for name, each in meant.items() if each in by_its_id}


async def readable_in(change: Change, room: str, ids: list[str]) -> dict[str, Document]:
    """Those that all of a room's readers may read, by id."""
    found = await select(change, f"id = ANY ($3) AND {READABLE}", [], room, ids)
    return {document.id: document for document in found}


async def room_of(call: Call, ref: str | None) -> Room | None:
    """The one that is named, or else the turn's."""
    ref = ref or (call.caller.turn.room if call.caller.turn else None)
    return await rooms.for_member(call, ref) if ref else None


async def for_member(call: Call, which: WhichDocument, *, lock: bool = False) -> Document:
    """With `lock` it never guesses between namesakes, or private text could land in a shared document."""
    reader, room = rooms.reader_of(call), await room_of(call, which.room)
    meanings = await _meanings(call, [which.name], reader, room.id if room else None)
    alike = ["distance", "former"] + ["private"] * bool(not lock or which.room)
    rivals = [row for row in meanings if all(row[each] == meanings[0][each] for each in alike)]
    if len(rivals) > 1 and not rivals[0]["former"]:
        ids = [row["id"] for row in rivals]
        raise Conflict(
            "ambiguous_document",
            f"Several documents have that name. Give the room, or one of these ids: {', '.join(ids[:10])}.",
            documents=ids,
        )
    found = await select(call, f"id = $3 AND {READABLE}", *reader, rivals[0]["id"] if rivals else which.name)
    if not found:
        raise no_such_document()
    return await locked(call, found[0].id) if lock else found[0]


async def text_of(change: Change, document: str, version: int) -> str:
    """Version 0 is the empty text that came before the first."""
    text: str | None = await change.db.fetchval(
        "SELECT text FROM document_versions WHERE document = $1 AND version = $2", document, version
    )
    return text or ""


def require_version(document: Document, version: int, *, least: int = 1) -> None:
    if not least <= version <= document.version:
        raise NotFound("no_such_version", f"{document.name} has versions 1 to {document.version}.")


async def diff(change: Change, document: str, before: int, after: int) -> Diff:
    texts = [await text_of(change, document, version) for version in (before, after)]
    return await asyncio.to_thread(diffs.between, *texts)


async def insert(call: Call, name: str, room: Room | None) -> Document | None:
    """A document with no version yet, or None if the name is taken."""
    row = await call.db.fetchrow(
        "INSERT INTO documents (id, name, name_key, room, private, author, updated_by, name_terms)"
        f" VALUES ($1, $2, $3, $4, $5, $6, $6, $7) ON CONFLICT DO NOTHING RETURNING {COLUMNS}",
        *(new_id("document"), name, name_key(name), room and room.id, bool(room and room.private)),
        *(call.caller.handle, terms.as_tsvector(name)),
    )
    if row is None:
        return None
    await _record_name(call, row["id"], name)
    return Document(**row)


async def holder_of(change: Change, name: str, room: Room | None) -> Document:
    """The document that kept `insert` from taking this name, locked."""
    holder = await change.db.fetchval(
        "SELECT id FROM documents WHERE name_key = $1 AND CASE WHEN private THEN room ELSE '' END = $2",
        *(name_key(name), room.id if room and room.private else ""),
    )
    if holder is None:
        raise Conflict("name_taken", "A document had that name a moment ago. Try again.")
    return await locked(change, holder)


async def _record_name(change: Change, document: str, name: str) -> None:
    await change.db.execute(
        "INSERT INTO document_names (key, document) VALUES ($1, $2)"
        " ON CONFLICT (workspace_id, key, document) DO UPDATE SET taken_at = excluded.taken_at",
        *(name_key(name), document),
    )


async def update(change: Change, document: Document, **columns: Any) -> Document:
    if "name" in columns:
        columns["name_key"] = name_key(columns["name"])
        columns["name_terms"] = terms.as_tsvector(columns["name"])
        await _record_name(change, document.id, columns["name"])
    try:
        await change.db.execute(
            f"UPDATE documents SET {assignments(columns)} WHERE id = $1", document.id, *columns.values()
        )
    except asyncpg.UniqueViolationError:
        name = columns.get("name", document.name)
        raise Conflict("name_taken", f"Another document is called {name}. Pick another name.") from None
    return await announce(change, document.id)


async def lend(change: Change, document: Document, task: str) -> None:
    """Let a private task's readers at a private document."""
    if document.private:
        await change.db.execute(
            "INSERT INTO document_loans (document, room) SELECT $1, id FROM rooms WHERE id = $2 AND private"
            " ON CONFLICT DO NOTHING",
            *(document.id, task),
        )


async def announce(change: Change, document_id: str) -> Document:
    document = await by_id(change, document_id)
    await change.emit(DOCUMENT_UPDATED, document, room=document.room)
    return document


async def add_version(
    call: Call, document: Document, text: str, summary: str, restores: int | None = None
) -> Document:
    """The caller holds the document's lock. A text that has not changed makes no version."""
    caller, before = call.caller, await text_of(call, document.id, document.version)
    if document.version and text == before:
        return document
    changed = await asyncio.to_thread(diffs.between, before, text)
    await call.db.execute(
        """
        INSERT INTO document_versions
            (document, version, text, summary, added, removed, restores, author, asker, via)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, (SELECT name FROM connections WHERE id = $10))
        """,
        *(document.id, document.version + 1, text, summary, changed.added, changed.removed, restores),
        *(caller.handle, await commanding.asker_behind(call), caller.connection and caller.connection.id),
    )
    await call.db.execute(
        "UPDATE documents SET version = version + 1, size = $2, terms = array_to_tsvector($3),"
        " updated_by = $4, updated_at = clock_timestamp() WHERE id = $1",
        *(document.id, len(text), await asyncio.to_thread(_terms_of, text), caller.handle),
    )
    document = await announce(call, document.id)
    await marks.has_the_newest(call, document.id, document.version)
    await call.emit(DOCUMENT_WRITTEN, document)
    # Turns that are running are told.
    await call.emit(WORK_MOVED, Done())
    return document


def _terms_of(text: str) -> list[str]:
    found = terms.of_text(text)
    sizes = accumulate(len(term.encode()) for term in found)
    return [term for term, size in zip(found, sizes, strict=True) if size <= _MOST_TERM_BYTES]
