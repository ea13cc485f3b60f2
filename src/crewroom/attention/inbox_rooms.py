"""The inbox's items that belong to a room: approvals, paused requests, questions and failures."""

from typing import Any

import asyncpg

from crewroom.agents import approvals, computers
from crewroom.attention import inbox, standings
from crewroom.attention.inbox import DISMISSED, LIMIT, RECENT, InboxItem, action
from crewroom.kernel.calls import Call
from crewroom.people.handles import EVERYONE
from crewroom.wire.text import shortened

LONGEST_TEXT = 1_500
QUESTION_REACH = 2_000

# Each of these is about `rooms` and `requests`, with the person's handle as $1.
READABLE = "may_read(rooms, ARRAY[$1::text], NULL)"
_ONE_OF_ITS_PEOPLE = """($1 = ANY (rooms.members) OR NOT EXISTS (
    SELECT FROM members WHERE handle = ANY (rooms.members) AND kind = 'person' AND active
))"""
_ASKED_BY_ME = "requests.asker IN (SELECT handle FROM members WHERE $1 IN (handle, owner))"
_ASKER_CAN_ANSWER = """EXISTS (
    SELECT FROM members WHERE handle = requests.asker AND kind = 'person' AND active
        AND may_read(rooms, ARRAY[handle], NULL)
)"""

WITH_ROOM_AND_MESSAGE = """
    JOIN rooms ON rooms.id = requests.room LEFT JOIN messages ON messages.id = requests.message
"""
PLACE = "requests.room, requests.thread, requests.seq, messages.text"


def place_of(row: asyncpg.Record) -> dict[str, Any]:
    text = shortened(row["text"] or "", LONGEST_TEXT)
    return {"room": row["room"], "thread": row["thread"], "seq": row["seq"], "text": text}


@inbox.source(rank=10, dismissible=False)
async def pending_approvals(call: Call) -> list[InboxItem]:
    """For those in the room who may allow it, and for the asker, who can at least say no."""
    me = call.caller.handle
    rows = await call.db.fetch(
        f"""
        SELECT approvals.id, turns.computer, {_ASKED_BY_ME} AS asked
        FROM approvals JOIN rooms ON rooms.id = approvals.room
            JOIN turns ON turns.id = approvals.turn JOIN requests ON requests.id = turns.request
        WHERE approvals.state = 'pending' AND {READABLE} AND ({_ONE_OF_ITS_PEOPLE} OR {_ASKED_BY_ME})
        ORDER BY approvals.created_at
        """,
        me,
    )
    if not rows:
        return []
    commands = {
        each: await computers.may_command(call, each, me) for each in {row["computer"] for row in rows}
    }
    mine = [row for row in rows if row["asked"] or commands[row["computer"]]][: inbox.MOST_OF_A_KIND + 1]
    may_allow = {row["id"]: commands[row["computer"]] for row in mine}
    items = []
    for approval in await approvals.select(call, "id = ANY ($1) AND state = 'pending'", [*may_allow]):
        yes = ["allow", "always"] if approval.kind else ["allow"]
        items.append(
            InboxItem(
                id=f"approval:{approval.id}",
                kind="approval",
                title=f"@{approval.agent} wants to use {approval.tool}",
                member=approval.agent,
                room=approval.room,
                thread=approval.thread,
                approval=approval,
                since=approval.created_at,
                actions=[
                    action(decision, "approval_decide", approval=approval.id, decision=decision)
                    for decision in [*(yes if may_allow[approval.id] else []), "deny"]
                ],
            )
        )
    return items


@inbox.source(rank=20, dismissible=False)
async def paused_requests(call: Call) -> list[InboxItem]:
    """For the asker. If that is an agent, or has gone, for the room's people."""
    rows = await call.db.fetch(
        f"""
        SELECT requests.id, paused, asker, turns_used, requests.created_at, {PLACE}
        FROM requests {WITH_ROOM_AND_MESSAGE}
        WHERE requests.id = ANY (ARRAY(SELECT request FROM asks)) AND paused IS NOT NULL AND {READABLE}
            AND ({_ASKED_BY_ME} OR {_ONE_OF_ITS_PEOPLE} AND NOT {_ASKER_CAN_ANSWER})
        ORDER BY requests.created_at {LIMIT}
        """,
        call.caller.handle,
    )
    return [
        InboxItem(
            id=f"paused:{row['id']}:{row['turns_used']}",
            kind="paused",
            title=f"A request from @{row['asker']} is paused",
            code=row["paused"],
            reason=standings.in_words(row["paused"])[1],
            values={"request": row["id"]},
            member=row["asker"],
            since=row["created_at"],
            actions=[
                action("continue", "request_continue", request=row["id"]),
                action("stop", "request_stop", request=row["id"]),
            ],
            **place_of(row),
        )
        for row in rows
    ]


_WRITTEN_BY_ME = "author = $1 AND notice IS NULL AND NOT deleted"
# A question mark that ends a sentence, outside code. One inside a web address has more after it.
_ASKS = r"""regexp_replace(text, '```(?:[^`]|``?[^`])*```|`[^`\n]*`', 'x', 'g') ~ '\?([\s*_)"”]|$)|？'"""


