"""Finding the newest matches. The index suits a rare word, and a look at the latest messages a common one."""

from crewroom.chat import messages, rooms
from crewroom.chat.shapes import Message
from crewroom.kernel.calls import Call
from crewroom.kernel.paging import limit_in_order

FIRST_LOOK = 1_000
LONGEST_LOOK = 50_000

_MATCHES = "terms @@ $1::text::tsquery AND ($5::text IS NULL OR author = $5)"
# An id begins with its time.
_LATEST = "$4::text IS NULL ORDER BY id DESC"
_LATEST_IN_A_ROOM = "room = $4 ORDER BY seq DESC"


async def newest(
    call: Call, query: str, room: str | None, author: str | None, limit: int, *, unless: str = "false"
) -> list[Message]:
    """`unless` is SQL for those to pass over. It has the `id`, `room` and `nonce` of `found`."""
    wanted = (query, *rooms.reader_of(call), room, author, limit)
    found = await _among_the_latest(call, wanted, room, FIRST_LOOK, unless)
    if enough := second_look(FIRST_LOOK, len(found), limit):
        found = await _among_the_latest(call, wanted, room, enough, unless)
    if len(found) == limit:
        return found
    # Outside FROM a function gives its rows one at a time, so it is asked for no more than are needed.
    return await _listed(
        call,
        f"""
        SELECT id FROM (SELECT search_messages($1::text::tsquery, $2, $3, $4, $5, NULL) AS match) matches,
            LATERAL (SELECT id, room, nonce FROM messages WHERE id = match LIMIT 1) found
        WHERE NOT ({unless}) LIMIT $6
        """,
        *wanted,
    )


def second_look(looked_at: int, found: int, limit: int) -> int | None:
    """How many of the latest promise a full page, if that is few enough to look through."""
    if 0 < found < limit and (enough := 2 * looked_at * limit // found) <= LONGEST_LOOK:
        return enough
    return None


async def _among_the_latest(
    call: Call, wanted: tuple[object, ...], room: str | None, most: int, unless: str
) -> list[Message]:
    return await _listed(
        call,
        f"""
        SELECT id FROM (
            SELECT id, room, nonce FROM (
                SELECT id, room, nonce, author, terms, created_at FROM messages
                WHERE {_LATEST_IN_A_ROOM if room else _LATEST} {limit_in_order("$7")}
            ) latest WHERE {_MATCHES} ORDER BY created_at DESC OFFSET 0
        ) found WHERE NOT ({unless}) AND {rooms.readable("found.room", "$2", "$3")} LIMIT $6
        """,
        *(*wanted, most),
    )


async def _listed(call: Call, ids: str, *values: object) -> list[Message]:
    return await messages.select(call, f"id = ANY (ARRAY({ids})) ORDER BY created_at DESC", *values)
