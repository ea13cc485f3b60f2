"""OAuth's endpoints, which speak its format and not that of verbs."""

import base64
from collections.abc import Awaitable, Callable
from urllib.parse import unquote_plus

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from crewroom.kernel import outages
from crewroom.kernel.database import CONNECTION_LOST
from crewroom.kernel.rate_limits import GUEST_CALLS, Rate
from crewroom.kernel.refusals import Refusal, TooFast, TooLarge
from crewroom.people.oauth import authorization, clients, exchange
from crewroom.people.oauth.protocol import OAuthError, Parameters, UnknownClient
from crewroom.server import callers
from crewroom.server.oauth_discovery import issuer_of
from crewroom.server.responses import read_body

REGISTRATIONS = Rate("registrations", burst=100, per_second=1 / 10)

Endpoint = Callable[[Request], Awaitable[Response]]


def _error(error: OAuthError, status: int) -> Response:
    challenge = {"www-authenticate": 'Basic realm="Crewroom"'} if status == 401 else None
    return JSONResponse(error.fields, status, challenge)


def _route(path: str, method: str, endpoint: Endpoint, rate: Rate = GUEST_CALLS) -> Route:
    async def answer(request: Request) -> Response:
        try:
            callers.node_of(request).rate_limits.spend(rate, request.client.host if request.client else "")
            response = await endpoint(request)
        except OAuthError as error:
            response = _error(error, error.status)
        except TooFast as refusal:
            response = _error(OAuthError("temporarily_unavailable", refusal.message), refusal.status)
            response.headers["retry-after"] = str(refusal.data["retry_after"])
        except TooLarge:
            limit = f"A body may be at most {clients.METADATA_LIMIT:,} bytes. Send less."
            response = _error(OAuthError("invalid_request", limit), TooLarge.status)
        except Refusal as refusal:
            response = _error(OAuthError("invalid_request", refusal.message), OAuthError.status)
        except CONNECTION_LOST as error:
            down = outages.refusal_for(error).message
            response = _error(OAuthError("temporarily_unavailable", down), 503)
        response.headers["cache-control"] = "no-store"
        return response

    return Route(f"/oauth/{path}", answer, methods=[method])


async def _authorize(request: Request) -> Response:
    node, issuer = callers.node_of(request), issuer_of(request)
    query = request.scope["query_string"].decode("latin-1")
    ticket = authorization.ticket_for(node, issuer, query)
    refused = authorization.quick_refusal(node, issuer, query)
    return RedirectResponse(refused or f"{_where_signed_in(request)}/consent?ticket={ticket}", 302)


def _where_signed_in(request: Request) -> str:
    """The sign-in link names 127.0.0.1, and a browser does not share its cookie with localhost."""
    node = callers.node_of(request)
    if authorization.is_alias(node, issuer_of(request)) and not callers.credential(request):
        return authorization.public_origin(node)
    return ""


async def _register(request: Request) -> Response:
    body = await read_body(request, clients.METADATA_LIMIT)
    return JSONResponse(clients.register(callers.node_of(request).keys, body), 201)


async def _token(request: Request) -> Response:
    client, form = await _client_and_form(request)
    issued = await exchange.issue(
        callers.node_of(request), issuer_of(request), client, form, request.is_disconnected
    )
    return JSONResponse(issued.model_dump())


async def _revoke(request: Request) -> Response:
    client, form = await _client_and_form(request)
    await exchange.revoke(callers.node_of(request), client, form.required("token"))
    return JSONResponse({})


async def _client_and_form(request: Request) -> tuple[str, Parameters]:
    form = Parameters((await read_body(request, clients.METADATA_LIMIT)).decode("latin-1"))
    client, secret = form.optional("client_id"), form.optional("client_secret")
    scheme, _, basic = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        try:
            named, _, secret = (
                unquote_plus(each) for each in base64.b64decode(basic).decode().rpartition(":")
            )
        except ValueError:
            raise UnknownClient("The Authorization header cannot be read. Encode it as Basic asks.") from None
        if client not in (None, named):
            raise UnknownClient("The header and the form name different clients. Name one.")
        client = named
    if not client:
        raise UnknownClient("client_id is missing. Send it in a URL-encoded form.")
    clients.authenticate(callers.node_of(request).keys, client, secret)
    return client, form


ROUTES = [
    _route("authorize", "GET", _authorize),
    _route("register", "POST", _register, REGISTRATIONS),
    _route("token", "POST", _token),
    _route("revoke", "POST", _revoke),
]
