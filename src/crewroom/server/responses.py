"""Bodies in, and answers and refusals out."""

import asyncio
from collections.abc import AsyncIterator

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from crewroom.kernel.idempotency import Answer
from crewroom.kernel.refusals import BadInput, Refusal, TooLarge

BODY_LIMIT = 2 * 1024 * 1024
STALL_SECONDS = 60


def answer_response(answer: Answer) -> Response:
    headers = {"cache-control": "no-store"}
    if answer.replayed:
        headers["idempotent-replayed"] = "true"
    if answer.status == 401:
        headers["www-authenticate"] = "Bearer"
    return Response(answer.body, answer.status, headers, "application/json")


def refusal_response(refusal: Refusal) -> Response:
    response = answer_response(Answer(refusal.status, refusal.body()))
    if "retry_after" in refusal.data:
        response.headers["retry-after"] = str(refusal.data["retry_after"])
    return response


def declared_size(request: Request) -> int:
    return int(request.headers.get("content-length", 0))


async def chunks_of(request: Request) -> AsyncIterator[bytes]:
    """A sender that goes silent would otherwise keep its memory, or its place among the uploads, for good."""
    chunks = request.stream()
    try:
        while True:
            async with asyncio.timeout(STALL_SECONDS):
                chunk = await anext(chunks, None)
            if chunk is None:
                return
            yield chunk
    except ClientDisconnect:
        why = "The connection closed before the whole body arrived. Send it again."
        raise BadInput("cut_off", why) from None
    except TimeoutError:
        raise BadInput("cut_off", f"No more of the body came for {STALL_SECONDS} s. Send it again.") from None


async def read_body(request: Request, limit: int = BODY_LIMIT) -> bytes:
    too_large = TooLarge("too_large", f"A body may be at most {limit // 2**20} MB. Upload a file instead.")
    if declared_size(request) > limit:
        raise too_large
    body = bytearray()
    async for chunk in chunks_of(request):
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)
