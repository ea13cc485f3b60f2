"""The HTTP client of every command."""

import json
from functools import cached_property
from typing import IO, Any
from urllib.parse import quote

import httpx2

from crewroom.cli.terminal import Problem
from crewroom.wire.addresses import is_loopback

Json = dict[str, Any]


class Refused(Problem):
    def __init__(self, status: int, body: dict[str, Any]) -> None:
        super().__init__(f"{body['message']} ({body['reason']})")
        self.status = status
        self.body = body


class Unreachable(Problem):
    """Crewroom did not answer, and may do so later."""


class Client:
    def __init__(
        self, url: str, token: str | None = None, *, local: bool = False, seconds: int = 330
    ) -> None:
        url = url.strip().rstrip("/")
        self.url = url if "://" in url else f"http://{url}"
        self._token = (token or "").strip()
        self._local, self._timeout = local, httpx2.Timeout(seconds, connect=min(seconds, 10))
        if not (self._token.isascii() and self._token.isprintable()):
            raise Problem("The token holds characters that no token has. Copy it again.")

    @property
    def is_direct(self) -> bool:
        """A proxy from the environment could not reach this machine, and should not see the token."""
        return self._local or is_loopback(self.url)

    @property
    def authorization(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._token}"} if self._token else {}

    @cached_property
    def _http(self) -> httpx2.Client:
        return httpx2.Client(timeout=self._timeout, trust_env=not self.is_direct)

    def call(self, verb: str, /, **arguments: Any) -> Any:
        return self.post("/api/v1/" + verb.replace("_", "/", 1), arguments)

    def get(self, path: str) -> Any:
        return self._send("GET", path, None, {})

    def post(self, path: str, body: dict[str, Any], idempotency_key: str | None = None) -> Any:
        headers = {"Content-Type": "application/json"}
        if idempotency_key:
            headers["Idempotency-Key"] = idempotency_key
        return self._send("POST", path, json.dumps(body), headers)

    def upload(self, name: str, content: IO[bytes]) -> Any:
        return self._send("POST", f"/api/v1/files?name={quote(name, errors='replace')}", content, {})

    def download(self, path: str) -> bytes:
        response = self._request("GET", path, None, {})
        if not response.is_success:
            self._answer(response)
        return response.content

    def _send(self, method: str, path: str, body: str | IO[bytes] | None, headers: dict[str, str]) -> Any:
        return self._answer(self._request(method, path, body, headers))

    def _request(
        self, method: str, path: str, body: str | IO[bytes] | None, headers: dict[str, str]
    ) -> httpx2.Response:
        headers |= self.authorization
        try:
            return self._http.request(method, self.url + path, content=body, headers=headers)
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            raise Unreachable(
                f"Cannot call Crewroom at {self.url} ({str(error).rstrip('.') or 'no answer'}). "
                "Check the address, and that it is running."
            ) from error

    def _answer(self, response: httpx2.Response) -> Any:
        try:
            body = response.json()
        except ValueError:
            body = None
        if isinstance(body, dict):
            if response.is_success:
                return body
            if {"reason", "message"} <= body.keys():
                raise Refused(response.status_code, body)
        raise Unreachable(
            f"{self.url} does not answer as Crewroom does (HTTP {response.status_code}). Check the address."
        )
