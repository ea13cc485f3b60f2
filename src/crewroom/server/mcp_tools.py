"""The registry's verbs as MCP tools."""

import base64
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from itertools import count
from typing import Any, Literal

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from pydantic import AliasPath, BaseModel, Field, ValidationError
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crewroom import __version__
from crewroom.kernel import dispatch, files, outages
from crewroom.kernel.calls import Guest, Visit
from crewroom.kernel.database import CONNECTION_LOST
from crewroom.kernel.refusals import NotFound, Refusal
from crewroom.kernel.shapes import Pictured
from crewroom.server import callers, calls_log, tool_guide, tool_listings, tool_sets
from crewroom.server.registry import VERBS
from crewroom.server.responses import BODY_LIMIT, read_body
from crewroom.wire.desktop import in_words

Context = ServerRequestContext[Any, Any]


def _visit(context: Context) -> Visit:
    assert context.request is not None
    visit: Visit = context.request.scope["crewroom.visit"]
    return visit


async def _list_tools(context: Context, _page: types.PaginatedRequestParams | None) -> types.ListToolsResult:
    assert context.request is not None
    caller = _visit(context).caller
    verbs = tool_sets.listed_for(caller, everything=context.request.query_params.get("tools") == "all")
    listing = tool_listings.for_a_turn if caller.turn else tool_listings.for_an_assistant
    return types.ListToolsResult(tools=[listing(verb) for verb in verbs])


def _with_progress(context: Context) -> Visit:
    # Each notification must carry a higher number than the last, and there is no total.
    numbers = count(1)
    return replace(
        _visit(context), progress=lambda news: context.session.report_progress(next(numbers), message=news)
    )


async def _call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
    began, verb = time.perf_counter(), VERBS.get(params.name)
    try:
        if verb is None or verb.takes is Guest:
            raise NotFound("no_such_verb", "There is no such tool. List the tools to see their names.")
        arguments = json.dumps(params.arguments or {}).encode()
        answer = await callers.call_verb(_with_progress(context), verb, arguments)
    except Refusal as refusal:
        answer = dispatch.refused(refusal)
    except CONNECTION_LOST as error:
        answer = dispatch.refused(outages.refusal_for(error))
    body = json.loads(answer.body)
    assert context.request is not None
    scope = {**context.request.scope, calls_log.REASON: body["reason"] if answer.status != 200 else None}
    tallies, seconds = _visit(context).node.tallies, time.perf_counter() - began
    calls_log.note(tallies, scope, answer.status, seconds, tool=verb.name if verb else "none")
    if verb and verb.has_picture and answer.status == 200:
        return await _with_picture(_visit(context), Pictured(**body))
    # Claude Code cuts an error to 10,000 characters, and all of a hold counts as shown.
    hold_in_a_turn = _visit(context).caller.turn and answer.status == 409 and body["reason"] == "held"
    return types.CallToolResult(
        content=[types.TextContent(text=answer.body.decode())],
        structured_content=body,
        is_error=answer.status != 200 and not hold_in_a_turn,
    )


async def _with_picture(visit: Visit, seen: Pictured) -> types.CallToolResult:
    """With no structured content, which engines would show in place of the picture."""
    content: list[types.ContentBlock] = [types.TextContent(text=in_words(seen.screenshot, seen.text))]
    if seen.screenshot:
        picture = await files.read_bytes(visit.node, visit.caller.workspace, seen.screenshot)
        content.append(types.ImageContent(data=base64.b64encode(picture).decode(), mime_type="image/jpeg"))
    return types.CallToolResult(content=content)


def _manager(*, instructions: str | None, streams: bool) -> StreamableHTTPSessionManager:
    server = Server(
        "crewroom",
        version=__version__,
        instructions=instructions,
        on_list_tools=_list_tools,
        on_call_tool=_call_tool,
    )
    return StreamableHTTPSessionManager(
        server,
        json_response=not streams,
        stateless=True,
        # The guard has already checked Host and Origin, by the same rule as for every other route.
        security_settings=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        max_request_body_size=BODY_LIMIT,
    )


class _WaitWithProgress(BaseModel):
    name: Literal["crew_wait"] = Field(validation_alias=AliasPath("params", "name"))
    token: str | int = Field(validation_alias=AliasPath("params", "_meta", "progressToken"))


def _wants_a_stream(request: Request, body: bytes) -> bool:
    """All else is answered in plain JSON, so that a client's leaving cannot cut a write short."""
    try:
        _WaitWithProgress.model_validate_json(body)
    except ValidationError:
        return False
    return "text/event-stream" in request.headers.get("accept", "")


@asynccontextmanager
async def serving() -> AsyncIterator[ASGIApp]:
    for_turns = _manager(instructions=None, streams=False)
    plain = _manager(instructions=tool_guide.INSTRUCTIONS, streams=False)
    streaming = _manager(instructions=tool_guide.INSTRUCTIONS, streams=True)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["crewroom.visit"].caller.turn:
            return await for_turns.handle_request(scope, receive, send)
        request = Request(scope, receive)
        body = await read_body(request)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        manager = streaming if _wants_a_stream(request, body) else plain
        return await manager.handle_request(scope, receive_again, send)

    async with for_turns.run(), plain.run(), streaming.run():
        yield app
