"""Handing a mail to an SMTP server."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing, suppress
from dataclasses import replace
from urllib.parse import unquote

import aiosmtplib
from pydantic import AnyUrl

from crewroom.kernel.calls import Node
from crewroom.mail import addresses, composing
from crewroom.mail.composing import Handover, Parcel
from crewroom.mail.incoming import smtp_account
from crewroom.mail.incoming.hosts import Server, Trouble
from crewroom.mail.shapes import MailProblem
from crewroom.wire.addresses import is_loopback

_SIGN_IN_SECONDS = 30
_TRIAL_SECONDS = 15
_IN_ALL_SECONDS = 600
_FAILURES = (aiosmtplib.SMTPException, OSError, ValueError, Trouble)


async def through_account(node: Node, server: Server, parcel: Parcel) -> Handover:
    return await _hand_over(smtp_account.connected(node, server), server.host, parcel, parcel.sender)


async def through_url(url: AnyUrl, domain: str, parcel: Parcel) -> Handover:
    return await _hand_over(
        _connected(url, domain), url.host or "", parcel, addresses.in_ascii(parcel.sender)
    )


async def problem_with(url: AnyUrl, domain: str) -> str:
    """Signs in and sends nothing. Empty if that works."""
    try:
        async with asyncio.timeout(_TRIAL_SECONDS), _connected(url, domain):
            return ""
    except _FAILURES as error:
        return _judged(url.host or "", error)[0].message


@asynccontextmanager
async def _connected(url: AnyUrl, domain: str) -> AsyncIterator[aiosmtplib.SMTP]:
    """To another machine, STARTTLS is used if it is offered, and must be if there is a password."""
    secure = url.scheme == "smtps"
    client = aiosmtplib.SMTP(
        hostname=(url.host or "").strip("[]"),
        port=url.port or (465 if secure else 587 if url.username else 25),
        username=unquote(url.username) if url.username else None,
        password=unquote(url.password or ""),
        local_hostname=addresses.ascii_domain(domain),
        use_tls=secure,
        start_tls=False if secure else _must_upgrade(url),
        tls_context=await asyncio.to_thread(ssl.create_default_context),
    )
    with closing(client):
        async with asyncio.timeout(_SIGN_IN_SECONDS):
            await client.connect()
            if client.is_ehlo_or_helo_needed:
                await client.ehlo()
        yield client


def _must_upgrade(url: AnyUrl) -> bool | None:
    """None means if it is offered. A relay on this machine seldom has a certificate that can be checked."""
    if is_loopback(f"http://{url.host}"):
        return None if url.username else False
    return True if url.username else None


async def _hand_over(
    connection: AbstractAsyncContextManager[aiosmtplib.SMTP], host: str, parcel: Parcel, ascii_sender: str
) -> Handover:
    refused: dict[str, str] = {}
    try:
        async with asyncio.timeout(_IN_ALL_SECONDS), connection as client:
            if not client.supports_extension("smtputf8"):
                parcel = replace(parcel, sender=ascii_sender)
            handover = await _transact(client, host, parcel, refused)
            with suppress(*_FAILURES):
                await client.quit(timeout=2)
            return handover
    except _FAILURES as error:
        return Handover([], refused, *_judged(host, error))


async def _transact(client: aiosmtplib.SMTP, host: str, parcel: Parcel, refused: dict[str, str]) -> Handover:
    utf8 = composing.needs_utf8(parcel)
    if utf8 and not client.supports_extension("smtputf8"):
        why = f"{host} takes only addresses in Latin letters. Change the recipients."
        return Handover([], {}, MailProblem(code="refused", message=why), is_final=True)
    content = await asyncio.to_thread(composing.as_mime, parcel)
    options = ["SMTPUTF8", "BODY=8BITMIME"] if utf8 else []
    await client.mail(composing.on_the_wire(parcel.sender), options=options, encoding="utf-8")
    accepted, problem = [], None
    for recipient in parcel.recipients:
        try:
            await client.rcpt(composing.on_the_wire(recipient), encoding="utf-8")
            accepted.append(recipient)
        except aiosmtplib.SMTPRecipientRefused as error:
            if error.code >= 500:
                refused[recipient] = _words(error)
            else:
                problem, _ = _judged(host, error)
    if accepted:
        await client.data(content, timeout=_IN_ALL_SECONDS)
    return Handover(accepted, refused, problem)


def _words(error: aiosmtplib.SMTPResponseException) -> str:
    return addresses.one_line(f"{error.code} {error.message}")


def _judged(host: str, error: Exception) -> tuple[MailProblem, bool]:
    """What went wrong, and whether it is final."""
    if isinstance(error, Trouble):
        signs_in = error.code == "login_refused"
        return MailProblem(code="sign_in" if signs_in else "unreachable", message=error.message), signs_in
    if isinstance(error, aiosmtplib.SMTPResponseException) and 400 <= error.code < 600:
        if error.code < 500:
            return MailProblem(code="deferred", message=f"{host} cannot take it now: {_words(error)}"), False
        if isinstance(error, aiosmtplib.SMTPAuthenticationError) or error.code == 530:
            why = f"{host} did not accept the sign-in ({_words(error)}). Check the user name and password."
            return MailProblem(code="sign_in", message=why), True
        return MailProblem(code="refused", message=f"{host} refused it: {_words(error)}"), True
    cause = addresses.one_line(str(error)).rstrip(".") or "it did not answer in time"
    why = f"{host} could not be used ({cause}). Check its address, port and security."
    return MailProblem(code="unreachable", message=why), False
