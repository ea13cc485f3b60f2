"""A node's triage calls, through a provider or through an engine's login on a computer."""

import asyncio
import logging
from contextlib import suppress
from typing import NoReturn

from crewroom.agents.computer_questions import Questions
from crewroom.attention import prompts, triage
from crewroom.attention.triage import Job, Setback
from crewroom.kernel.calls import Node
from crewroom.kernel.ids import new_id
from crewroom.kernel.outages import PASSING
from crewroom.kernel.refusals import Refusal
from crewroom.models import gateway, ledger
from crewroom.models.failures import ProviderFailure
from crewroom.wire.link import AskSmallModel

# Less than the lease, so that no other node makes the same call meanwhile.
PATIENCE_SECONDS = 45

_log = logging.getLogger(__name__)


class Triaging:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._calls: set[asyncio.Task[None]] = set()

    async def run(self) -> NoReturn:
        """Its calls end with it."""
        try:
            while True:
                await asyncio.Event().wait()
        finally:
            for call in self._calls:
                call.cancel()
            await asyncio.gather(*self._calls, return_exceptions=True)

    async def start(self, workspace: str, requests: list[str]) -> None:
        for request in requests:
            async with self._node.change(workspace) as change:
                job = await triage.claim(change, request)
            if job:
                call = asyncio.create_task(self._see_through(workspace, job))
                self._calls.add(call)
                call.add_done_callback(self._calls.discard)

    async def _see_through(self, workspace: str, job: Job) -> None:
        try:
            outcome = await self._ask(workspace, job)
            async with self._node.change(workspace) as change:
                await triage.settle(change, job, outcome)
        except BaseException as error:
            with suppress(*PASSING):
                async with self._node.change(workspace) as change:
                    await triage.release(change, job)
            if not isinstance(error, Exception):
                raise
            if isinstance(error, PASSING):
                _log.warning("A triage failed (%s), and will be tried again.", error)
            else:
                _log.exception("A triage failed, and will be tried again.")

    async def _ask(self, workspace: str, job: Job) -> str | Setback:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                return await (self._ask_login if job.model.computer else self._ask_provider)(workspace, job)
        except TimeoutError:
            return Setback(f"It did not answer within {PATIENCE_SECONDS} seconds.", passing=False)
        except Refusal as refusal:
            return Setback(refusal.message, passing=True)
        except ProviderFailure as failure:
            return Setback(
                failure.message, failure.passing, failure.reason == "usage_limit", failure.resets_at
            )

    async def _ask_provider(self, workspace: str, job: Job) -> str:
        reply = await gateway.ask_small_model(
            self._node,
            workspace,
            job.model.model or "",
            job.request,
            system=prompts.TRIAGE,
            question=job.prompt,
        )
        return reply.text

    async def _ask_login(self, workspace: str, job: Job) -> str | Setback:
        small = job.model
        assert small.engine != "managed" and small.computer
        question = AskSmallModel(
            question=new_id("question"),
            engine=small.engine,
            model=small.model,
            system=prompts.TRIAGE,
            prompt=job.prompt,
        )
        answer = (await self._node.part(Questions).ask(small.computer, question)).answer
        if answer is None:
            return Setback("Its computer cannot do triage. Upgrade Crewroom there.", passing=False)
        async with self._node.change(workspace) as change:
            for usage in answer.usage:
                await ledger.book(
                    change,
                    **usage.model_dump(exclude={"type", "key"}),
                    key=f"{job.attempt}/{usage.key}",
                    purpose="triage",
                    agent=None,
                    request=job.request,
                    turn=None,
                    engine=small.engine,
                )
        if failed := answer.failed:
            limited = failed.reason == "usage_limit"
            return Setback(failed.message, limited or failed.reason == "crashed", limited, failed.resets_at)
        return answer.text
