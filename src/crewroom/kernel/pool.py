"""Lends connections in fair shares, and takes back those that the database no longer answers on."""

import asyncio
import errno
import logging
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import asyncpg
from asyncpg import Record

from crewroom.kernel.outages import CONNECTION_LOST
from crewroom.kernel.shares import NODE, Shares

if TYPE_CHECKING:
    Db: TypeAlias = asyncpg.pool.PoolConnectionProxy[Record]
else:
    Db = asyncpg.pool.PoolConnectionProxy

SUSPECT_AFTER_SECONDS = 3.0
ANSWER_SECONDS = 7.0

_SECOND = "/second"
_SILENT = "the database does not answer"
# Behind a proxy that makes up process ids, they say nothing.
_ABANDONED = """
    SELECT lent FROM unnest($1::integer[]) lent WHERE pg_backend_pid() = $2 AND NOT EXISTS (
        SELECT FROM pg_stat_activity
        WHERE pid = lent AND (state = 'idle' AND state_change < now() - make_interval(secs => $3)) IS NOT TRUE
    )
"""
_log = logging.getLogger(__name__)


class Pool:
    def __init__(self, connections: "asyncpg.Pool[Record]", url: str) -> None:
        self.connections = connections
        self.shares = Shares(connections.get_max_size())
        self.loans: dict[object, _Loan] = {}
        """By the task that has it. A task's further loans are under themselves."""
        self.silent = False
        """While set, every loan fails at once."""
        self.out_of_space = False
        """Set by whoever runs the database and sees its disk. One that has none stops with no word of why."""
        self._url = url
        self._watching = asyncio.create_task(self._watch())

    def lent(self, share: str = NODE) -> "_Loan":
        """`share` is the workspace that the work is for."""
        return _Loan(self, share)

    async def fetch(self, query: str, *args: object, share: str = NODE) -> list[Record]:
        async with _Loan(self, share) as db:
            return await db.fetch(query, *args)

    async def fetchrow(self, query: str, *args: object, share: str = NODE) -> Record | None:
        async with _Loan(self, share) as db:
            return await db.fetchrow(query, *args)

    async def fetchval(self, query: str, *args: object, share: str = NODE) -> Any:
        async with _Loan(self, share) as db:
            return await db.fetchval(query, *args)

    async def execute(self, query: str, *args: object, share: str = NODE) -> str:
        async with _Loan(self, share) as db:
            return await db.execute(query, *args)

    async def expire_connections(self) -> None:
        await self.connections.expire_connections()

    def terminate(self) -> None:
        self._watching.cancel()
        self.connections.terminate()

    async def _watch(self) -> NoReturn:
        """A slow query and a dead link look alike from here, so a new connection asks which it is."""
        while True:
            await asyncio.sleep(SUSPECT_AFTER_SECONDS / 3)
            long_ago = time.monotonic() - SUSPECT_AFTER_SECONDS
            suspects = [loan for loan in self.loans.values() if loan.since < long_ago]
            if not (suspects or self.silent):
                continue
            try:
                async with asyncio.timeout(ANSWER_SECONDS):
                    dead = await self._abandoned(suspects)
            except OSError as error:
                dead = list(self.loans.values())
                self._set_silent(isinstance(error, TimeoutError))
            except (asyncpg.PostgresError, *CONNECTION_LOST):
                dead = []
                self._set_silent(False)
            else:
                self._set_silent(False)
            if dead:
                await self.expire_connections()
            for loan in dead:
                loan.cut()

    async def _abandoned(self, suspects: list["_Loan"]) -> list["_Loan"]:
        by_process = {loan.process: loan for loan in suspects if loan.process}
        db = await asyncpg.connect(self._url)
        try:
            rows = await db.fetch(_ABANDONED, list(by_process), db.get_server_pid(), SUSPECT_AFTER_SECONDS)
        finally:
            db.terminate()
        return [by_process[row[0]] for row in rows]

    def _set_silent(self, silent: bool) -> None:
        if silent != self.silent:
            _log.warning("The database does not answer." if silent else "The database answers again.")
        self.silent = silent
        if silent:
            self.shares.turn_away(_SILENT)


class _Loan:
    __slots__ = ("_db", "_holder", "_pool", "_share", "process", "since")

    def __init__(self, pool: Pool, share: str) -> None:
        self._pool, self._share = pool, share
        self._db: Db | None = None
        self._holder: object = asyncio.current_task()
        self.process, self.since = 0, 0.0

    async def __aenter__(self) -> Db:
        pool = self._pool
        if pool.silent:
            raise ConnectionError(_SILENT)
        if self._holder in pool.loans:
            # In its own share, it could wait for ever behind others that wait for its first.
            self._holder, self._share = self, _SECOND
        await pool.shares.take(self._share)
        self.since, pool.loans[self._holder] = time.monotonic(), self
        try:
            self._db = await pool.connections.acquire()
            self.process = self._db.get_server_pid()
        except BaseException as error:
            self._end()
            self._blame_the_disk(error)
            raise
        return self._db

    async def __aexit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        assert self._db
        read_only = isinstance(error, asyncpg.PostgresError) and self._is_read_only(self._db, error)
        try:
            # What was committed stays so, whatever becomes of the connection.
            with suppress(*CONNECTION_LOST):
                await self._pool.connections.release(self._db)
        finally:
            self._end()
        if read_only:
            # After a failover, the database's name may lead new connections to the new primary.
            await self._pool.expire_connections()
            raise asyncpg.ReadOnlySQLTransactionError("the database is read-only") from error
        if error:
            self._blame_the_disk(error)

    def cut(self) -> None:
        if self._db:
            with suppress(asyncpg.InterfaceError):
                self._db.terminate()

    def _end(self) -> None:
        self._db = None
        del self._pool.loans[self._holder]
        self._pool.shares.give_back(self._share)

    def _blame_the_disk(self, error: BaseException) -> None:
        if self._pool.out_of_space and isinstance(error, CONNECTION_LOST):
            raise OSError(errno.ENOSPC, "the database's disk is full") from error

    @staticmethod
    def _is_read_only(db: Db, error: Exception) -> bool:
        """A standby refuses even to read an unlogged table, and with another error."""
        if isinstance(error, asyncpg.FeatureNotSupportedError):
            return bool(db.get_settings().in_hot_standby == "on")
        return isinstance(error, asyncpg.ReadOnlySQLTransactionError)
