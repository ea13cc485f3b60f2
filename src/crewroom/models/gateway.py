"""Makes the managed engine's model calls, so that keys stay on the server and every call is booked."""

import asyncio
import importlib
import logging
import sys
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING

from pydantic import ValidationError

from crewroom.kernel.calls import Caller, Change, Node, TurnScope, Visit
from crewroom.kernel.ids import new_id
from crewroom.kernel.outages import PASSING
from crewroom.kernel.refusals import Conflict, Forbidden, Refusal, invalid
from crewroom.models import ledger, prices, providers, slots
from crewroom.models.failures import ProviderFailure
from crewroom.models.providers import Target
from crewroom.models.sight import Sight
from crewroom.models.spares import Spares
from crewroom.wire import tokens
from crewroom.wire.gateway import (
    HEARTBEAT_SECONDS,
    CallFailed,
    Heartbeat,
    Line,
    ModelCall,
    Prompt,
    Refit,
    Replied,
    Retrying,
)

if TYPE_CHECKING:
    from crewroom.models.attempt import Attempt

RETRY_DELAYS = (0.5, 1.5, 4.0)
LONGEST_RETRY_AFTER = 60
# A minute in all, which is enough for a database to restart.
BOOKING_DELAYS = (0.2, 0.3, 0.5, *[1] * 59)
_HEAVY_MODULE = "crewroom.models.attempt"

log = logging.getLogger(__name__)
Emit = Callable[[Line], None]

ADMISSIONS: list[Callable[[Change, str, TurnScope], Awaitable[None]]] = []
"""A higher package's checks of an agent's turn, any of which may refuse a call."""
WAIT_WATCHERS: list[Callable[[Change, str, timedelta], Awaitable[None]]] = []
"""Told for how long a turn sits out a rate limit, and with no time when it joins or leaves a queue."""


@dataclass(frozen=True)
class _Payer:
    node: Node
    workspace: str
    purpose: str
    agent: str | None
    request: str
    turn: str | None
    task: str | None = None
    utterance: str = ""


class Traffic:
    """The calls under way on one node."""

    def __init__(self, _node: Node) -> None:
        self.spares = Spares()
        self.sight = Sight()
        self.tasks: set[asyncio.Task[None]] = set()
        self._windows: dict[tuple[str, str], int | None] = {}

    async def window_of(self, target: Target) -> int | None:
        if target.tuning.context_window:
            return target.tuning.context_window
        if (where := (target.model, target.endpoint.base_url)) not in self._windows:
            self._windows[where] = (await asyncio.to_thread(prices.published, *where)).context_window
        return self._windows[where]


async def stream(visit: Visit, body: bytes) -> AsyncGenerator[bytes, None]:
    """JSON lines, the last of them `Replied`, `Refit` or `CallFailed`. Closing this ends the call.

    If the database is lost, they just break off. The daemon then repeats the call, as when a node dies.
    """
    lines: asyncio.Queue[Line | None] = asyncio.Queue()
    # A task of its own, which outlives a client that has left for long enough to book the call.
    worker = asyncio.create_task(_serve(visit, body, lines.put_nowait))
    tasks = visit.node.part(Traffic).tasks
    tasks.add(worker)
    worker.add_done_callback(tasks.discard)
    worker.add_done_callback(lambda _: lines.put_nowait(None))
    try:
        line: Line | None = Heartbeat()
        while not isinstance(line, Replied | Refit | CallFailed):
            try:
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    line = await lines.get()
            except TimeoutError:
                line = Heartbeat()
            if line is None:
                return
            yield line.model_dump_json().encode() + b"\n"
    finally:
        worker.cancel()
        await asyncio.wait([worker])


async def _serve(visit: Visit, body: bytes, emit: Emit) -> None:
    try:
        emit(await _call(visit, _parsed(body), emit))
    except ProviderFailure as failure:
        emit(
            CallFailed(
                reason=failure.reason,
                message=failure.message,
                resets_at=failure.resets_at,
                window=failure.window,
            )
        )
    except Refusal as refusal:
        emit(CallFailed(reason="model_error", message=refusal.message))
    except PASSING as error:
        log.warning("A model call lost the database (%s), and will be repeated.", error)
    except Exception:
        log.exception("A model call failed.")
        emit(CallFailed(reason="model_error", message="The server could not call the model. See its log."))


def _parsed(body: bytes) -> ModelCall:
    try:
        return ModelCall.model_validate_json(body)
    except ValidationError as error:
        raise invalid(error) from None


def turn_of(caller: Caller) -> TurnScope:
    if caller.turn is None or caller.turn.model is None:
        raise Forbidden("no_turn", "Only a managed agent's turn may call a model through the gateway.")
    return caller.turn


async def require_small(change: Change, model: str, engine: str = "managed") -> None:
    """Only a turn may use an agent's model. A managed one is spelt as `providers.check_model` does."""
    if agent := await change.db.fetchval(
        "SELECT handle FROM agents JOIN members USING (workspace_id, handle)"
        " WHERE active AND engine = $2 AND lower(model) = lower($1) ORDER BY handle",
        *(model, engine),
    ):
        raise Conflict(
            "big_model",
            f"{model} is @{agent}'s model, which only a turn may use. Pick a smaller one for triage.",
        )


