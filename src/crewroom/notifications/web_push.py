"""Web Push: a request to the browser's push service (RFC 8030) that only the browser can read (RFC 8291)."""

import base64
from contextlib import suppress
from typing import Annotated

import http_ece
import httpx2
from cryptography.hazmat.primitives.asymmetric import ec
from pydantic import Field, StringConstraints, field_validator

from crewroom.kernel.calls import Node
from crewroom.kernel.refusals import BadInput
from crewroom.kernel.shapes import Input
from crewroom.notifications.carrier import Device, Gone, NotDelivered, Parcel, TryLater, asked_wait
from crewroom.notifications.vapid import Identity
from crewroom.people.oauth.public_fetch import Internet, NotFetched
from crewroom.wire.addresses import is_public

_PATIENCE_SECONDS = 15

_Base64Url = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]+={0,2}$", max_length=100)]


def _decoded(text: str) -> bytes:
    return base64.urlsafe_b64decode(text + "==")


class WebPushKeys(Input):
    p256dh: _Base64Url
    auth: _Base64Url

    @field_validator("p256dh")
    @classmethod
    def _on_the_curve(cls, text: str) -> str:
        with suppress(ValueError):
            if len(point := _decoded(text)) == 65:
                ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
                return text
        raise ValueError("must be an uncompressed P-256 public key, in base64url")

    @field_validator("auth")
    @classmethod
    def _sixteen_bytes(cls, text: str) -> str:
        if len(text.rstrip("=")) != 22:
            raise ValueError("must be 16 bytes, in base64url")
        return text


class WebPushSubscription(Input):
    """As a browser's `PushSubscription.toJSON()` gives it."""

    endpoint: Annotated[str, StringConstraints(max_length=4_000)]
    keys: WebPushKeys
    expiration: float | None = Field(default=None, alias="expirationTime", exclude=True)
    """Not used: the push service says when it is over."""


def _origin(url: httpx2.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def _is_allowed_private(node: Node, url: httpx2.URL) -> bool:
    allowed = node.settings.push_private_services.lower().split(",")
    return _origin(url) in [each.strip().rstrip("/") for each in allowed]


def _is_plainly_private(host: str) -> bool:
    try:
        return not is_public(host)
    except ValueError:
        return "." not in host or host.endswith(".localhost")


def checked_endpoint(node: Node, endpoint: str) -> httpx2.URL:
    """Where its name leads is checked at each sending, since that can change."""
    with suppress(httpx2.InvalidURL, ValueError):
        url = httpx2.URL(endpoint)
        public = url.scheme == "https" and not _is_plainly_private(url.host) and 0 < (url.port or 443) < 2**16
        if not url.userinfo and (public or _is_allowed_private(node, url)):
            return url
    raise BadInput(
        "bad_endpoint",
        "A push service must have a public https address, or be one that the server's operator "
        "has listed in CREWROOM_PUSH_PRIVATE_SERVICES.",
    )


async def deliver(node: Node, device: Device, parcel: Parcel) -> None:
    subscription = WebPushSubscription.model_validate_json(node.keys.unseal(device.sealed_address))
    try:
        url = checked_endpoint(node, subscription.endpoint)
    except BadInput as refusal:
        raise NotDelivered(refusal.message) from None
    body = http_ece.encrypt(
        parcel.notification.model_dump_json().encode(),
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=_decoded(subscription.keys.p256dh),
        auth_secret=_decoded(subscription.keys.auth),
    )
    headers = {
        "authorization": node.part(Identity).authorization(_origin(url)),
        "content-encoding": "aes128gcm",
        "content-type": "application/octet-stream",
        "ttl": str(int(parcel.life.total_seconds())),
        "topic": parcel.notification.tag,
        "urgency": "high" if parcel.urgent else "normal",
    }
    try:
        status, answer = await node.part(Internet).post(
            url, headers, body, patience=_PATIENCE_SECONDS, anywhere=_is_allowed_private(node, url)
        )
    except NotFetched as why:
        raise TryLater(f"The push service at {url.host} was not reached: {why}.") from None
    problem = f"The push service at {url.host} answered with status {status}."
    if status in (404, 410):
        raise Gone(problem)
    if status in (408, 429) or status >= 500:
        raise TryLater(problem, asked_wait(answer.get("retry-after", "")))
    if not 200 <= status < 300:
        raise NotDelivered(problem)
