"""Verbs that say how a request stands. All of it is read from the database, so any node can answer."""

import asyncio
import hashlib
import json
from contextlib import suppress

from pydantic import Field

from crewroom.attention import requests
from crewroom.kernel.calls import Call, Visit
from crewroom.kernel.shapes import Id, Input, Output
from crewroom.kernel.verbs import verb
from crewroom.people import tokens
from crewroom.people.connection_setups import LONGEST_WAIT_SECONDS
from crewroom.work.delegation import answers, outlook, survey
from crewroom.work.delegation.shapes import AboutRequest, CrewNeed, CrewProgress, Ending
from crewroom.work.delegation.survey import Survey
from crewroom.work.delegation.waits import Waits

_MOST_LINES = 20
_ASKED_CHARACTERS = 200
_LOOK_ANYWAY_SECONDS = 5
# In a busy workspace the doorbell never stops, so all of a node's waits share this many looks.
_LOOKS_PER_SECOND = 10

_AFTERWARDS: dict[Ending, str] = {
    "done": "This is the final answer.",
    "incomplete": "This is the final answer, but part of the work was not done: see answer.problems.",
    "failed": "It failed, and nothing more will come: see answer.problems.",
    "cancelled": "It was stopped, and nothing more will come.",
    "unanswered": "No agent replied, and none will. Ask again, and name an agent.",
}

# An assistant that has signed in again is a new connection with the same name.
_RECENT = """
    asker = $3
    AND (SELECT may_read(rooms, $1, NULL) AND kind IN ('group', 'direct')
        FROM rooms WHERE rooms.id = requests.room)
    AND EXISTS (
        SELECT FROM messages WHERE id = requests.message AND ($4::text IS NULL OR connection = $4 OR via = $5)
    ) ORDER BY created_at DESC LIMIT $2
"""


class WaitForCrew(AboutRequest):
    timeout_seconds: float = Field(default=45, ge=0, le=LONGEST_WAIT_SECONDS)
    """Many clients give up on a tool after 60 seconds. The work goes on either way."""
    seen: Id | None = None
    """Copy it from `next`, to wait on past the needs that you have already been told of."""


class AskForStatus(Input):
    request: Id | None = None
    """Leave it out to list your recent requests."""
    limit: int = Field(default=10, ge=1, le=50)


class CrewStatus(Output):
    requests: list[CrewProgress]
    """Newest first. Only a request that was named comes with its answer."""


def call_to_wait(request: str, **more: str) -> str:
    return f"crew_wait with {json.dumps({'request': request, **more})}"


@verb("crew_status", risk="safe", audience="members")
async def get_status(visit: Visit, args: AskForStatus) -> CrewStatus:
    """See at once how a request stands, without waiting. With no `request`, list your recent ones, which
    finds an id that you have lost."""
    caller, connection = visit.caller, visit.caller.connection
    async with survey.at_one_moment(visit) as call:
        if args.request:
            return CrewStatus(requests=[await _progress(call, await survey.of(call, args.request))])
        recent = await requests.select(
            call,
            _RECENT,
            *(caller.readers, args.limit, caller.handle),
            *(connection and connection.id, connection and connection.name),
        )
        listed = [await _progress(call, await survey.take(call, request)) for request in recent]
    for each in listed:
        if each.answer:
            each.answer, each.next = None, f"For its answer, call {call_to_wait(each.request)}."
    return CrewStatus(requests=listed)


@verb("crew_wait", risk="safe", audience="members")
async def wait(visit: Visit, args: WaitForCrew) -> CrewProgress:
    """Wait for the crew to finish a request. If `finished` is true, `answer` is complete and final. If it is
    false, there is no answer yet: do what `next` says, which is usually to call this again. It returns early
    when the work needs someone. A wait that is cut off loses nothing."""
    clock, waits = asyncio.get_running_loop().time, visit.node.part(Waits)
    deadline = clock() + args.timeout_seconds
    told, tell_again_at = "", 0.0
    with waits.listening(visit.caller) as rung:
        while True:
            rung.clear()
            # A client that leaves cancels this again and again, which would cut a rollback short.
            progress = await asyncio.shield(_look(visit, args.request))
            has_new_needs = progress.needs and _mark(progress.needs) != args.seen
            if progress.finished or has_new_needs or clock() >= deadline or waits.ending:
                return progress
            news = " ".join(progress.activity or [need.text for need in progress.needs or []])
            if visit.progress and (news != told or clock() >= tell_again_at):
                told, tell_again_at = news, clock() + _LOOK_ANYWAY_SECONDS
                await visit.progress(news)
            with suppress(TimeoutError):
                async with asyncio.timeout_at(min(deadline, clock() + _LOOK_ANYWAY_SECONDS)):
                    await asyncio.sleep(waits.count / _LOOKS_PER_SECOND)
                    await rung.wait()


async def _look(visit: Visit, request: str) -> CrewProgress:
    async with survey.at_one_moment(visit) as call:
        await tokens.require_unrevoked(call)
        return await _progress(call, await survey.of(call, request))


async def _progress(call: Call, work: Survey) -> CrewProgress:
    request, ahead = work.request, await outlook.of(call, work)
    needs = ahead.needs[:_MOST_LINES]
    progress = CrewProgress(
        finished=ahead.finished,
        status="needs_input" if needs else "working",
        next=_while_unfinished(request.id, needs),
        request=request.id,
        asked=work.message.text[:_ASKED_CHARACTERS] if work.message else "",
        asked_at=request.created_at,
        url=work.url,
        activity=ahead.activity[:_MOST_LINES],
        needs=needs,
    )
    if ahead.finished:
        ending, progress.answer = await answers.compose(call, work)
        progress.status = ending
        progress.next = (
            f'{_AFTERWARDS[ending]} To reply to it, call crew_ask with "follow_up": "{request.id}".'
        )
    return progress


def _while_unfinished(request: str, needs: list[CrewNeed]) -> str:
    if not needs:
        return f"NOT FINISHED: there is no answer yet. Call {call_to_wait(request)}."
    return (
        "NOT FINISHED: there is no answer yet, and the work waits for what is in `needs`. "
        "Settle what you can with crew_respond, by a need's `actions`. "
        "Tell your user of the rest, with its `url`. "
        f"Then call {call_to_wait(request, seen=_mark(needs))}."
    )


def _mark(needs: list[CrewNeed]) -> str:
    told = sorted((need.id, need.text, need.detail or "") for need in needs)
    return hashlib.sha256(json.dumps(told).encode()).hexdigest()[:8]
