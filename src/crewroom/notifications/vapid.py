"""How a push service knows this server (RFC 8292). The key derives from the secret key, on any node."""

import base64
import time
from functools import lru_cache

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from crewroom.kernel.calls import Node

# Apple asks that a token be renewed at most once an hour, and the RFC that it last at most a day.
_RENEWAL_SECONDS = 6 * 60 * 60
# Apple refuses a token with no contact, or with one at localhost.
_NO_CONTACT = "mailto:nobody@example.com"


class Identity:
    def __init__(self, node: Node) -> None:
        settings, curve = node.settings, ec.SECP256R1()
        secret = int(node.keys.sign("web push"), 16)
        self._key = ec.derive_private_key(secret % (curve.group_order - 1) + 1, curve)
        point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.public_key = base64.urlsafe_b64encode(point).decode().rstrip("=")
        self._contact = settings.push_contact or (
            settings.url if settings.url.startswith("https:") else _NO_CONTACT
        )
        self._token = lru_cache(maxsize=64)(self._new_token)

    def authorization(self, origin: str) -> str:
        return f"vapid t={self._token(origin, int(time.time()) // _RENEWAL_SECONDS)}, k={self.public_key}"

    def _new_token(self, origin: str, period: int) -> str:
        from joserfc import jwk, jwt

        claims = {"aud": origin, "exp": (period + 2) * _RENEWAL_SECONDS, "sub": self._contact}
        return jwt.encode({"alg": "ES256"}, claims, jwk.ECKey.import_key(self._key))
