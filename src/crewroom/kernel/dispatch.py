"""Runs one verb for one member, the same way from every surface."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import asyncpg
from pydantic import ValidationError

from crewroom.kernel import idempotency
from crewroom.kernel.calls import Call, Visit
from crewroom.kernel.idempotency import Answer
from crewroom.kernel.refusals import Refusal, invalid
from crewroom.kernel.shapes import Input
from crewroom.kernel.verbs import Verb

Shape = TypeVar("Shape", bound=Input)

Shared = Callable[[Visit, Any, bytes | None], Awaitable[Answer | None]]
"""Answers a call in a commit that others share, or gives None to have it run by itself."""

_DEADLOCK_RETRIES = 3
_SHARED: dict[str, Shared] = {}


def sharing_commits(verb: str) -> Callable[[Shared], Shared]:
    return lambda shared: _SHARED.setdefault(verb, shared)


def parse(verb: Verb, body: bytes) -> Input:
    try:
        return verb.input.model_validate_json(body.removeprefix(b"\xef\xbb\xbf") or b"{}")
    except ValidationError as error:
        raise invalid(error) from None


def checked(shape: type[Shape], **fields: object) -> Shape:
    """For a verb that calls another, whose input is refused like any other."""
    try:
        return shape.model_validate(fields)
    except ValidationError as error:
        raise invalid(error) from None


def refused(refusal: Refusal) -> Answer:
    return Answer(refusal.status, refusal.body())


async def perform(visit: Visit, verb: Verb, args: Input, idempotency_key: str | None = None) -> Answer:
    key = idempotency.scoped(verb.name, idempotency_key) if idempotency_key else None
    if (shared := _SHARED.get(verb.name)) and (answer := await shared(visit, args, key)):
        return answer
    try:
        if verb.takes is Call:
            return await _with_retries(visit, verb, args, key)
        if key:
            async with visit.call() as call:
                if first := await idempotency.recall(call, key):
                    return first
        answer = Answer(200, (await verb.run(visit, args)).model_dump_json().encode())
    except Refusal as refusal:
        answer = refused(refusal)
    if key and answer.status not in (429, 503):
        async with visit.call() as call:
            await idempotency.remember(call, key, answer)
    return answer


async def _with_retries(visit: Visit, verb: Verb, args: Input, key: bytes | None) -> Answer:
    for _ in range(_DEADLOCK_RETRIES):
        try:
            return await _in_one_transaction(visit, verb, args, key)
        except asyncpg.DeadlockDetectedError:
            continue
    return await _in_one_transaction(visit, verb, args, key)


async def _in_one_transaction(visit: Visit, verb: Verb, args: Input, key: bytes | None) -> Answer:
    async with visit.call() as call:
        return await within(call, verb, args, key)


async def within(call: Call, verb: Verb, args: Input, key: bytes | None) -> Answer:
    if key and (first := await idempotency.claim(call, key)):
        return first
    try:
        answer = Answer(200, (await verb.run(call, args)).model_dump_json().encode())
    except Refusal as refusal:
        if not refusal.commits:
            raise
        answer = refused(refusal)
    if key:
        await idempotency.remember(call, key, answer)
    return answer
