"""The duty that looks for new mail in an agent's existing mailbox."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

import asyncpg

from crewroom.kernel import duties
from crewroom.kernel.database import assignments
from crewroom.kernel.duties import Duty
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import Refusal
from crewroom.mail.addresses import one_line
from crewroom.mail.incoming import accounts, delivery, headers
from crewroom.mail.incoming.hosts import Trouble
from crewroom.mail.mailboxes import Recipient

if TYPE_CHECKING:
    from crewroom.mail.incoming.imap_session import Listed, Session

INTERVAL = timedelta(minutes=1)
_LONGEST_REST = timedelta(minutes=30)
_BATCH = 50
_SKIPPED_KEPT = 20


class _SettingsChanged(Exception):
    pass


@duties.handler(accounts.DUTY)
async def poll(duty: Duty) -> datetime | None:
    async with duty.change() as change:
        began: datetime = await change.db.fetchval("SELECT now()")
        row = await accounts.row_of(change, duty.subject)
    if row is None:
        return None
    try:
        return await _Look(duty, row, began).run()
    except _SettingsChanged:
        return began


class _Look:
    def __init__(self, duty: Duty, row: asyncpg.Record, began: datetime) -> None:
        self._duty, self._node, self._row, self._began = duty, duty.node, row, began

    async def run(self) -> datetime:
        from crewroom.mail.incoming import imap_session

        row = self._row
        try:
            async with imap_session.opened(
                self._node, accounts.imap_server(self._node, row), row["folder"]
            ) as session:
                more = await self._take_new_mail(session)
        except Trouble as trouble:
            return await self._end(
                min(INTERVAL * 2 ** min(row["failures"], 10), _LONGEST_REST),
                failures=row["failures"] + 1,
                failing_since=row["failing_since"] or self._began,
                code=trouble.code,
                problem=one_line(trouble.message, 1_000),
            )
        return await self._end(
            timedelta() if more else INTERVAL,
            failures=0,
            failing_since=None,
            code=None,
            problem=None,
            caught_up_at=row["caught_up_at"] if more else self._began,
        )

    async def _take_new_mail(self, session: "Session") -> bool:
        """Returns whether there may be more."""
        row = self._row
        last_uid, takes_from = row["last_uid"], row["takes_from"]
        if session.validity != row["uid_validity"]:
            # The server has numbered its mail anew. What is read twice is still taken in once.
            last_uid, takes_from = 0, max(row["connected_at"], row["caught_up_at"] - timedelta(days=1))
            takes_from = takes_from.replace(microsecond=0)
            await self._save(uid_validity=session.validity, last_uid=last_uid, takes_from=takes_from)
        listed = await session.after(last_uid, takes_from, _BATCH)
        for mail in listed:
            if mail.arrived_at >= takes_from:
                await self._take(session, mail)
            await self._save(last_uid=mail.uid)
        return len(listed) == _BATCH

    async def _take(self, session: "Session", mail: "Listed") -> None:
        row, limit = self._row, delivery.size_limit(self._node)
        if mail.size > limit:
            await self._skip(mail, await session.head(mail.uid), "too_large")
        elif raw := await session.whole(mail.uid, limit):
            addressee = {row["address"]: Recipient(self._duty.workspace, row["agent"])}
            try:
                await delivery.deliver(self._node, raw, addressee, authserv_id=row["authserv_id"] or "")
            except Refusal as refusal:
                # To wait for room would let one sender's flood hold up everyone's mail.
                if refusal.reason == "mailbox_full":
                    await self._skip(mail, raw, refusal.reason)
                elif refusal.reason != "mailbox_off":
                    raise

    async def _skip(self, mail: "Listed", head: bytes, code: str) -> None:
        agent, (said, _) = self._row["agent"], headers.split(head)
        async with self._duty.change() as change:
            if await change.db.fetchval(
                "UPDATE imap_accounts SET last_uid = $2 WHERE revision = $1 RETURNING true",
                *(self._row["revision"], mail.uid),
            ):
                await change.db.execute(
                    "INSERT INTO imap_skipped (id, agent, code, sender, subject, size)"
                    " VALUES ($1, $2, $3, $4, $5, $6)",
                    *(new_id("skipped"), agent, code),
                    *(said.text("from")[:300], said.text("subject")[:300], mail.size),
                )
                await change.db.execute(
                    "DELETE FROM imap_skipped WHERE id IN"
                    " (SELECT id FROM imap_skipped WHERE agent = $1 ORDER BY at DESC OFFSET $2)",
                    *(agent, _SKIPPED_KEPT),
                )
                await accounts.announce(change, agent, self._row["owner"])

    async def _save(self, **columns: Any) -> None:
        async with self._duty.change() as change:
            if not await change.db.fetchval(
                f"UPDATE imap_accounts SET {assignments(columns)} WHERE revision = $1 RETURNING true",
                *(self._row["revision"], *columns.values()),
            ):
                raise _SettingsChanged

    async def _end(self, rest: timedelta, **columns: Any) -> datetime:
        await self._save(checked_at=self._began, next_check_at=self._began + rest, **columns)
        async with self._duty.change() as change:
            troubled = bool(self._row["code"] or columns["code"])
            await accounts.announce(change, self._row["agent"], self._row["owner"], to_inbox=troubled)
        return self._began + rest
