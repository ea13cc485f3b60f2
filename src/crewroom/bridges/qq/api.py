"""QQ's HTTP API: the access token, and what its refusals mean."""

import time
from typing import Any
from urllib.parse import quote

import httpx2

from crewroom.bridges.bridge import BadCredentials, Chat, Json, TryLater, Undeliverable
from crewroom.kernel.settings import Settings

# Until a token's last minute, asking again gives the same one.
_RENEW_SECONDS_EARLY = 45

_WRONG_CREDENTIALS = {10004, 100007, 100016}
_WRONG_TOKEN = {11241, 11242, 11243, 11244}
ADDRESS_REFUSED = {304003, 40034028, 40054010}
_TOO_FAST = {22009, 50002, 100001, 40034100}
_PASSING = {50001, 304082, 304083, 40034004, 40054006, 40054016, 50055002}
_IN_WORDS = {
    40034006: "QQ's content filter refused it.",
    40054007: "QQ finds it too long.",
    850019: "QQ does not take this kind of file.",
    850031: "QQ finds the file too large.",
    **dict.fromkeys(ADDRESS_REFUSED, "QQ refused an address in it. Allow the address at q.qq.com."),
}


class Refused(Undeliverable):
    def __init__(self, code: int, message: object) -> None:
        super().__init__(_IN_WORDS.get(code) or f"QQ refused, with code {code}: {str(message)[:200]}")
        self.code = code


class Api:
    def __init__(self, settings: Settings, http: httpx2.AsyncClient, credentials: dict[str, str]) -> None:
        self.settings, self.http, self._credentials = settings, http, credentials
        self._token = ""
        self._renew_at = 0.0

    def forget_token(self) -> None:
        self._renew_at = 0

    async def post(self, chat: Chat, what: str, body: Json) -> Json:
        return await self.call("POST", f"/v2/users/{quote(chat.account, safe='')}/{what}", body)

    async def call(self, method: str, path: str, body: Json | None = None) -> Json:
        url = str(self.settings.qq_api_url).rstrip("/") + path
        for _ in range(2):
            headers = {"authorization": await self.authorization()}
            try:
                return await self._request(method, url, json=body, headers=headers)
            except Refused as refused:
                if refused.code not in _WRONG_TOKEN:
                    raise
                self.forget_token()
        raise TryLater("QQ refuses the access token that it gave.")

    async def authorization(self) -> str:
        if time.monotonic() >= self._renew_at:
            asking = {"appId": self._credentials["app_id"], "clientSecret": self._credentials["secret"]}
            try:
                given = await self._request("POST", str(self.settings.qq_token_url), json=asking)
                self._token, seconds = given["access_token"], float(given["expires_in"])
            except (Refused, KeyError, TypeError, ValueError) as error:
                if isinstance(error, Refused) and error.code in _WRONG_CREDENTIALS:
                    raise BadCredentials(
                        "QQ does not accept this AppID and AppSecret. Copy them again from q.qq.com."
                    ) from None
                raise TryLater("QQ gave no access token.") from None
            self._renew_at = time.monotonic() + seconds - _RENEW_SECONDS_EARLY
        return f"QQBot {self._token}"

    async def _request(self, method: str, url: str, **options: Any) -> Json:
        try:
            response = await self.http.request(method, url, **options)
        except httpx2.HTTPError:
            raise TryLater("QQ cannot be reached.") from None
        try:
            answer = dict(response.json())
            # A refusal may come with status 200.
            code = int(answer.get("code") or answer.get("err_code") or 0)
        except (TypeError, ValueError):
            raise TryLater(f"QQ's answer, with status {response.status_code}, could not be read.") from None
        if code in _TOO_FAST or response.status_code == 429:
            raise TryLater("QQ asks the bot to slow down.", 30)
        if code in _PASSING or (response.is_server_error and code not in _WRONG_TOKEN):
            raise TryLater(f"QQ is in trouble, with code {code or response.status_code}.")
        if code or not response.is_success:
            raise Refused(code or response.status_code, answer.get("message", ""))
        return answer
