"""Who is calling: a bearer token, or the session cookie."""

from dataclasses import replace

from starlette.background import BackgroundTask
from starlette.requests import HTTPConnection
from starlette.responses import Response

from crewroom.admin.sightings import Sightings
from crewroom.agents import approvals, conversations
from crewroom.kernel import dispatch
from crewroom.kernel.calls import Call, Node, Visit
from crewroom.kernel.idempotency import Answer
from crewroom.kernel.rate_limits import CALLS
from crewroom.kernel.refusals import Forbidden, Unauthenticated
from crewroom.kernel.verbs import Verb
from crewroom.people import connections, tokens
from crewroom.server import calls_log, tool_sets
from crewroom.server.crowds import Crowds


def node_of(connection: HTTPConnection) -> Node:
    node: Node = connection.app.state.node
    return node


def address_of(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


def bearer(connection: HTTPConnection) -> str:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _cookie_name(node: Node) -> str:
    # Cookies ignore ports, so two servers on one machine need two names.
    return f"crewroom_{node.keys.sign('cookie')[:8]}"


def credential(connection: HTTPConnection) -> str:
    if token := bearer(connection):
        return token
    cookie = connection.cookies.get(_cookie_name(node_of(connection)), "")
    # A browser names its site on every POST and socket, and the guard has checked that name.
    if (
        cookie
        and connection.scope.get("method") not in ("GET", "HEAD")
        and "origin" not in connection.headers
    ):
        raise Forbidden("other_site", "A cookie needs an Origin header. From a program, use a bearer token.")
    return cookie


def set_session(connection: HTTPConnection, response: Response, token: str) -> None:
    """An empty token signs the browser out."""
    node = node_of(connection)
    if token and (replaced := connection.cookies.get(_cookie_name(node))):
        # After the answer, so that the browser's other tabs reload with the new cookie.
        response.background = BackgroundTask(tokens.end_replaced_session, node, replaced)
    response.set_cookie(
        _cookie_name(node),
        token,
        max_age=int(tokens.SESSION_LIFE.total_seconds()) if token else 0,
        httponly=True,
        samesite="lax",
        secure=connection.headers.get("origin", "").startswith("https://"),
    )


async def visit_of(connection: HTTPConnection, *, at_mcp: bool = False) -> Visit:
    node, token = node_of(connection), credential(connection)
    if not token:
        raise tokens.signed_out()
    issuer = conversations if token.startswith(conversations.TOKEN_PREFIX) else tokens
    caller = await issuer.authenticate(node, token)
    connection.scope[calls_log.WORKSPACE] = caller.workspace
    node.part(Crowds).admit(caller)
    node.rate_limits.spend(CALLS, f"{caller.workspace}/{caller.handle}")
    if caller.connection and not at_mcp:
        raise Unauthenticated(
            "wrong_audience",
            "A connection's token is good only at /mcp. For the API, create a token in Settings.",
        )
    await node.part(connections.Uses).note(caller)
    node.part(Sightings).note(caller)
    return Visit(node, replace(caller, address=address_of(connection), by_cookie=not bearer(connection)))


async def call_verb(visit: Visit, verb: Verb, body: bytes, idempotency_key: str | None = None) -> Answer:
    """The one path from every surface to a verb."""
    tool_sets.admit(visit.caller, verb)
    verb.admit(visit.caller)
    conversations.require_live(visit.caller)
    args = dispatch.parse(verb, body)
    await approvals.permit(visit, verb, args)
    if verb.takes is not Call:
        return await dispatch.perform(visit, verb, args, idempotency_key)
    with visit.node.part(Crowds).counting(visit.caller.workspace):
        return await dispatch.perform(visit, verb, args, idempotency_key)
