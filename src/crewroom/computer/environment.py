"""The environment variables that engines and their tools get: an allow-list, so no secret slips in."""

import os
from collections.abc import Iterable

from crewroom.system.processes import NEEDED_VARIABLES

BASICS = {"PATH", "HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "TZ", "LANG", "LANGUAGE"}
PROXIES = {"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"}
CERTIFICATES = {
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "NODE_EXTRA_CA_CERTS",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "GIT_SSL_CAINFO",
}
FOLDERS = {"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}
COMMON = BASICS | NEEDED_VARIABLES | PROXIES | {name.lower() for name in PROXIES} | CERTIFICATES | FOLDERS


def allowed_environment(*, names: Iterable[str] = (), prefixes: Iterable[str] = ()) -> dict[str, str]:
    """The common variables, and those with the given names or prefixes, but never Crewroom's own."""
    wanted = COMMON | set(names)
    starts = ("LC_", *prefixes)
    return {
        name: value
        for name, value in os.environ.items()
        if (name in wanted or name.startswith(starts)) and not name.startswith("CREWROOM_")
    }
