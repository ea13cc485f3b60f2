"""A task's room is in nobody's sidebar, so a comment that names a person waits in their inbox."""

from crewroom.attention import inbox
from crewroom.attention.inbox import DISMISSED, LIMIT, RECENT, InboxItem, action
from crewroom.attention.inbox_rooms import place_of
from crewroom.kernel.calls import Call
from crewroom.kernel.ids import TASK
from crewroom.people.handles import EVERYONE

# A worker's question and its delivery are items of their own for the one who asked.
_LISTED_ALREADY = """$1 = coalesce((SELECT asker FROM requests WHERE id = tasks.request), tasks.creator) AND (
    EXISTS (SELECT FROM deliveries WHERE task = tasks.id AND turn = message.turn) OR EXISTS (
        SELECT FROM task_history
        WHERE task = tasks.id AND kind = 'asked' AND (member, text) = (message.author, message.text)
    )
)"""


@inbox.source(rank=32, dismissible=True)
async def unread_mentions(call: Call) -> list[InboxItem]:
    rows = await call.db.fetch(
        f"""
        WITH unread AS MATERIALIZED (
            SELECT DISTINCT room, seq FROM mentions
            WHERE member IN ($1, '{EVERYONE}') AND room ^@ '{TASK}_' AND created_at > {RECENT}
                AND seq > (SELECT seq FROM read_marks WHERE member = $1 AND room = mentions.room)
        )
        SELECT message.*, tasks.number, tasks.title FROM unread, LATERAL (
            SELECT id, room, thread, seq, author, text, turn, created_at FROM messages
            WHERE (room, seq) = (unread.room, unread.seq) OFFSET 0
        ) message, LATERAL (SELECT * FROM tasks WHERE id = unread.room OFFSET 0) tasks
        WHERE (SELECT $1 = ANY (members) FROM rooms WHERE id = unread.room) AND NOT ({_LISTED_ALREADY})
            AND 'task_mention:' || message.id NOT IN {DISMISSED}
        ORDER BY message.created_at DESC {LIMIT}
        """,
        call.caller.handle,
    )
    return [
        InboxItem(
            id=f"task_mention:{row['id']}",
            kind="task_mention",
            title=f"@{row['author']} mentioned you on T-{row['number']}",
            values={"task": row["room"], "name": f"T-{row['number']}", "title": row["title"]},
            member=row["author"],
            since=row["created_at"],
            actions=[action("reply", "chat_post", room=row["room"], thread=row["thread"])],
            **place_of(row),
        )
        for row in rows
    ]
