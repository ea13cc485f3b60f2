"""A made-up year of a crew's work, put straight into the database. Maya is the one who reads it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import asyncpg

from bench.made_up_memory import Writer
from crewroom.chat import terms

if TYPE_CHECKING:
    Owner: TypeAlias = asyncpg.Connection[asyncpg.Record]
else:
    Owner = asyncpg.Connection

PEOPLE = ["maya", "omar", "lin", "ines", "theo", "wen"]
AGENTS = ["scout", "forge", "quill", "atlas", "ember", "pilot"]
# Each is in twenty messages, spread over the year. The second begins with a very common pair.
NEEDLES = {"a rare word": "zeppelin", "Chinese": "一丁飞艇"}

_MESSAGES_IN_AN_EXCHANGE = 10
_MOST_SENTENCES = 20_000
_LARGE_TABLES = ["messages", "mentions", "events", "steps", "turns", "requests", "receipts", "ledger"]

# For each index, how to drop it and how to make it again. One that a foreign key needs has to stay.
_INDEXES = """
    SELECT coalesce('ALTER TABLE ' || conrelid::regclass || ' DROP CONSTRAINT ' || conname,
            'DROP INDEX ' || indexrelid::regclass) AS drop,
        coalesce('ALTER TABLE ' || conrelid::regclass || ' ADD CONSTRAINT ' || conname || ' '
            || pg_get_constraintdef(own.oid), pg_get_indexdef(indexrelid)) AS make
    FROM pg_index LEFT JOIN pg_constraint own ON conindid = indexrelid AND contype <> 'f'
    WHERE indrelid = ANY ($1::text[]::regclass[])
        AND indexrelid NOT IN (SELECT conindid FROM pg_constraint WHERE contype = 'f')
"""
_HIDE = """
    UPDATE messages SET text = text || ' ' || $1, terms = terms || array_to_tsvector($2)
    WHERE workspace_id = current_workspace()
        AND id = ANY (ARRAY(SELECT 'msg_' || stamp || 2 FROM exchanges WHERE number % $3 = $4))
"""


@dataclass(frozen=True)
class Place:
    """A room with nothing said in it yet, and its share of the year."""

    room: str
    share: int
    people: list[str]
    agents: list[str]
    unread: bool = False
    """Maya is named in it, but has not looked for half a year."""


async def fill(url: str, workspace: str, places: list[Place], messages: int, *, tasks: bool = True) -> None:
    """As many steps as messages, and all else in proportion. The URL is a superuser's."""
    exchanges, writer = messages // _MESSAGES_IN_AN_EXCHANGE, Writer(seed=1)
    sentences = [writer.sentence() for _ in range(min(exchanges, _MOST_SENTENCES))]
    shares = [place for place in places for _ in range(place.share)]
    async with as_owner(url) as db, db.transaction():
        await db.execute("SELECT set_config('crewroom.workspace', $1, true)", workspace)
        await db.execute(
            f"""
            SET LOCAL session_replication_role = replica; SET LOCAL jit = off;
            SET LOCAL work_mem = '256MB'; SET LOCAL maintenance_work_mem = '512MB';
            SET temp_buffers = '128MB';
            CREATE TEMP TABLE setting AS
                SELECT {exchanges} AS exchanges, {10 if tasks else exchanges + 1} AS tasks_one_in;
            CREATE TEMP TABLE places
                (number_of integer, room text, askers text[], people text[], agents text[]);
            CREATE TEMP TABLE sentences (id integer PRIMARY KEY, text text, terms tsvector);
            """
        )
        await db.executemany(
            "INSERT INTO places VALUES ($1, $2, $3, $4, $5)",
            [
                (number, each.room, each.people[each.unread :], each.people, each.agents)
                for number, each in enumerate(shares)
            ],
        )
        await db.executemany(
            "INSERT INTO sentences VALUES ($1, $2, array_to_tsvector($3))",
            [(number, text, terms.of_text(text)) for number, text in enumerate(sentences)],
        )
        await db.execute("ANALYZE setting, places, sentences")
        indexes = await db.fetch(_INDEXES, _LARGE_TABLES)
        await db.execute(";".join(index["drop"] for index in indexes))
        await db.execute(Path(__file__).with_suffix(".sql").read_text("utf-8"))
        await db.execute(";".join(index["make"] for index in indexes))
        for number, needle in enumerate(NEEDLES.values(), 1):
            await db.execute(_HIDE, needle, terms.of_text(needle), exchanges // 20, number)


@asynccontextmanager
async def as_owner(url: str) -> AsyncIterator[Owner]:
    db = await asyncpg.connect(url)
    try:
        yield db
    finally:
        await db.close()
