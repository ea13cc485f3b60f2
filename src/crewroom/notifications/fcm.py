"""Firebase Cloud Messaging, for the Android app: HTTP v1, as the operator's service account."""

import asyncio
import time
from datetime import timedelta
from pathlib import Path

import httpx2
from pydantic import BaseModel, Field, ValidationError

from crewroom.kernel import push_keys
from crewroom.kernel.calls import Node
from crewroom.notifications.app_services import Connections, failure_code, packed, with_key
from crewroom.notifications.carrier import Device, Gone, NotDelivered, Parcel, TryLater, asked_wait

_SCOPE = "https://www.googleapis.com/auth/firebase.messaging"
# The same wherever the request is sent, such as to a relay.
_AUDIENCE = "https://oauth2.googleapis.com/token"
_RENEWED_EARLY_SECONDS = 5 * 60
# The app makes it when notifications are turned on.
_CHANNEL = "messages"
# As Google asks.
_WHEN_OVER_QUOTA = timedelta(minutes=1)

_FIXES = {
    "SENDER_ID_MISMATCH": "The app was built for another Firebase project than the server's key is for.",
    "PERMISSION_DENIED": "The server's service account may not send, or its project has the API turned off.",
}


class _Granted(BaseModel, defer_build=True):
    access_token: str = Field(pattern=r"^[!-~]+$")
    expires_in: int


class Access:
    """The service account's access token. Devices that need a new one at once wait for the same request."""

    def __init__(self, node: Node) -> None:
        self._node, self._renewing = node, asyncio.Lock()
        self._token, self.good_until, self.project = "", 0.0, ""

    async def token(self, *, refused: str | None = None) -> str:
        async with self._renewing:
            if self._token == refused or time.time() >= self.good_until:
                granted = await self._ask()
                self._token = granted.access_token
                self.good_until = time.time() + granted.expires_in - _RENEWED_EARLY_SECONDS
            return self._token

    async def _ask(self) -> _Granted:
        settings = self._node.settings
        self.project, assertion = await with_key(settings.fcm_key_file, _project_and_assertion)
        form = {"grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer", "assertion": assertion}
        response = await self._node.part(Connections).post("fcm", str(settings.fcm_token_url), data=form)
        if response.status_code in (400, 401, 403):
            why = failure_code(response, "error") or response.status_code
            raise NotDelivered(
                f"Google refused the server's key ({why}). "
                "It may have been deleted, or the server's clock may be wrong."
            )
        try:
            return _Granted.model_validate_json(response.content)
        except ValidationError:
            raise TryLater(f"Google gave no access token, with status {response.status_code}.") from None


def _project_and_assertion(file: Path) -> tuple[str, str]:
    from joserfc import jwt

    (account, key), now = push_keys.fcm_key(file), int(time.time())
    claims = {"iss": account.client_email, "scope": _SCOPE, "aud": _AUDIENCE, "iat": now, "exp": now + 3_600}
    return account.project_id, jwt.encode({"alg": "RS256", "kid": account.private_key_id}, claims, key)


async def deliver(node: Node, device: Device, parcel: Parcel) -> None:
    access, notification = node.part(Access), parcel.notification
    message = {
        "token": node.keys.unseal(device.sealed_address).decode(),
        "notification": {"title": notification.title, "body": notification.body},
        "data": {"url": notification.url},
        "android": {
            "priority": "HIGH" if parcel.urgent else "NORMAL",
            "ttl": f"{int(parcel.life.total_seconds())}s",
            "notification": {"tag": notification.tag, "channel_id": _CHANNEL},
        },
    }

    async def send(token: str) -> httpx2.Response:
        return await node.part(Connections).post(
            "fcm",
            f"{str(node.settings.fcm_url).rstrip('/')}/v1/projects/{access.project}/messages:send",
            headers={"authorization": f"Bearer {token}", "content-type": "application/json"},
            content=packed({"message": message}),
        )

    response = await send(token := await access.token())
    if response.status_code == 401:
        response = await send(await access.token(refused=token))
    if response.status_code != 200:
        raise _failure(response)


def _failure(response: httpx2.Response) -> NotDelivered:
    status, code = (
        response.status_code,
        failure_code(response, "errorCode") or failure_code(response, "status"),
    )
    problem = (
        f"Google's push service answered {code or f'with status {status}'}. {_FIXES.get(code, '')}".strip()
    )
    wait = asked_wait(response.headers.get("retry-after", ""))
    # Not any 404: a wrong project or address gives one too, and would remove every device.
    if code == "UNREGISTERED":
        return Gone(problem)
    if status == 429:
        return TryLater(problem, max(wait, _WHEN_OVER_QUOTA))
    return TryLater(problem, wait) if status >= 500 else NotDelivered(problem)
