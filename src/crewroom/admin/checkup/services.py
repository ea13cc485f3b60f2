"""The database, and the services that a node's settings name."""

import asyncio

from crewroom.admin.checkup.findings import Diagnosis, found
from crewroom.kernel.calls import Node
from crewroom.kernel.file_stores import store_of
from crewroom.kernel.refusals import Unavailable
from crewroom.kernel.settings import Settings
from crewroom.mail import smtp

_PROMISES = ("fsync", "synchronous_commit")
_VALKEY_SECONDS = 10


async def database(node: Node) -> list[Diagnosis]:
    (row,) = await node.pool.fetch(
        """
        SELECT split_part(current_setting('server_version'), ' ', 1) AS version,
            pg_database_size(current_database()) AS size,
            current_setting('transaction_read_only')::boolean AS read_only,
            ARRAY(SELECT name FROM unnest($1::text[]) name WHERE current_setting(name) = 'off') AS off
        """,
        _PROMISES,
    )
    if row["read_only"]:
        why = "It is read-only, so nothing can be saved. Point CREWROOM_DATABASE_URL at the primary."
        return [found("database", "failed", why)]
    if row["off"]:
        why = f"A crash could lose what was acknowledged. Turn on {' and '.join(row['off'])} in PostgreSQL."
        return [found("database", "warning", why)]
    return [found("database", "ok", f"PostgreSQL {row['version']}, with {row['size'] / 1e6:,.0f} MB.")]


async def files(settings: Settings) -> list[Diagnosis]:
    if not settings.s3_bucket:
        return []
    try:
        # A listing, since a missing bucket and a missing file look alike.
        await anext((await asyncio.to_thread(store_of, settings)).listing(), None)
    except Unavailable as trouble:
        away = "S3 is not answering. Check CREWROOM_S3_ENDPOINT, and that it is running."
        return [found("files", "failed", trouble.message if trouble.reason == "storage_refused" else away)]
    return [found("files", "ok", f"The bucket {settings.s3_bucket} can be read.")]


async def valkey(settings: Settings) -> list[Diagnosis]:
    if not settings.valkey_url:
        return []
    from valkey.exceptions import AuthenticationError, ValkeyError

    from crewroom.kernel.valkey_line import client_for

    try:
        async with asyncio.timeout(_VALKEY_SECONDS), client_for(settings.valkey_url) as client:
            await client.ping()
    except (ValkeyError, OSError, ValueError, TypeError) as error:
        cause = "refused the password" if isinstance(error, AuthenticationError) else "cannot be reached"
        why = f"Valkey {cause}, so nodes hear of each other's events late. Check CREWROOM_VALKEY_URL."
        return [found("valkey", "failed", why)]
    return [found("valkey", "ok", "It answers.")]


async def mail(settings: Settings) -> list[Diagnosis]:
    if url := settings.smtp_url:
        if problem := await smtp.problem_with(url, settings.mail_domain):
            return [found("mail", "failed", f"{problem} It is set in CREWROOM_SMTP_URL.")]
        leaving = found("mail", "ok", f"Mail leaves through {url.host}, which answers. None was sent.")
    elif settings.resend_api_key:
        leaving = found("mail", "skipped", "Mail leaves through Resend. Only sending one would try its key.")
    elif settings.smtp_port:
        why = "Mail is taken in, but replies have no way out. Set CREWROOM_SMTP_URL."
        leaving = found("mail", "warning", why)
    else:
        leaving = found("mail", "skipped", "The server sends no mail. To let it, set CREWROOM_SMTP_URL.")
    return [leaving]
