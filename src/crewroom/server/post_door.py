"""A short way for a person who keeps posting: no routing, and one round trip to the database.

Who they are is remembered from their last call, and the statement that stores the post checks their token
again. Whatever it does not store goes the usual way, which also gives every refusal.
"""

import hashlib
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crewroom.chat.group_commit import Commits
from crewroom.chat.posting import Post
from crewroom.kernel import idempotency, outages
from crewroom.kernel.calls import Caller, Node
from crewroom.kernel.idempotency import Answer
from crewroom.kernel.rate_limits import CALLS
from crewroom.kernel.refusals import Refusal
from crewroom.server import calls_log
from crewroom.server.crowds import Crowds
from crewroom.server.responses import refusal_response

VERB = "chat_post"

_PATH = "/api/v1/chat/post"
_WHO = (b"authorization", b"cookie", b"origin")
# So that the usual way still notes that they were seen.
_REMEMBERED_SECONDS = 30
_MOST_REMEMBERED = 10_000
_LONGEST_BODY = 16_000
_HEADERS = [(b"cache-control", b"no-store"), (b"content-type", b"application/json")]


class Regulars:
    def __init__(self, _node: Node) -> None:
        self._known: dict[bytes, tuple[Caller, float]] = {}

    def remember(self, scope: Scope, caller: Caller) -> None:
        if len(self._known) >= _MOST_REMEMBERED:
            self._known.clear()
        if caller.kind == "person" and caller.token:
            self._known[_digest(scope)] = caller, time.monotonic() + _REMEMBERED_SECONDS

    def find(self, scope: Scope) -> Caller | None:
        caller, until = self._known.get(_digest(scope), (None, 0))
        return caller if time.monotonic() < until else None


def _digest(scope: Scope) -> bytes:
    return hashlib.sha256(b"\n".join([n + b":" + v for n, v in scope["headers"] if n in _WHO])).digest()


class PostDoor:
    def __init__(self, app: ASGIApp, node: Node) -> None:
        self._app, self._node = app, node
        self._regulars, self._commits, self._crowds = (
            node.part(Regulars),
            node.part(Commits),
            node.part(Crowds),
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        caller = scope["path"] == _PATH and scope.get("method") == "POST" and self._regulars.find(scope)
        if not caller:
            return await self._app(scope, receive, send)
        scope[calls_log.VERB], scope[calls_log.WORKSPACE] = VERB, caller.workspace
        unread = [await receive()]
        try:
            answer = await self._answer(scope, caller, unread[0])
        except outages.CONNECTION_LOST as error:
            # It may have been stored, so it must not be tried again here.
            refusal = outages.refusal_for(error)
            scope[calls_log.REASON] = refusal.reason
            return await refusal_response(refusal)(scope, receive, send)
        if answer is None:

            async def from_the_start() -> Message:
                return unread.pop() if unread else await receive()

            return await self._app(scope, from_the_start, send)
        headers = [*_HEADERS, (b"content-length", b"%d" % len(answer.body))]
        await send({"type": "http.response.start", "status": answer.status, "headers": headers})
        return await send({"type": "http.response.body", "body": answer.body})

    async def _answer(self, scope: Scope, caller: Caller, first: Message) -> Answer | None:
        if first.get("more_body") or len(body := first.get("body", b"")) > _LONGEST_BODY:
            return None
        try:
            args = Post.model_validate_json(body)
            if not self._commits.expects_to_store(caller, args):
                return None
            self._crowds.admit(caller)
            self._node.rate_limits.spend(CALLS, f"{caller.workspace}/{caller.handle}")
        except (ValueError, Refusal):
            return None
        given = next((value for name, value in scope["headers"] if name == b"idempotency-key"), b"")
        key = idempotency.scoped(VERB, given.decode("latin-1")) if given else None
        with self._crowds.counting(caller.workspace):
            return await self._commits.post_plain(caller, args, key)