async def ask_small_model(
    node: Node, workspace: str, model: str, request: str, *, system: str, question: str
) -> Replied:
    """One try, outside any turn. Raises `ProviderFailure` or a refusal."""
    async with node.change(workspace) as change:
        await require_small(change, await providers.check_model(change, model))
        target = await providers.endpoint_for(change, model)
    if window := await node.part(Traffic).window_of(target):
        question = tokens.within(question, window * 3 // 4 - tokens.tokens_in(system))
    asked = ModelCall(system=system, messages=[Prompt(text=question)])
    payer = _Payer(node, workspace, "triage", None, request, None)
    async with slots.held(node, workspace, target.endpoint):
        return await _run_and_book(payer, await _attempt(node, target, asked), lambda _line: None)


async def _call(visit: Visit, asked: ModelCall, emit: Emit) -> Replied | Refit:
    node, caller, turn = visit.node, visit.caller, turn_of(visit.caller)
    async with visit.call() as call:
        await _admit(caller, call)
        target = await providers.endpoint_for(call, turn.model or "")
    if (window := await node.part(Traffic).window_of(target)) != asked.window:
        return Refit(window=window)
    purpose = "compact" if "compact" in (asked.purpose, turn.purpose) else "turn"
    payer = _Payer(
        node, caller.workspace, purpose, caller.handle, turn.request, turn.id, turn.task, asked.utterance
    )
    slot = partial(
        slots.held, node, caller.workspace, target.endpoint, turn.id, partial(_note_a_wait, caller)
    )

    delays = list(RETRY_DELAYS)
    while True:
        async with slot():
            while isinstance(
                outcome := await _try(payer, target, asked, emit, bool(delays)), ProviderFailure
            ):
                wait = max(outcome.retry_after or 0, delays.pop(0))
                name = target.endpoint.name
                emit(Retrying(message=f"{name} did not take the call. Trying again in {wait:.2g} s."))
                if outcome.reason != "usage_limit":
                    break
                # The provider asked for fewer calls, so this one's place is not passed to the next meanwhile.
                await _tell_of_a_wait(visit, wait)
                await asyncio.sleep(wait)
            else:
                return outcome
        await asyncio.sleep(wait)


async def _try(
    payer: _Payer, target: Target, asked: ModelCall, emit: Emit, may_retry: bool
) -> Replied | ProviderFailure:
    """A failure is returned if it is worth waiting out, and raised if not."""
    sight = payer.node.part(Traffic).sight
    attempt = await _attempt(payer.node, target, sight.fitted(asked, target))
    try:
        return await _run_and_book(payer, attempt, emit)
    except ProviderFailure as failure:
        if attempt.spoke:
            raise
        if sight.learn(attempt.call, target, failure):
            return await _try(payer, target, asked, emit, may_retry)
        if failure.passing and may_retry and (failure.retry_after or 0) <= LONGEST_RETRY_AFTER:
            return failure
        raise


async def _admit(caller: Caller, change: Change) -> None:
    for admit in ADMISSIONS:
        await admit(change, caller.handle, turn_of(caller))


async def _note_a_wait(caller: Caller, change: Change, waiting: bool) -> None:
    if not waiting:
        # Others may have spent the budget meanwhile.
        await _admit(caller, change)
    for watch in WAIT_WATCHERS:
        await watch(change, turn_of(caller).id, timedelta())


async def _tell_of_a_wait(visit: Visit, seconds: float) -> None:
    async with visit.call() as call:
        for watch in WAIT_WATCHERS:
            await watch(call, turn_of(visit.caller).id, timedelta(seconds=seconds))


async def _attempt(node: Node, target: Target, asked: ModelCall) -> "Attempt":
    # The vendors' libraries take seconds and 50 MB each, which a server with no managed agent is spared.
    if not hasattr(sys.modules.get(_HEAVY_MODULE), "Attempt"):
        # They load `httpx` if it is there, which loads its own command line unless that fails. It takes 3 MB.
        sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
        await asyncio.to_thread(importlib.import_module, _HEAVY_MODULE)
    from crewroom.models.attempt import Attempt

    return Attempt(target, asked, node.part(Traffic).spares)


async def _run_and_book(payer: _Payer, attempt: "Attempt", emit: Emit) -> Replied:
    tallies, began, outcome = payer.node.tallies, time.monotonic(), "cut_off"
    try:
        replied = await attempt.run(emit)
        outcome = "replied"
        return replied
    except ProviderFailure as failure:
        outcome = failure.reason
        raise
    finally:
        tallies.model_calls[attempt.endpoint.api, outcome].add(time.monotonic() - began)
        if attempt.chargeable:
            spent = attempt.spent()
            tallies.model_tokens.update(input=spent.input_tokens, output=spent.output_tokens)
            booking = asyncio.create_task(_book(payer, attempt))
            try:
                await asyncio.shield(booking)
            finally:
                await booking


async def _book(payer: _Payer, attempt: "Attempt") -> None:
    """The call has been paid for, so this waits out a lost database."""
    key = new_id("call")
    for delay in BOOKING_DELAYS:
        with suppress(*PASSING):
            return await _book_once(payer, attempt, key)
        await asyncio.sleep(delay)
    return await _book_once(payer, attempt, key)


async def _book_once(payer: _Payer, attempt: "Attempt", key: str) -> None:
    async with payer.node.change(payer.workspace) as change:
        await ledger.book(
            change,
            key=key,
            purpose=payer.purpose,
            agent=payer.agent,
            request=payer.request,
            turn=payer.turn,
            task=payer.task,
            utterance=payer.utterance,
            engine="managed",
            model=attempt.full_name,
            provider_url=attempt.endpoint.base_url,
            tuning=attempt.tuning,
            **asdict(attempt.spent()),
        )
