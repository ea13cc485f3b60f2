"""One turn, watched over so that it ends whatever its engine does."""

import asyncio
import logging
from contextlib import aclosing
from typing import Any

from crewroom.computer.engines.base import EngineFailure, Event, Setup
from crewroom.computer.engines.utterance import went_unheard
from crewroom.computer.outbox import Outbox
from crewroom.computer.work import Work
from crewroom.wire.link import Decision, Report, Revise, StartTurn, Steer
from crewroom.wire.steps import (
    Answered,
    ApprovalAsked,
    ApprovalWithdrawn,
    Delta,
    Failed,
    Progress,
    Step,
    Usage,
)

GRACE_SECONDS = 3.0
SILENCE_SECONDS = 15 * 60.0
# Engines time their own tools, and a verb may wait overnight for a person. This is for a frozen engine.
TOOL_SILENCE_SECONDS = 24 * 3_600.0
OUTPUT_LIMIT = 64_000_000
USUAL_STEPS = 200
# Counted on top of a report's size, so that a flood of tiny ones reaches the limit too.
REPORT_WEIGHT = 4_000

NO_RESULT = "The turn ended before this gave a result."
AGAIN = "Send your message again."
SILENT = Failed(reason="crashed", message=f"The engine went silent for too long and was stopped. {AGAIN}")
FLOODED = Failed(reason="crashed", message=f"The engine's output had no end, so it was stopped. {AGAIN}")
UNFINISHED = Failed(reason="crashed", message=f"The engine stopped without an answer. {AGAIN}")

log = logging.getLogger(__name__)


