"""Tries to write through every door of a server that is in trouble."""

import json
import smtplib

from websockets.exceptions import InvalidStatus

from tests.support import incoming_mail


def _told(response):
    return response.status_code, response.json().get("reason")


async def answers_at_every_door(maya, assistant, room):
    """The server takes in mail for the agent scout."""
    crew = maya.crew
    over_mcp = await assistant.rpc("tools/call", name="chat_post", arguments={"room": room, "text": "lost"})
    told = {
        "post": _told(await maya.send("chat_post", room=room, text="lost")),
        "verb": _told(await maya.send("room_create", name="lost", members=[])),
        "upload": _told(await crew.http.post("/api/v1/files?name=lost", content=b"x", headers=maya.headers)),
        "mcp": (503, over_mcp.json()["result"]["structuredContent"].get("reason"))
        if over_mcp.status_code == 200
        else _told(over_mcp),
    }
    try:
        async with maya.socket():
            told["socket"] = (101, None)
    except InvalidStatus as refused:
        told["socket"] = (refused.response.status_code, json.loads(refused.response.body)["reason"])
    try:
        await incoming_mail.send(crew, incoming_mail.raw_mail("lost"))
        return told, 250
    except smtplib.SMTPRecipientsRefused as refused:
        return told, refused.recipients[incoming_mail.SCOUT][0]
    except smtplib.SMTPDataError as refused:
        return told, refused.smtp_code


async def all_refuse(maya, assistant, room, reason):
    told, smtp = await answers_at_every_door(maya, assistant, room)
    assert (told, smtp) == (dict.fromkeys(told, (503, reason)), 451)
