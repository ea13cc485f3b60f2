"""Which addresses belong to a server, and what a person meant by the one they typed."""

import ipaddress
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

_USUAL_PORTS = {"http": 80, "https": 443}


def origin_of(url: str) -> str | None:
    """As a browser's `location.origin` has it. None for anything but a web address."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in _USUAL_PORTS and parts.hostname and "@" not in parts.netloc:
            host = parts.hostname.encode("idna").decode()
            if not host.isprintable() or not set(host).isdisjoint(' \\<>"%'):
                return None
            port = "" if parts.port in (None, _USUAL_PORTS[parts.scheme]) else f":{parts.port}"
            return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}"
    return None


def page_of(url: str) -> str:
    """All that follows the origin."""
    parts = urlsplit(url)
    return parts._replace(scheme="", netloc="", path="/" + parts.path.lstrip("/")).geturl()


def as_address(typed: str) -> str | None:
    """Without a scheme, a machine nearby is taken to speak HTTP, and any other HTTPS."""
    url = typed.strip()
    if "://" not in url:
        url = f"{'http' if _is_nearby(url) else 'https'}://{url}"
    origin = origin_of(url)
    return origin and origin + page_of(url)


def leads_back_to(origin: str, url: str) -> bool:
    """Whether `url` is a provider's sign-in page, which will send the person back to this server."""
    returns_to = parse_qs(urlsplit(url).query).get("redirect_uri", [""])[0]
    return origin_of(returns_to) == origin and page_of(returns_to).startswith("/sign-in/")


def _is_nearby(address: str) -> bool:
    with suppress(ValueError):
        host = urlsplit(f"//{address}").hostname or ""
        return host == "localhost" or host.endswith(".local") or not ipaddress.ip_address(host).is_global
    return False
