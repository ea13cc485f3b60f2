"""The newest rows that have every word. A common word is among the latest, and a rare one in the index."""

from dataclasses import dataclass

from crewroom.chat import rooms, search, terms
from crewroom.kernel.calls import Call
from crewroom.kernel.paging import limit_in_order


@dataclass(frozen=True)
class Indexed:
    table: str
    columns: tuple[str, ...]
    """Its columns of terms that `search_index` knows, the most telling first."""
    age: str
    """An indexed column that rises with time."""
    first_look: int = search.FIRST_LOOK


async def newest(call: Call, indexed: Indexed, query: str, limit: int, readable: str) -> list[str]:
    """Their ids. `readable` has the two values of `rooms.reader_of` as $1 and $2."""
    table, age = indexed.table, indexed.age

    async def among(matches: str, source: object) -> list[str]:
        # `OFFSET 0` keeps an order: the sort, and then access for only as many as are wanted.
        rows = await call.db.fetch(
            f"SELECT id FROM (SELECT * FROM {matches} ORDER BY {age} DESC OFFSET 0) {table}"
            f" WHERE {readable} LIMIT $4",
            *(*rooms.reader_of(call), terms.query_for(query), limit, source),
        )
        return [row["id"] for row in rows]

    async def with_every_word(column: str) -> list[str]:
        latest = (
            f"(SELECT * FROM {table} ORDER BY {age} DESC {limit_in_order('$5')}) latest"
            f" WHERE {column} @@ $3::text::tsquery"
        )
        found = await among(latest, indexed.first_look)
        if enough := search.second_look(indexed.first_look, len(found), limit):
            found = await among(latest, enough)
        if len(found) == limit:
            return found
        return await among(
            "search_index($5, $3::text::tsquery) AS found (match),"
            f" LATERAL (SELECT * FROM {table} WHERE id = match LIMIT 1) matches",
            f"{table}.{column}",
        )

    ids: list[str] = []
    for column in indexed.columns:
        if len(ids) < limit:
            ids = [*dict.fromkeys([*ids, *await with_every_word(column)])]
    return ids[:limit]
