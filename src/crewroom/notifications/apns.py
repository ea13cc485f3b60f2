"""Apple's push service, for the iOS app: HTTP/2, with a token signed by the operator's key."""

import asyncio
import time
from datetime import timedelta
from pathlib import Path

from crewroom.kernel import push_keys
from crewroom.kernel.calls import Node
from crewroom.notifications.app_services import Connections, failure_code, packed, with_key
from crewroom.notifications.carrier import Device, Gone, NotDelivered, Parcel, TryLater

# Apple refuses a token that is an hour old, and one that is replaced within 20 minutes.
RENEWAL_SECONDS = 40 * 60
# As Apple asks.
_AFTER_ITS_FAULT = timedelta(minutes=15)
_WHEN_TOO_FAST = timedelta(minutes=1)

_ENVIRONMENT = "An app run from Xcode needs CREWROOM_APNS_URL set to Apple's sandbox, and any other does not."
_FIXES = {
    "BadDeviceToken": _ENVIRONMENT,
    "BadEnvironmentKeyIdInToken": "The server's key is not for the environment at CREWROOM_APNS_URL.",
    "DeviceTokenNotForTopic": "CREWROOM_APNS_TOPIC must be this app's bundle id.",
    "TopicDisallowed": "CREWROOM_APNS_TOPIC must be the bundle id of an app that the key may push to.",
    "InvalidProviderToken": "The server's key, its id or its team id is wrong, or the key was revoked.",
    "ExpiredProviderToken": "The server's clock may be wrong.",
}


class ProviderToken:
    def __init__(self, node: Node) -> None:
        self._settings, self._renewing = node.settings, asyncio.Lock()
        self._token, self.issued_at = "", 0.0

    async def current(self) -> str:
        async with self._renewing:
            # By the wall clock, which Apple reads too, and which goes on while a laptop sleeps.
            if not 0 <= (now := time.time()) - self.issued_at < RENEWAL_SECONDS:
                self._token = await with_key(
                    self._settings.apns_key_file, lambda file: self._signed(file, now)
                )
                self.issued_at = now
            return self._token

    def _signed(self, file: Path, now: float) -> str:
        from joserfc import jwt

        claims = {"iss": self._settings.apns_team_id, "iat": int(now)}
        return jwt.encode(
            {"alg": "ES256", "kid": self._settings.apns_key_id}, claims, push_keys.apns_key(file)
        )


async def deliver(node: Node, device: Device, parcel: Parcel) -> None:
    settings, notification = node.settings, parcel.notification
    alert = {"title": notification.title, "body": notification.body}
    response = await node.part(Connections).post(
        "apns",
        f"{str(settings.apns_url).rstrip('/')}/3/device/{node.keys.unseal(device.sealed_address).decode()}",
        headers={
            "authorization": f"bearer {await node.part(ProviderToken).current()}",
            "apns-topic": settings.apns_topic,
            "apns-push-type": "alert",
            "apns-priority": "10" if parcel.urgent else "5",
            "apns-expiration": str(int(time.time() + parcel.life.total_seconds())),
            "apns-collapse-id": notification.tag,
        },
        content=packed({"aps": {"alert": alert, "sound": "default"}, "url": notification.url}),
    )
    if (status := response.status_code) == 200:
        return
    reason = failure_code(response, "reason")
    problem = (
        f"Apple's push service answered {reason or f'with status {status}'}. {_FIXES.get(reason, '')}".strip()
    )
    if status == 410:
        raise Gone(problem)
    if status >= 500:
        raise TryLater(problem, _AFTER_ITS_FAULT)
    if status == 429:
        raise TryLater(problem, _WHEN_TOO_FAST)
    if reason in ("ExpiredProviderToken", "IdleTimeout"):
        raise TryLater(problem)
    raise NotDelivered(problem)
