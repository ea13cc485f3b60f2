"""The ASGI app."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import ASGIApp

from crewroom.admin.export import verbs as exports
from crewroom.calendar.ics import feeds
from crewroom.figures import library as figures
from crewroom.kernel import outages
from crewroom.kernel.calls import Node
from crewroom.kernel.database import CONNECTION_LOST
from crewroom.kernel.refusals import Refusal
from crewroom.server import (
    calls_log,
    handshake,
    mail_routes,
    oauth_discovery,
    oauth_routes,
    probes,
    routes,
    sockets,
    web_app,
)
from crewroom.server.guard import Guard
from crewroom.server.mcp_door import McpDoor
from crewroom.server.post_door import PostDoor
from crewroom.server.responses import refusal_response
from crewroom.wire.gateway import GATEWAY_PATH
from crewroom.wire.link import LINK_PATH
from crewroom.wire.skills import SKILLS_PATH


async def _refuse(connection: HTTPConnection, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        error = routes.no_such_route()
    refusal = error if isinstance(error, Refusal) else outages.refusal_for(error)
    connection.scope[calls_log.REASON] = refusal.reason
    return refusal_response(refusal)


def all_routes(mcp: McpDoor) -> list[BaseRoute]:
    return [
        Route("/api/v1/files/{file}", routes.download),
        Route(f"{feeds.PATH}/{{secret}}.ics", routes.calendar_feed),
        Route(f"{exports.PATH}/{{ticket}}", routes.download_export),
        Route(f"{SKILLS_PATH}/{{skill}}", routes.download_skill),
        Route(f"{figures.PATH}/{{figure}}", routes.download_figure),
        Route("/api/v1/{service}/{verb}", routes.call, methods=["POST"]),
        Route("/api/v1/files", routes.upload, methods=["POST"]),
        Route(GATEWAY_PATH, routes.call_model, methods=["POST"]),
        Route("/api/v1/openapi.json", routes.describe),
        *probes.ROUTES,
        Route("/mcp", oauth_discovery.ProtectedResource(mcp)),
        Route("/mcp/", oauth_discovery.ProtectedResource(mcp)),
        *oauth_discovery.ROUTES,
        *oauth_routes.ROUTES,
        *mail_routes.ROUTES,
        WebSocketRoute("/api/v1/events", sockets.follow),
        WebSocketRoute(LINK_PATH, handshake.serve),
        Route("/{path:path}", web_app.page),
    ]


def create_app(node: Node, mcp: McpDoor) -> ASGIApp:
    app = Starlette(
        routes=all_routes(mcp),
        exception_handlers=dict.fromkeys([Refusal, HTTPException, *CONNECTION_LOST], _refuse),
    )
    app.state.node = node
    return Guard(PostDoor(app, node), node.settings, node.tallies)
