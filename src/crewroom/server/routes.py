"""The HTTP routes: verbs, files and the model gateway."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import cache
from json import dumps, loads
from urllib.parse import quote

from pydantic import ValidationError
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from crewroom.admin.export import verbs as exports
from crewroom.agents import conversations
from crewroom.calendar.ics import feeds
from crewroom.chat import attachments
from crewroom.figures import library as figures
from crewroom.kernel import dispatch, files
from crewroom.kernel.calls import Guest
from crewroom.kernel.idempotency import Answer
from crewroom.kernel.rate_limits import GUEST_CALLS
from crewroom.kernel.refusals import NotFound, invalid
from crewroom.kernel.verbs import Verb
from crewroom.knowledge.skills import skills
from crewroom.models import gateway
from crewroom.people.shapes import SessionChange
from crewroom.server import callers, calls_log, downloads, openapi, post_door, proxies
from crewroom.server.crowds import Crowds
from crewroom.server.registry import VERBS
from crewroom.server.responses import answer_response, chunks_of, declared_size, read_body
from crewroom.wire import skill_archives
from crewroom.wire.gateway import CALL_LIMIT
from crewroom.wire.text import storable


def no_such_route() -> NotFound:
    return NotFound(
        "no_such_route", "There is no such route. Verbs are POSTed; /api/v1/openapi.json lists them."
    )


async def call(request: Request) -> Response:
    verb = VERBS.get("{service}_{verb}".format_map(request.path_params))
    if verb is None:
        raise no_such_route()
    request.scope[calls_log.VERB] = verb.name
    if verb.takes is Guest:
        return await _call_as_guest(request, verb)
    visit = await callers.visit_of(request)
    answer = await callers.call_verb(
        visit, verb, await read_body(request), request.headers.get("idempotency-key")
    )
    if answer.status != 200:
        request.scope[calls_log.REASON] = loads(answer.body)["reason"]
    if verb.name == post_door.VERB:
        visit.node.part(post_door.Regulars).remember(request.scope, visit.caller)
    response = answer_response(answer)
    if verb.output is SessionChange and answer.status == 200:
        callers.set_session(request, response, "")
    return response


async def _call_as_guest(request: Request, verb: Verb) -> Response:
    node = callers.node_of(request)
    allowed = proxies.is_operators(request.scope, node.settings)
    guest = Guest(node, callers.address_of(request), callers.bearer(request), verb.name, allowed)
    guest.node.rate_limits.spend(GUEST_CALLS, guest.address)
    output = await verb.run(guest, dispatch.parse(verb, await read_body(request)))
    response = answer_response(Answer(200, output.model_dump_json().encode()))
    if isinstance(output, SessionChange):
        callers.set_session(request, response, output.cookie)
    return response


async def upload(request: Request) -> Response:
    visit = await callers.visit_of(request)
    conversations.require_live(visit.caller)
    try:
        name = attachments.Named(name=request.query_params.get("name", "")).name
        files.check_size(visit.node, declared_size(request))
        async with visit.node.part(Crowds).uploading(visit.caller.workspace):
            file = await files.store(
                visit.node, visit.caller.workspace, visit.caller.handle, name, chunks_of(request)
            )
    except ValidationError as error:
        raise invalid(error) from None
    return answer_response(Answer(200, file.model_dump_json().encode()))


async def download(request: Request) -> Response:
    visit = await callers.visit_of(request)
    conversations.require_live(visit.caller)
    async with visit.call() as call:
        file = await attachments.for_member(call, storable(request.path_params["file"]))
    return await downloads.response_with(visit, file, relay="relay" in request.query_params)


async def download_skill(request: Request) -> Response:
    visit = await callers.visit_of(request)
    conversations.require_live(visit.caller)
    ref, version = storable(request.path_params["skill"]), storable(request.query_params.get("version", ""))
    async with visit.call() as call:
        skill, its_files = await skills.whole(call, ref, version)
    return Response(
        await asyncio.to_thread(skill_archives.pack, its_files),
        media_type="application/zip",
        headers={"content-disposition": f"attachment; filename*=utf-8''{quote(skill.name)}.zip"},
    )


async def download_figure(request: Request) -> Response:
    visit = await callers.visit_of(request)
    VERBS["figure_list"].admit(visit.caller)
    async with visit.call() as call:
        file = await figures.file_of(call, storable(request.path_params["figure"]))
    # The page may fetch from this server alone.
    return await downloads.response_with(visit, file, relay=True)


async def calendar_feed(request: Request) -> Response:
    text = await feeds.text_of(callers.node_of(request), storable(request.path_params["secret"]))
    return Response(text, media_type="text/calendar", headers={"cache-control": "private, no-cache"})


class _ClosingStream(StreamingResponse):
    """Closes its source when the client leaves, which is how a stop reaches the provider."""

    def __init__(self, source: AsyncGenerator[bytes, None], media_type: str = "application/x-ndjson") -> None:
        super().__init__(source, media_type=media_type)
        self._source = source

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self._source):
            await super().__call__(scope, receive, send)


async def download_export(request: Request) -> Response:
    visit = await callers.visit_of(request)
    slug, chunks = await exports.download(visit, storable(request.path_params["ticket"]))
    # A refusal comes before the first bytes, while it can still have a status of its own.
    first = await anext(chunks)

    async def whole() -> AsyncGenerator[bytes, None]:
        async with aclosing(chunks):
            yield first
            async for chunk in chunks:
                yield chunk

    response = _ClosingStream(whole(), "application/zip")
    response.headers["content-disposition"] = f"attachment; filename*=utf-8''{quote(slug)}-export.zip"
    response.headers["cache-control"] = "no-store"
    return response


async def call_model(request: Request) -> Response:
    visit = await callers.visit_of(request)
    conversations.require_live(visit.caller)
    gateway.turn_of(visit.caller)
    return _ClosingStream(gateway.stream(visit, await read_body(request, CALL_LIMIT)))


async def describe(request: Request) -> Response:
    return answer_response(Answer(200, await asyncio.to_thread(_description)))


@cache
def _description() -> bytes:
    return dumps(openapi.document()).encode()
