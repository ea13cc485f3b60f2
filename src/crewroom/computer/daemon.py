"""Carries out a server's orders on this computer."""

import asyncio
from collections import deque
from collections.abc import Coroutine
from contextlib import aclosing
from typing import Any

from crewroom import __version__
from crewroom.computer.conversations import Conversations
from crewroom.computer.desktop.keeper import Keeper
from crewroom.computer.engines.acp.known import command_problem
from crewroom.computer.folders import BadFolder, list_folder
from crewroom.computer.git.orders import carry_out
from crewroom.computer.git.tidying import keep_copies_tidy
from crewroom.computer.inspection import inspect_computer
from crewroom.computer.jobs import Jobs
from crewroom.computer.link import Link
from crewroom.computer.outbox import Outbox
from crewroom.computer.site import Site
from crewroom.computer.small_calls import SmallCalls
from crewroom.computer.spool import Spool
from crewroom.computer.tools.mcp import trial
from crewroom.computer.turn import Turn
from crewroom.computer.uploads import upload_files
from crewroom.computer.viewing import view
from crewroom.computer.work import Work
from crewroom.wire.desktop import UseDesktop
from crewroom.wire.folders import ViewFolder
from crewroom.wire.git import Problem
from crewroom.wire.jobs import Order, Result
from crewroom.wire.link import (
    Ack,
    AskGit,
    AskSmallModel,
    ComputerFacts,
    Decision,
    Dismissed,
    EndJob,
    EndTurn,
    Envelope,
    FromComputer,
    FromServer,
    Hello,
    Inspect,
    JobDone,
    ListFolder,
    Lost,
    Reply,
    Report,
    Revise,
    StartJob,
    StartTurn,
    Steer,
    TryMcpServer,
    UploadFiles,
)
from crewroom.wire.steps import Failed

FINISHED_TURNS_REMEMBERED = 10_000
TOO_OLD = f"Crewroom {__version__} on this computer is too old for what was asked of it. Upgrade it there."


class Daemon:
    _facts: ComputerFacts

    def __init__(self, site: Site) -> None:
        self._site = site
        self._identity = site.identity()
        self._outbox = Outbox(Spool(site.home / "outbox"))
        self._conversations = Conversations()
        self._small_calls = SmallCalls(site, self._outbox)
        self._jobs = Jobs(self._outbox, self._carry_out)
        self._turns: dict[str, Turn] = {}
        self._desktop = Keeper(self._turns, self._outbox.send)
        self._finished: deque[str] = deque(maxlen=FINISHED_TURNS_REMEMBERED)
        self._tasks: set[asyncio.Task[None]] = set()

    async def run(self) -> Dismissed:
        """Until cancelled or dismissed. Turns that are cut off report no end, and so are tried again."""
        self._facts = await inspect_computer(self._site)
        self._spawn(keep_copies_tidy(self._site, sandbox=self._facts.sandbox))

        def opening() -> tuple[Hello, list[FromComputer]]:
            turns = sorted({*self._turns, *self._outbox.turns})
            hello = Hello(version=__version__, daemon=self._identity, facts=self._facts, turns=turns)
            return hello, [Lost(turn=turn) for turn in turns if turn not in self._turns]

        try:
            return await Link(self._site, self._outbox, opening, self._obey, self._desktop.take_back).keep()
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            await self._desktop.close()
            await self._jobs.close()
            await self._conversations.close()

    def _obey(self, order: FromServer | Envelope) -> None:
        match order:
            case StartTurn() if order.turn not in self._turns and order.turn not in self._finished:
                self._start(order)
            case Steer() if turn := self._turns.get(order.turn):
                turn.steer(order)
            case Revise() if turn := self._turns.get(order.turn):
                turn.revise(order)
            case EndTurn() if turn := self._turns.get(order.turn):
                self._desktop.end(order.turn)
                turn.end()
            case Decision() if turn := self._turns.get(order.turn):
                self._spawn(turn.decide(order))
            case Ack():
                self._outbox.acknowledge(order)
            case ListFolder():
                self._spawn(self._list_folder(order))
            case ViewFolder():
                self._spawn(self._view(order))
            case UploadFiles():
                self._spawn(self._upload(order))
            case Inspect():
                self._spawn(self._inspect(order))
            case AskSmallModel():
                self._spawn(self._small_calls.answer(order, sandbox=self._facts.sandbox))
            case TryMcpServer():
                self._spawn(self._try_mcp_server(order))
            case UseDesktop():
                self._spawn(self._use_desktop(order))
            case AskGit():
                self._spawn(self._jobs.answer(order))
            case StartJob():
                self._jobs.start(order)
            case EndJob():
                self._jobs.end(order.job)
            case Envelope(type="start_job"):
                self._outbox.send(JobDone(job=order.job, result=Problem(code="too_old", message=TOO_OLD)))
            case Envelope(type="start_turn"):
                failed = Failed(reason="engine_missing", message=TOO_OLD)
                self._outbox.report(Report(turn=order.turn, number=1, progress=failed))
            case Envelope() if order.question:
                self._outbox.send(Reply(question=order.question, problem=TOO_OLD))

    def _start(self, order: StartTurn) -> None:
        for earlier in self._turns.values():
            # Its `EndTurn` may have been lost with a link.
            if earlier.order.conversation == order.conversation:
                earlier.end()
        self._turns[order.turn] = turn = Turn(order, self._outbox)
        self._spawn(self._run(turn))

    async def _run(self, turn: Turn) -> None:
        try:
            async with self._conversations.using(turn.order.conversation) as conversation:
                work = Work(turn.order, conversation, self._site, sandbox=self._facts.sandbox)
                async with aclosing(work):
                    await turn.run(work)
        finally:
            del self._turns[turn.order.turn]
            self._desktop.end(turn.order.turn)
            self._finished.append(turn.order.turn)

    async def _carry_out(self, order: Order) -> Result:
        return await carry_out(order, self._site, sandbox=self._facts.sandbox)

    async def _list_folder(self, order: ListFolder) -> None:
        try:
            reply = Reply(question=order.question, listing=await asyncio.to_thread(list_folder, order.path))
        except BadFolder as problem:
            reply = Reply(question=order.question, problem=str(problem))
        self._outbox.send(reply)

    async def _view(self, order: ViewFolder) -> None:
        self._outbox.send(await asyncio.to_thread(view, order, self._site))

    async def _upload(self, order: UploadFiles) -> None:
        turn = self._turns.get(order.turn)
        self._outbox.send(await upload_files(order, turn.setup if turn else None))

    async def _inspect(self, order: Inspect) -> None:
        self._facts = await inspect_computer(self._site)
        problem = await asyncio.to_thread(command_problem, order.command) if order.command else ""
        self._outbox.send(Reply(question=order.question, facts=self._facts, problem=problem))

    async def _try_mcp_server(self, order: TryMcpServer) -> None:
        state = await trial.on_request(order, self._site, sandbox=self._facts.sandbox)
        self._outbox.send(Reply(question=order.question, mcp_state=state))

    async def _use_desktop(self, order: UseDesktop) -> None:
        self._outbox.send(Reply(question=order.question, desktop=await self._desktop.use(order)))

    def _spawn(self, job: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
