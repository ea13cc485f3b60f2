"""Requests to a provider: bounded in time and size, and following no redirect."""

import asyncio
import ssl
from dataclasses import dataclass
from functools import cache
from typing import Annotated, TypeVar
from urllib.parse import urlsplit

import httpx2
from pydantic import BaseModel, StringConstraints, ValidationError

from crewroom.kernel.sign_in_settings import SignInProvider
from crewroom.people.identities.accounts import line, not_confirmed, unavailable
from crewroom.wire.addresses import is_loopback

SECONDS = 10
SIZE_LIMIT = 512 * 1024

_HEADERS = {"accept": "application/json", "accept-encoding": "identity", "user-agent": "crewroom"}
_BAD_CLIENT = {"invalid_client", "unauthorized_client", "incorrect_client_credentials"}

Shape = TypeVar("Shape", bound=BaseModel)


class Granted(BaseModel):
    access_token: Annotated[str, StringConstraints(pattern=r"^[!-~]+$")] = ""
    id_token: str = ""
    error: str = ""

    @property
    def bearer(self) -> dict[str, str]:
        return {"authorization": f"Bearer {self.access_token}"}


@dataclass(frozen=True)
class Reply:
    provider: SignInProvider
    url: str
    status: int
    body: bytes

    def read(self, shape: type[Shape], statuses: tuple[int, ...] = (200,)) -> Shape:
        if self.status not in statuses:
            raise unavailable(self.provider, f"{self.url} answered {self.status}")
        try:
            return shape.model_validate_json(self.body.removeprefix(b"\xef\xbb\xbf"))
        except ValidationError as error:
            wrong = error.errors(include_input=False)[0]["loc"]
            what = f"no usable {wrong[0]}" if wrong and isinstance(wrong[0], str) else "no usable JSON"
            raise unavailable(self.provider, f"{self.url} sent {what}") from None


async def fetch(
    provider: SignInProvider,
    url: str,
    headers: dict[str, str] | None = None,
    form: dict[str, str] | None = None,
) -> Reply:
    host, body = urlsplit(url).netloc, bytearray()
    try:
        async with (
            asyncio.timeout(SECONDS),
            await asyncio.to_thread(_client, url) as http,
            http.stream("POST" if form else "GET", url, headers=headers, data=form) as response,
        ):
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > SIZE_LIMIT:
                    raise unavailable(provider, f"{url} sent more than {SIZE_LIMIT // 1024} kB")
    except TimeoutError:
        raise unavailable(provider, f"{host} did not answer within {SECONDS} s") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise unavailable(provider, f"this server does not trust the certificate of {host}") from None
        raise unavailable(provider, f"{host} cannot be reached") from None
    return Reply(provider, url, response.status_code, bytes(body))


async def exchange(
    provider: SignInProvider, url: str, form: dict[str, str], headers: dict[str, str] | None = None
) -> Granted:
    """Trades a code for tokens. GitHub refuses with status 200, and the others with 400 or 401."""
    granted = (await fetch(provider, url, headers, form)).read(Granted, (200, 400, 401))
    if granted.error in _BAD_CLIENT:
        raise unavailable(provider, "it does not accept this server's client id and secret")
    if granted.error or not granted.access_token:
        # Its description is left out, since it may repeat what was sent.
        raise not_confirmed(provider, f"it refused the code ({line(granted.error, 40) or 'no token'})")
    return granted


def _client(url: str) -> httpx2.AsyncClient:
    return httpx2.AsyncClient(verify=_trust(), trust_env=not is_loopback(url), headers=_HEADERS, timeout=None)


@cache
def _trust() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
