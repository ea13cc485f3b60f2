"""Lends the desktop to one turn at a time.

A child process shows the sign, keeps the references and does the work, so that all three end together.
"""

import asyncio
from collections.abc import Callable, Container
from contextlib import suppress

from crewroom.computer.desktop.obstacles import EXPLANATIONS, obstacle
from crewroom.computer.desktop.parts import Refused, busy
from crewroom.computer.desktop.references import References
from crewroom.computer.desktop.wording import intent
from crewroom.computer.environment import allowed_environment
from crewroom.system import processes
from crewroom.wire.desktop import DesktopStopped, Seen, UseDesktop
from crewroom.wire.link import FRAME_LIMIT

STOPPED_STATUS = 3
"""With which the child leaves when a person at the screen has stopped it."""
SESSION_VARIABLES = ("DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR")

# Together less than the server waits for a reply, so that nothing happens after it has given up.
_QUEUE_SECONDS = 8
_WORK_SECONDS = 35
_LEAVE_SECONDS = 2


class _Loan:
    def __init__(self, turn: str, agent: str) -> None:
        self.turn = turn
        self.ended = asyncio.Event()
        self._agent = agent
        self._child = asyncio.Future[asyncio.subprocess.Process]()

    async def run(self) -> int:
        """The child's exit status."""
        child = await asyncio.create_subprocess_exec(
            *processes.python("-P", "-m", "crewroom.computer.desktop", self._agent),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=allowed_environment(names=SESSION_VARIABLES),
            limit=FRAME_LIMIT,
            **processes.APART,
        )
        assert child.stdin
        self._child.set_result(child)
        either = [asyncio.create_task(child.wait()), asyncio.create_task(self.ended.wait())]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self.ended.set()
            # Asked first, so that it lets go of the keys and the buttons.
            child.stdin.close()
            await asyncio.wait(either, timeout=_LEAVE_SECONDS)
            with suppress(ProcessLookupError):
                child.kill()
        return await child.wait()

    async def ask(self, order: UseDesktop) -> Seen:
        with suppress(TimeoutError, ValueError):
            async with asyncio.timeout(_WORK_SECONDS):
                child = await asyncio.shield(self._child)
                assert child.stdin and child.stdout
                if not self.ended.is_set():
                    child.stdin.write(order.model_dump_json().encode() + b"\n")
                    return Seen.model_validate_json(await child.stdout.readline())
        self.ended.set()
        raise Refused("desktop_lost", "The desktop stopped answering. Look again to see what was done.")


class Keeper:
    def __init__(self, running: Container[str], tell: Callable[[DesktopStopped], None]) -> None:
        self._running, self._tell = running, tell
        self._loan: _Loan | None = None
        self._lending: asyncio.Task[None] | None = None
        self._barred: set[str] = set()
        self._one_at_a_time = asyncio.Lock()

    async def use(self, order: UseDesktop) -> Seen:
        try:
            self._admit(order.turn)
            try:
                async with asyncio.timeout(_QUEUE_SECONDS):
                    await self._one_at_a_time.acquire()
            except TimeoutError:
                raise Refused(
                    "desktop_busy", "An earlier call is still at work. Make one at a time."
                ) from None
            try:
                return await self._use(order)
            finally:
                self._one_at_a_time.release()
        except Refused as refused:
            return Seen(refusal=refused.reason, text=str(refused))

    def end(self, turn: str) -> None:
        """The turn is over, though its engine may take a moment to see that."""
        self._barred = {each for each in (*self._barred, turn) if each in self._running}
        if self._loan and self._loan.turn == turn:
            self._loan.ended.set()

    def take_back(self) -> None:
        """With no link, nobody could stop the agent from the web app."""
        if self._loan:
            self._loan.ended.set()

    async def close(self) -> None:
        self.take_back()
        if self._lending:
            await self._lending

    def _admit(self, turn: str) -> None:
        if found := obstacle():
            raise Refused(found, EXPLANATIONS[found])
        if turn in self._barred or turn not in self._running:
            raise Refused("desktop_stopped", "This turn was stopped. Leave the desktop alone.")
        if self._loan and self._loan.turn != turn and not self._loan.ended.is_set():
            raise busy()

    async def _use(self, order: UseDesktop) -> Seen:
        if self._loan and self._loan.ended.is_set():
            await self.close()
        self._admit(order.turn)
        if not self._loan:
            if order.stage == "describe":
                return Seen(text=intent(order.order, References()))
            self._loan = _Loan(order.turn, order.agent)
            self._lending = asyncio.create_task(self._lend(self._loan))
        loan = self._loan
        seen = await loan.ask(order)
        if seen.refusal in ("desktop_busy", *EXPLANATIONS):
            loan.ended.set()
        return seen

    async def _lend(self, loan: _Loan) -> None:
        try:
            if await loan.run() == STOPPED_STATUS:
                self.end(loan.turn)
                self._tell(DesktopStopped(turn=loan.turn))
        finally:
            self._loan = self._lending = None
