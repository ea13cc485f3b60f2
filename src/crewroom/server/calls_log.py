"""Names each request, counts it, and logs it unless it was a quick success."""

import logging
import re
from random import getrandbits

from starlette.types import Scope

from crewroom.kernel.logs import REQUEST_ID
from crewroom.kernel.tallies import Tallies

VERB = "crewroom.verb"
WORKSPACE = "crewroom.workspace"
REASON = "crewroom.reason"
"""In a request's scope, as each becomes known."""

HEADER = b"x-request-id"

_SLOW_SECONDS = 1
_WELL_FORMED = re.compile(rb"[\w.:=+/-]{8,128}")
_log = logging.getLogger(__name__)


def begin(scope: Scope) -> bytes:
    """The id stays with the request's task, and with those that it starts."""
    for name, value in scope["headers"]:
        if name == HEADER and _WELL_FORMED.fullmatch(value):
            request: bytes = value
            break
    else:
        request = b"%016x" % getrandbits(64)
    REQUEST_ID.set(request.decode())
    return request


def note(tallies: Tallies, scope: Scope, status: int, seconds: float, *, tool: str | None = None) -> None:
    """A path can hold a secret, so a request that is no verb goes by its route's pattern."""
    if verb := tool or scope.get(VERB):
        door = "mcp" if tool else "api"
    else:
        door, verb = "route", getattr(scope.get("route"), "path", "none")
    tallies.calls[door, verb, status].add(seconds)
    if status >= 500:
        level = logging.WARNING
    else:
        level = logging.INFO if status >= 400 or seconds >= _SLOW_SECONDS else logging.DEBUG
    if _log.isEnabledFor(level):
        fields = {
            "door": door,
            "verb": verb,
            "status": status,
            "ms": round(seconds * 1000, 1),
            "reason": scope.get(REASON),
            "workspace": scope.get(WORKSPACE),
            "client": scope["client"][0] if scope.get("client") else None,
        }
        known = {name: value for name, value in fields.items() if value is not None}
        _log.log(level, "Answered a call.", extra={"fields": known})
