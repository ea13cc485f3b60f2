"""A turn's progress, as one message that grows where QQ allows that."""

import time
from contextlib import suppress
from datetime import timedelta

from crewroom.bridges.bridge import Chat, Json, Outgoing
from crewroom.bridges.qq.api import ADDRESS_REFUSED, Api, Refused
from crewroom.bridges.qq.replies import (
    MOST_CHARACTERS,
    REPLIES_OVER,
    REPLY_WINDOW,
    TEXT,
    next_reply,
    note_refusal,
    undotted,
)

_REPLIES_KEPT_FROM_PROGRESS = 2
# A person's message may be answered by a stream for 5 minutes.
_STREAM_WINDOW = timedelta(minutes=4, seconds=30)
_SECONDS_TO_END_A_STREAM = 20
_UNSTREAMED_PROGRESS_SECONDS = 180
_PROGRESS_REMEMBERED = 8
_STREAMING, _STREAMED = 1, 10


async def show(api: Api, chat: Chat, sent: str, outgoing: Outgoing) -> None:
    """Show what the progress has gained. Nothing else can be changed once it is sent."""
    assert outgoing.progress
    remembered = chat.state.get("progress", [])
    progress = next((each for each in remembered if each["key"] == sent), None)
    if progress is None:
        progress = {"key": sent, "shown": 0, "stream": None, "streams": True, "said_at": 0}
        chat.state["progress"] = [*remembered[1 - _PROGRESS_REMEMBERED :], progress]
    text, done = "\n".join(outgoing.progress.lines), outgoing.progress.done
    # QQ takes some files' names for addresses. Without its dots, a text is as long as it was.
    for wording in (text, undotted(text)):
        with suppress(Refused):
            if not await _stream(api, chat, progress, wording, done) and not done:
                await _summarise(api, chat, progress, wording)
            return


async def _stream(api: Api, chat: Chat, progress: Json, text: str, final: bool) -> bool:
    """One message that grows, for the price of one reply. False if there can be none just now."""
    if progress["stream"] and time.time() > progress["stream"]["ends"] + _SECONDS_TO_END_A_STREAM:
        progress["stream"] = None
    if not progress["stream"]:
        may_start = progress["streams"] and not final and text[progress["shown"] :].strip()
        if not (may_start and (reply := next_reply(chat, _STREAM_WINDOW, _REPLIES_KEPT_FROM_PROGRESS))):
            return False
        ends = (chat.heard_at + _STREAM_WINDOW).timestamp()
        progress["stream"] = {"text": "", "ends": ends, "numbers": reply | {"index": 0}}
    stream = progress["stream"]
    gained = text[progress["shown"] :][: MOST_CHARACTERS - len(stream["text"])]
    grown = (stream["text"] + gained).lstrip()
    final = final or progress["shown"] + len(gained) < len(text) or time.time() > stream["ends"]
    if not gained and not final:
        return True
    body = {"input_mode": "replace", "content_type": "text", "content_raw": grown, **stream["numbers"]}
    stream["numbers"]["index"] += 1
    try:
        sent = await api.post(
            chat, "stream_messages", body | {"input_state": _STREAMED if final else _STREAMING}
        )
    except Refused as refused:
        if not stream["text"] or refused.code in REPLIES_OVER:
            note_refusal(chat, body, refused)
        if _is_for_its_dots(refused, gained):
            stream["numbers"]["index"] -= 1
            progress["stream"] = stream if stream["text"] else None
            raise
        if not stream["text"]:
            progress["streams"] = False
        progress["stream"] = None
        return False
    stream["numbers"].setdefault("stream_msg_id", sent.get("id"))
    stream["text"] = grown
    progress |= {"shown": progress["shown"] + len(gained), "said_at": time.time()}
    progress["stream"] = None if final else stream
    return True


async def _summarise(api: Api, chat: Chat, progress: Json, text: str) -> None:
    """The newest steps as an ordinary message, rarely, since each one rings the person's phone."""
    news = text[progress["shown"] :].strip()[-MOST_CHARACTERS:]
    if not news or time.time() < progress["said_at"] + _UNSTREAMED_PROGRESS_SECONDS:
        return
    reply = next_reply(chat, REPLY_WINDOW, _REPLIES_KEPT_FROM_PROGRESS) or {}
    try:
        await api.post(chat, "messages", {"msg_type": TEXT, "content": news} | reply)
    except Refused as refused:
        note_refusal(chat, reply, refused)
        if _is_for_its_dots(refused, news):
            raise
    progress |= {"shown": len(text), "said_at": time.time()}


def _is_for_its_dots(refused: Refused, text: str) -> bool:
    return refused.code in ADDRESS_REFUSED and undotted(text) != text
