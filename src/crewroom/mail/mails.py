"""The mails table: the one place that stores, changes and finds a mail."""

import asyncio
from typing import Any

from crewroom.chat import terms
from crewroom.kernel.calls import Change
from crewroom.kernel.database import assignments
from crewroom.kernel.files import File
from crewroom.kernel.ids import new_id
from crewroom.mail import mailboxes
from crewroom.mail.shapes import Mail

# A message that stands for a mail has the mail's id as its nonce.
ID_PREFIX = "letter"
# All that was sent, received or may yet be sent.
CURRENT = "state NOT IN ('replaced', 'discarded')"

_COLUMNS = ", ".join(f'"{field}"' for field in Mail.model_fields)
_SEARCHED_CHARACTERS = 64_000


async def select(change: Change, condition: str, *values: Any) -> list[Mail]:
    rows = await change.db.fetch(f"SELECT {_COLUMNS} FROM mails WHERE {condition}", *values)
    return [Mail(**row) for row in rows]


async def first(change: Change, condition: str, *values: Any) -> Mail | None:
    return next(iter(await select(change, f"{condition} LIMIT 1", *values)), None)


async def insert(change: Change, *, attachments: list[File], **columns: Any) -> Mail:
    columns |= {"id": new_id(ID_PREFIX), "attachments": [file.model_dump() for file in attachments]}
    names = ", ".join(f'"{column}"' for column in columns)
    places = ", ".join(f"${place}" for place in range(1, len(columns) + 1))
    (row,) = await change.db.fetch(
        f"INSERT INTO mails (terms, {names}) VALUES ('', {places}) RETURNING {_COLUMNS}", *columns.values()
    )
    mail = Mail(**row)
    await index(change, mail)
    await change.db.execute(
        "UPDATE mail_threads SET last_at = $2, archived = false WHERE id = $1", mail.thread, mail.created_at
    )
    await mailboxes.announce(change, mail.agent, mail.thread)
    return mail


async def update(change: Change, mail: Mail, **columns: Any) -> Mail:
    (row,) = await change.db.fetch(
        f"UPDATE mails SET {assignments(columns)} WHERE id = $1 RETURNING {_COLUMNS}",
        mail.id,
        *columns.values(),
    )
    await mailboxes.announce(change, mail.agent, mail.thread)
    return Mail(**row)


async def index(change: Change, mail: Mail) -> None:
    words = " ".join([mail.sender, mail.sender_name, *mail.to, *mail.cc, mail.subject, mail.text])
    found = await asyncio.to_thread(terms.of_message, words[:_SEARCHED_CHARACTERS], mail.attachments)
    await change.db.execute("UPDATE mails SET terms = array_to_tsvector($2) WHERE id = $1", mail.id, found)


def is_id(nonce: str | None) -> bool:
    return nonce is not None and nonce.startswith(f"{ID_PREFIX}_")
