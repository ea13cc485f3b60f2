"""Bodies in, and answers and refusals out."""

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from crewroom.kernel.idempotency import Answer
from crewroom.kernel.refusals import BadInput, Refusal, TooLarge

BODY_LIMIT = 2 * 1024 * 1024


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


def cut_off() -> BadInput:
    return BadInput("cut_off", "The connection closed before the whole body arrived. Send it again.")


async def read_body(request: Request, limit: int = BODY_LIMIT) -> bytes:
    too_large = TooLarge("too_large", f"A body may be at most {limit // 2**20} MB. Upload a file instead.")
    if declared_size(request) > limit:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
    except ClientDisconnect:
        raise cut_off() from None
    return bytes(body)
