"""What QQ lets a bot say, and how often."""

import re
from datetime import UTC, datetime, timedelta

from crewroom.bridges.bridge import Chat, Json
from crewroom.bridges.qq.api import Refused

# A person's message may be answered 4 times in an hour.
_REPLIES = 4
REPLY_WINDOW = timedelta(minutes=59)
# QQ refuses what is too long, and does not say how long that is.
MOST_CHARACTERS = 1800

TEXT, MEDIA = 0, 7
REPLIES_OVER = {304103, 40034005, 40034024, 40034128}
DUPLICATE = 40054005

_DOT_IN_ADDRESS = re.compile(r"(?<=\w)\.(?=[A-Za-z]{2})|(?<=\d)\.(?=\d{1,3}\.\d)")


def next_reply(chat: Chat, window: timedelta, keeping: int = 0) -> Json | None:
    """Takes one of the replies that the person's newest message allows."""
    if chat.state.get("replies", {}).get("to") != chat.heard:
        chat.state["replies"] = {"to": chat.heard, "left": _REPLIES, "number": 0}
    replies = chat.state["replies"]
    if replies["left"] <= keeping or datetime.now(UTC) - chat.heard_at > window:
        return None
    replies["left"] -= 1
    replies["number"] += 1
    return {"msg_id": chat.heard, "msg_seq": replies["number"]}


def note_refusal(chat: Chat, reply: Json, refused: Refused) -> None:
    """An id that has run out is never used again. What was refused for its content has cost no reply."""
    replies = chat.state["replies"]
    if replies["to"] == reply.get("msg_id") and refused.code != DUPLICATE:
        replies["left"] = 0 if refused.code in REPLIES_OVER else replies["left"] + 1
    if refused.code in REPLIES_OVER:
        for progress in chat.state.get("progress", ()):
            if progress["stream"] and progress["stream"]["numbers"]["msg_id"] == reply.get("msg_id"):
                progress["stream"] = None


def undotted(text: str) -> str:
    return _DOT_IN_ADDRESS.sub("。", text)