class Turn:
    def __init__(self, order: StartTurn, outbox: Outbox) -> None:
        self.order = order
        self._outbox = outbox
        self._loop = asyncio.get_running_loop()
        self._work: Work | None = None
        self._halt: asyncio.Future[Failed | None] = self._loop.create_future()
        self._revisions: asyncio.Queue[str | None] = asyncio.Queue()
        self._last_revision = -1
        self._steers: dict[int, Steer] | None = {} if order.purpose == "answer" else None
        """Those not yet shown. None while it takes none, as between an answer and its revision."""
        self._last_steer = 0
        self._round = 0
        self._reports = 0
        self._output = 0
        self._heard_at = self._loop.time()
        self._model_calls = 0
        self._tool_calls: set[str] = set()
        self._running: dict[str, Step] = {}
        self._approvals: dict[str, ApprovalAsked] = {}
        """Those that wait, as the engine asked them."""
        self._allowed_a_change = False

    @property
    def setup(self) -> Setup | None:
        return self._work.setup if self._work else None

    async def run(self, work: Work) -> None:
        self._work = work
        revision = None
        while not self._halt.done():
            self._round += 1
            ending = await self._supervise(work, revision)
            self._steers = None
            if not isinstance(ending, Answered):
                await work.conversation.close()
            self._settle_what_is_open()
            if ending:
                self._report(ending)
            if not isinstance(ending, Answered):
                break
            revision = await self._revisions.get()
        if committed := await work.finish():
            self._report(committed)

    def revise(self, order: Revise) -> None:
        if order.round > self._last_revision:
            self._last_revision = order.round
            self._steers = {}
            self._revisions.put_nowait(order.prompt)

    def steer(self, order: Steer) -> None:
        if order.number <= self._last_steer:
            return
        self._last_steer = order.number
        if self._steers is not None and not self._halt.done():
            self._steers[order.number] = order
            if self._work and self._work.engine:
                self._work.engine.steer(order)

    def end(self) -> None:
        self._stop(None)

    async def decide(self, decision: Decision) -> None:
        engine = self._work and self._work.engine
        if engine and not self._halt.done() and (asked := self._approvals.pop(decision.key, None)):
            self._heard_at = self._loop.time()
            self._allowed_a_change |= decision.allow and asked.risk != "safe"
            await engine.decide(decision.model_copy(update={"key": asked.key}))

    def _stop(self, failure: Failed | None) -> None:
        if not self._halt.done():
            self._halt.set_result(failure)
            self._revisions.put_nowait(None)

    async def _supervise(self, work: Work, revision: str | None) -> Answered | Failed | None:
        self._heard_at = self._loop.time()
        working = asyncio.create_task(self._follow(work, revision))
        either: list[asyncio.Future[Any]] = [working, self._halt]
        try:
            while not (working.done() or self._halt.done()):
                if self._approvals:
                    self._heard_at = self._loop.time()
                self._heard_at = max(self._heard_at, min(work.paced_until, self._loop.time()))
                longest = TOOL_SILENCE_SECONDS if self._running else SILENCE_SECONDS
                patience = min(self._heard_at + longest - self._loop.time(), SILENCE_SECONDS)
                if patience <= 0:
                    self._stop(SILENT)
                await asyncio.wait(either, timeout=patience, return_when=asyncio.FIRST_COMPLETED)
            if not self._halt.done():
                return working.result()
            if work.engine:
                # The grace lets it save the conversation and tell us what the last call cost.
                await work.engine.interrupt()
                await asyncio.wait([working], timeout=GRACE_SECONDS)
            return self._halt.result()
        finally:
            working.cancel()
            await asyncio.wait([working])

    async def _follow(self, work: Work, revision: str | None) -> Answered | Failed:
        steers = {} if self._steers is None else self._steers
        try:
            async with aclosing(work.events(revision, steers)) as events:
                async for event in events:
                    if isinstance(event, Answered | Failed):
                        return event
                    self._hear(event)
                    # The engine asks before its next post, and gets no answer until the gate has been told.
                    if isinstance(event, Step) and went_unheard(event):
                        await self._outbox.until_acknowledged(self.order.turn)
        except EngineFailure as failure:
            return failure.failed
        except Exception as error:
            log.exception("Turn %s broke.", self.order.turn)
            return Failed(reason="crashed", message=f"The turn broke on this computer: {error!r}. {AGAIN}")
        return UNFINISHED

    def _hear(self, event: Event) -> None:
        self._heard_at = self._loop.time()
        self._output += len(event.model_dump_json()) + (0 if isinstance(event, Delta) else REPORT_WEIGHT)
        if self._output > OUTPUT_LIMIT * max(self.order.max_steps / USUAL_STEPS, 1):
            return self._stop(FLOODED)
        if key := getattr(event, "key", ""):
            event = event.model_copy(update={"key": f"{self._round}:{key}"})
        if isinstance(event, Step) and event.within:
            event.within = f"{self._round}:{event.within}"
        match event:
            case Delta():
                # An empty one is a sign of life, as from a call that waits for its provider.
                return self._outbox.stream(self.order.turn, event) if event.text else None
            case Step(kind="tool") if not self._admit_tool_call(event):
                return None
            case Step() if went_unheard(event):
                event.unheard = True
            case Usage():
                self._count_model_call()
            case ApprovalAsked() if self._halt.done():
                return None
            case ApprovalAsked():
                self._approvals[event.key] = event.model_copy(update={"key": key})
            case ApprovalWithdrawn() if self._approvals.pop(event.key, None) is None:
                return None
        return self._report(event)

    def _admit_tool_call(self, step: Step) -> bool:
        if step.key not in self._tool_calls and len(self._tool_calls) >= self.order.max_steps:
            self._stop_at_step_limit()
            return False
        self._tool_calls.add(step.key)
        if step.status == "running":
            self._running[step.key] = step
        else:
            self._running.pop(step.key, None)
        return True

    def _count_model_call(self) -> None:
        # A loop of tools that show no step, such as Codex's scripts, must end too.
        self._model_calls += 1
        if self._model_calls > 2 * (self.order.max_steps + 1):
            self._stop_at_step_limit()

    def _stop_at_step_limit(self) -> None:
        message = f"The turn reached its limit of {self.order.max_steps} steps. Ask the agent to carry on."
        self._stop(Failed(reason="step_limit", message=message))

    def _settle_what_is_open(self) -> None:
        for key in self._approvals:
            self._report(ApprovalWithdrawn(key=key))
        outcome = {"status": "error", "output": NO_RESULT, "changes": self._allowed_a_change}
        for step in self._running.values():
            self._report(step.model_copy(update=outcome))
        self._approvals.clear()
        self._running.clear()

    def _report(self, progress: Progress) -> None:
        self._reports += 1
        self._outbox.report(Report(turn=self.order.turn, number=self._reports, progress=progress))
