"""A push service on loopback, with the browsers behind it. It shares no code with the server's sending."""

import asyncio
import base64
import hmac
import json
import re
import secrets
import time
from collections import deque
from dataclasses import dataclass

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.crew import PATIENCE

CURVE = ec.SECP256R1()


def encoded(raw):
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def decoded(text):
    return base64.urlsafe_b64decode(text + "==")


def _point(private_key):
    return private_key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def _hkdf(salt, material, info, length):
    return hmac.digest(hmac.digest(salt, material, "sha256"), info + b"\x01", "sha256")[:length]


def decrypt(body, private_key, auth):
    """RFC 8291, section 3.4, for the one record that section 4 allows."""
    salt, record_size, sender, record = body[:16], int.from_bytes(body[16:20]), body[21:86], body[86:]
    assert body[20] == 65 and len(record) < record_size
    shared = private_key.exchange(ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(CURVE, sender))
    material = _hkdf(auth, shared, b"WebPush: info\0" + _point(private_key) + sender, 32)
    key = _hkdf(salt, material, b"Content-Encoding: aes128gcm\0", 16)
    nonce = _hkdf(salt, material, b"Content-Encoding: nonce\0", 12)
    padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
    assert padded[-1] == 2
    return padded[:-1]


def check_vapid(authorization, server_key, origin):
    """RFC 8292, sections 2 to 4."""
    token, key = re.fullmatch(r"vapid t=(\S+), ?k=(\S+)", authorization).groups()
    header, claims, signature = map(decoded, token.split("."))
    assert key == server_key and json.loads(header)["alg"] == "ES256" and len(signature) == 64
    ec.EllipticCurvePublicKey.from_encoded_point(CURVE, decoded(key)).verify(
        utils.encode_dss_signature(int.from_bytes(signature[:32]), int.from_bytes(signature[32:])),
        token.rpartition(".")[0].encode(),
        ec.ECDSA(hashes.SHA256()),
    )
    claims = json.loads(claims)
    assert claims["aud"] == origin and 0 < claims["exp"] - time.time() <= 24 * 60 * 60
    assert claims["sub"].startswith(("mailto:", "https://"))


@dataclass
class Push:
    headers: dict
    text: str
    title: str
    body: str
    url: str
    tag: str


class Subscriber:
    def __init__(self, origin, server_key):
        self.origin, self.server_key = origin, server_key
        self.path = f"/push/{secrets.token_urlsafe()}"
        self.key, self.auth = ec.generate_private_key(CURVE), secrets.token_bytes(16)
        self.answers = deque()
        """A status and header lines for each of the next requests. After those, it takes them."""
        self.answering = asyncio.Event()
        self.answering.set()
        self.requests = 0
        self.taken = asyncio.Queue()

    @property
    def subscription(self):
        keys = {"p256dh": encoded(_point(self.key)), "auth": encoded(self.auth)}
        return {"endpoint": self.origin + self.path, "expirationTime": None, "keys": keys}

    async def next(self):
        async with asyncio.timeout(PATIENCE):
            headers, body = await self.taken.get()
        check_vapid(headers["authorization"], self.server_key, self.origin)
        assert len(body) <= 4096 and headers["content-encoding"] == "aes128gcm"
        assert headers["ttl"].isdigit() and re.fullmatch(r"[A-Za-z0-9_-]{1,32}", headers["topic"])
        assert headers["urgency"] in ("very-low", "low", "normal", "high")
        text = decrypt(body, self.key, self.auth).decode()
        return Push(headers, text, **json.loads(text))

    async def next_words(self):
        push = await self.next()
        return push.title, push.body


class PushService:
    @classmethod
    async def serving(cls, crew):
        """Restarts the server, with this service allowed."""
        service = cls()
        service.subscribers = {}
        server = await asyncio.start_server(service._answer, "127.0.0.1")
        crew.extras.callback(server.close)
        service.port = server.sockets[0].getsockname()[1]
        service.origin = f"http://127.0.0.1:{service.port}"
        await crew.restart_server(push_private_services=service.origin)
        return service

    async def subscriber_for(self, person):
        subscriber = Subscriber(self.origin, (await person.call("push_get"))["public_key"])
        self.subscribers[subscriber.path] = subscriber
        return subscriber

    async def subscribe(self, person, **args):
        subscriber = await self.subscriber_for(person)
        await person.call("push_subscribe", subscription=subscriber.subscription, **args)
        return subscriber

    async def _answer(self, reader, writer):
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): value for name, value in (line.split(": ", 1) for line in lines)}
        body = await reader.readexactly(int(headers["content-length"]))
        subscriber = self.subscribers[first.removeprefix("POST ").split()[0]]
        subscriber.requests += 1
        await subscriber.answering.wait()
        status, more = subscriber.answers.popleft() if subscriber.answers else (201, "")
        if status == 201:
            subscriber.taken.put_nowait((headers, body))
        writer.write(f"HTTP/1.1 {status} X\r\ncontent-length: 0\r\n{more}\r\n".encode())
        writer.close()