@inbox.source(rank=30, dismissible=True)
async def questions(call: Call) -> list[InboxItem]:
    """An agent's message that names the person and asks something.

    They answer it with a reaction, a reply in its thread, or a later message that is not for others alone.
    """
    rows = await call.db.fetch(
        f"""
        WITH lanes AS MATERIALIZED (
            SELECT room, lane, min(seq) AS first, array_agg(seq) AS seqs FROM mentions
            WHERE member = $1 AND may_ask AND created_at > {RECENT} GROUP BY room, lane
        ), since_i_spoke AS MATERIALIZED (
            -- Most were answered long ago, which one look at the end of their lane tells.
            SELECT room, seq FROM lanes JOIN (
                SELECT id, last_seq - {QUESTION_REACH} AS reach FROM rooms
                WHERE $1 = ANY (members) AND kind IN ('group', 'direct') AND NOT archived OFFSET 0
            ) mine ON id = room, LATERAL (
                SELECT coalesce((
                    SELECT seq FROM messages
                    WHERE room = lanes.room AND lane = lanes.lane AND seq > greatest(first, reach)
                        AND {_WRITTEN_BY_ME} AND mentions = '[]'
                    ORDER BY seq DESC LIMIT 1
                ), reach) AS spoke OFFSET 0
            ) last, unnest(seqs) seq WHERE seq > spoke
        ), asked AS MATERIALIZED (
            SELECT message.* FROM since_i_spoke place, LATERAL (
                SELECT id, room, thread, lane, seq, author, text, created_at FROM messages
                WHERE (room, seq) = (place.room, place.seq)
                    AND NOT reactions @> jsonb_build_array(jsonb_build_object('members', ARRAY[$1::text]))
                OFFSET 0
            ) message
            WHERE author IN (SELECT handle FROM agents) AND 'question:' || id NOT IN {DISMISSED}
        ), written AS MATERIALIZED (
            SELECT room, lane, mine.* FROM (
                SELECT room, each.lane, min(seq) AS first FROM asked, unnest(ARRAY[lane, id]) each (lane)
                GROUP BY room, each.lane
            ) here, LATERAL (
                SELECT coalesce(named ->> 'member', '{EVERYONE}') AS addressee, max(seq) AS seq
                FROM messages LEFT JOIN jsonb_array_elements(mentions) named ON true
                WHERE room = here.room AND lane = here.lane AND seq > first AND {_WRITTEN_BY_ME}
                GROUP BY addressee
            ) mine
        )
        SELECT * FROM asked WHERE CASE WHEN NOT EXISTS (
            SELECT FROM written WHERE room = asked.room AND seq > asked.seq
                AND (lane = asked.id OR lane = asked.lane AND addressee IN (author, '{EVERYONE}'))
        ) THEN {_ASKS} END
        ORDER BY created_at DESC {LIMIT}
        """,
        call.caller.handle,
    )
    return [
        InboxItem(
            id=f"question:{row['id']}",
            kind="question",
            title=f"@{row['author']} has a question for you",
            member=row["author"],
            since=row["created_at"],
            actions=[action("reply", "chat_post", room=row["room"], thread=row["thread"])],
            **place_of(row),
        )
        for row in rows
    ]


@inbox.source(rank=70, dismissible=True)
async def failures(call: Call) -> list[InboxItem]:
    """The person's own requests that an agent, or the triage, failed at. Each new failure is a new item."""
    rows = await call.db.fetch(
        f"""
        SELECT * FROM (
            SELECT concat_ws(':', 'failed', request, md5(agent || extract(epoch FROM ended_at))) AS item,
                request, agent, code, reason, ended_at AS since, asked_by
            FROM receipts WHERE state = 'failed' AND ended_at > {RECENT}
            UNION ALL
            SELECT concat_ws(':', 'failed', id, version), id, NULL, triage ->> 'code', triage ->> 'reason',
                created_at, NULL
            FROM requests WHERE asker = $1 AND triage ->> 'state' = 'failed' AND created_at > {RECENT}
                AND triage ->> 'code' <> 'stopped'
            ORDER BY since DESC
        ) failure, LATERAL (
            SELECT {PLACE} FROM requests {WITH_ROOM_AND_MESSAGE}
            WHERE requests.id = failure.request AND asker = $1 AND {READABLE} AND NOT archived
                AND deleted IS NOT true
                -- A task retries by itself, and has an item of its own when it gives up.
                AND (SELECT notice FROM messages WHERE id = asked_by AND requests.asker = $1) IS NULL
            -- Has the planner look these up one by one, and stop at the limit.
            OFFSET 0
        ) mine WHERE item NOT IN {DISMISSED}
        ORDER BY since DESC {LIMIT}
        """,
        call.caller.handle,
    )
    return [
        InboxItem(
            id=row["item"],
            kind="failed",
            title=f"@{row['agent']} could not answer"
            if row["agent"]
            else "Nobody was woken for your message",
            code=row["code"],
            reason=row["reason"],
            values={"request": row["request"]},
            member=row["agent"],
            since=row["since"],
            actions=[action("retry", "request_retry", request=row["request"], agent=row["agent"])],
            **place_of(row),
        )
        for row in rows
    ]
