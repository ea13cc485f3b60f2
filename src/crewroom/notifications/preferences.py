"""What each person wants to be told of, and when."""

from crewroom.kernel.calls import Call
from crewroom.notifications.shapes import PushPreferences


def level_of(member: str, room: str) -> str:
    """In SQL, from two expressions."""
    return f"""coalesce(
        (SELECT level FROM push_levels own WHERE (own.member, own.room) = ({member}, {room})),
        (SELECT level FROM push_preferences usual WHERE usual.member = {member}),
        'mentions'
    )"""


async def mine(call: Call) -> PushPreferences:
    row = await call.db.fetchrow(
        "SELECT level, hide_text, quiet_hours FROM push_preferences WHERE member = $1", call.caller.handle
    )
    return PushPreferences(**row) if row else PushPreferences()
