"""A provider's base URL, from whatever people type or paste."""

import re

import httpx2

from crewroom.wire.addresses import is_loopback

_ENDPOINT = re.compile(r"/(chat/completions|responses|messages|models)$", re.IGNORECASE)
_HOST = re.compile(rb"([\w-]{1,63}\.)*[\w-]{1,63}\.?|[0-9a-f:.]+")
_OLLAMA_PORT = 11434
_EXAMPLE = "such as https://api.openai.com/v1 or http://localhost:11434/v1"


def base_url(typed: str) -> str:
    """Raises ValueError, with a phrase that follows the field's name."""
    url = _parsed(typed.strip())
    if url.userinfo or url.query:
        raise ValueError("must hold no password and no ?query; the key has a field of its own")
    path = _ENDPOINT.sub("", url.raw_path.decode().rstrip("/?")).rstrip("/")
    if not path and (url.host == "api.openai.com" or url.port == _OLLAMA_PORT):
        path = "/v1"
    return f"{url.scheme}://{url.netloc.decode()}{path}"


def _parsed(typed: str) -> httpx2.URL:
    try:
        if "://" not in typed:
            # Only a server on this machine is taken to lack TLS, lest a key travel in the clear.
            typed = f"{'http' if is_loopback(f'http://{typed}') else 'https'}://{typed}"
        url = httpx2.URL(typed)
        if (
            url.scheme in ("http", "https")
            and url.host
            and _HOST.fullmatch(url.raw_host)
            and (url.port is None or 0 < url.port < 2**16)
        ):
            return url
    except (httpx2.InvalidURL, ValueError):
        pass
    raise ValueError(f"must be an http or https address, {_EXAMPLE}")
