"""Handing a mail to Resend's API."""

import asyncio
import base64
import json
from contextlib import suppress

import httpx2

from crewroom.kernel.settings import Settings
from crewroom.mail import addresses, composing
from crewroom.mail.composing import Handover, Parcel, header_text, on_the_wire
from crewroom.mail.shapes import MailProblem

_SECONDS = 120


def _body(parcel: Parcel) -> bytes:
    mail = parcel.mail
    name = header_text(mail.sender_name).translate(str.maketrans("", "", '"\\<>'))
    fields = {
        "from": f'"{name}" <{addresses.in_ascii(parcel.sender)}>',
        "to": [*map(on_the_wire, mail.to)],
        "cc": [*map(on_the_wire, mail.cc)],
        "reply_to": parcel.reply_to and on_the_wire(parcel.reply_to),
        # It takes no mail without these two.
        "subject": header_text(mail.subject) or "(no subject)",
        "text": mail.text or " ",
        "headers": composing.threading_and_marks(mail),
        "attachments": [
            {
                "filename": header_text(file.name),
                "content": base64.b64encode(content).decode(),
                "content_type": file.media_type,
            }
            for file, content in parcel.files
        ],
    }
    return json.dumps({name: value for name, value in fields.items() if value}).encode()


async def hand_over(settings: Settings, parcel: Parcel) -> Handover:
    headers = {
        "Authorization": f"Bearer {settings.resend_api_key}",
        "Content-Type": "application/json",
        # A try whose answer was lost is then not sent twice.
        "Idempotency-Key": f"{parcel.mail.id}/{parcel.mail.version}",
    }
    try:
        async with await asyncio.to_thread(httpx2.AsyncClient, timeout=_SECONDS) as client:
            response = await client.post(
                f"{str(settings.resend_url).rstrip('/')}/emails",
                headers=headers,
                content=await asyncio.to_thread(_body, parcel),
            )
    except httpx2.HTTPError as error:
        why = f"Resend could not be reached ({type(error).__name__}). Check this server's network."
        return Handover([], {}, MailProblem(code="unreachable", message=why))
    return Handover(parcel.recipients, {}) if response.is_success else _failure(response)


def _failure(response: httpx2.Response) -> Handover:
    status, name, said = response.status_code, "", response.reason_phrase
    with suppress(ValueError, KeyError, TypeError):
        name, said = str(response.json()["name"]), str(response.json()["message"])
    words = addresses.one_line(f"{status} {said}")
    if status == 429 or status >= 500 or name == "concurrent_idempotent_requests":
        return Handover([], {}, MailProblem(code="deferred", message=f"Resend cannot take it now: {words}"))
    if status == 401 or name.endswith("api_key"):
        why = f"Resend did not accept the key ({words}). The operator can check CREWROOM_RESEND_API_KEY."
        return Handover([], {}, MailProblem(code="sign_in", message=why), is_final=True)
    return Handover([], {}, MailProblem(code="refused", message=f"Resend refused it: {words}"), is_final=True)
