"""The route of the webhook for incoming mail."""

from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from crewroom.kernel.idempotency import Answer
from crewroom.mail.incoming import webhook
from crewroom.server import callers
from crewroom.server.responses import answer_response, read_body
from crewroom.wire.text import storable


async def deliver(request: Request) -> Response:
    await webhook.receive(
        callers.node_of(request),
        storable(request.path_params["workspace"]),
        request.client.host if request.client else "",
        request.headers,
        partial(read_body, request),
    )
    return answer_response(Answer(200, b'{"done":true}'))


ROUTES = [Route(webhook.PATH, deliver, methods=["POST"])]
