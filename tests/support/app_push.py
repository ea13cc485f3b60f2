"""APNs and FCM on loopback, which hold a sender to their vendors' rules and share no code with the server."""

import asyncio
import json
import re
import secrets
import ssl
import time
from collections import deque
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

import h2.config
import h2.connection
import h2.events
import jwt
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.support.certificates import self_signed
from tests.support.crew import PATIENCE

KEY_ID, TEAM_ID, TOPIC = "ABC123DEFG", "DEF123GHIJ", "app.crewroom.mobile"
PROJECT, ACCOUNT = "crew-1234", "push@crew-1234.iam.gserviceaccount.com"
LARGEST = 4_096


def _pem(key):
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())


@dataclass
class Phone:
    carrier: str
    token: str
    answers: deque = field(default_factory=deque)
    """A status and a code for each of the next requests, and for FCM headers. After those, it takes them."""
    taken: asyncio.Queue = field(default_factory=asyncio.Queue)

    @property
    def app(self):
        return {"carrier": self.carrier, "token": self.token}

    async def next(self):
        async with asyncio.timeout(PATIENCE):
            return await self.taken.get()


class _Service:
    def __init__(self, crew):
        self.crew, self.phones, self.connections = crew, {}, []
        self.bearers = []
        """Each token that it has accepted."""

    async def listen(self, tls=None):
        async def connected(reader, writer):
            self.connections.append(writer)
            try:
                await self._converse(reader, writer)
            except (asyncio.IncompleteReadError, ConnectionError):
                pass
            finally:
                writer.close()

        server = await asyncio.start_server(connected, "127.0.0.1", ssl=tls)
        self.crew.extras.callback(self.hang_up)
        self.crew.extras.callback(server.close)
        return f"http{'s' if tls else ''}://127.0.0.1:{server.sockets[0].getsockname()[1]}"

    def hang_up(self):
        for writer in self.connections:
            writer.transport.abort()

    def _phone(self, carrier, token):
        self.phones[token] = Phone(carrier, token)
        return self.phones[token]


class Apns(_Service):
    """It speaks only HTTP/2, over TLS."""

    async def start(self, monkeypatch):
        """Returns the server's settings for it."""
        self.key, file = ec.generate_private_key(ec.SECP256R1()), self.crew.folder / "AuthKey.p8"
        file.write_bytes(_pem(self.key))
        tls, certificate = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), self_signed(self.crew.folder)
        tls.load_cert_chain(*certificate)
        tls.set_alpn_protocols(["h2"])
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))
        ids = {"apns_key_id": KEY_ID, "apns_team_id": TEAM_ID, "apns_topic": TOPIC}
        return ids | {"apns_key_file": file, "apns_url": await self.listen(tls)}

    def phone(self):
        return self._phone("apns", secrets.token_hex(32))

    async def _converse(self, reader, writer):
        assert writer.get_extra_info("ssl_object").selected_alpn_protocol() == "h2"
        connection = h2.connection.H2Connection(h2.config.H2Configuration(False, header_encoding="ascii"))
        connection.initiate_connection()
        requests = {}
        while received := await reader.read(65_536):
            for event in connection.receive_data(received):
                if isinstance(event, h2.events.RequestReceived):
                    requests[event.stream_id] = dict(event.headers), bytearray()
                elif isinstance(event, h2.events.DataReceived):
                    requests[event.stream_id][1].extend(event.data)
                    connection.acknowledge_received_data(event.flow_controlled_length, event.stream_id)
                elif isinstance(event, h2.events.StreamEnded):
                    status, reason = self._answer(*requests.pop(event.stream_id))
                    connection.send_headers(
                        event.stream_id, [(":status", str(status))], end_stream=not reason
                    )
                    if reason:
                        connection.send_data(event.stream_id, json.dumps({"reason": reason}).encode(), True)
            writer.write(connection.data_to_send())

    def _answer(self, headers, body):
        bearer = headers["authorization"].removeprefix("bearer ")
        try:
            claims = jwt.decode(bearer, self.key.public_key(), ["ES256"], issuer=TEAM_ID)
        except jwt.InvalidTokenError:
            return 403, "InvalidProviderToken"
        phone = self.phones.get(headers[":path"].removeprefix("/3/device/"))
        rules = [
            (headers[":method"] == "POST", 405, "MethodNotAllowed"),
            (jwt.get_unverified_header(bearer)["kid"] == KEY_ID, 403, "InvalidProviderToken"),
            (time.time() - claims["iat"] < 3_600, 403, "ExpiredProviderToken"),
            (phone, 400, "BadDeviceToken"),
            (headers["apns-topic"] == TOPIC, 400, "DeviceTokenNotForTopic"),
            (headers["apns-push-type"] == "alert", 400, "InvalidPushType"),
            (headers["apns-priority"] in ("1", "5", "10"), 400, "BadPriority"),
            (headers["apns-expiration"].isdigit(), 400, "BadExpirationDate"),
            (len(headers["apns-collapse-id"]) <= 64, 400, "BadCollapseId"),
            (len(body) <= LARGEST, 413, "PayloadTooLarge"),
        ]
        for kept, status, reason in rules:
            if not kept:
                return status, reason
        if bearer not in self.bearers:
            self.bearers.append(bearer)
        if phone.answers:
            return phone.answers.popleft()
        phone.taken.put_nowait(json.loads(body) | headers)
        return 200, None


class Fcm(_Service):
    """Its HTTP v1 API, and the endpoint that gives access tokens."""

    async def start(self):
        """Returns the server's settings for it."""
        self.key, file = rsa.generate_private_key(65_537, 2_048), self.crew.folder / "service-account.json"
        self.revoked = set()
        account = {"type": "service_account", "project_id": PROJECT, "client_email": ACCOUNT}
        file.write_text(
            json.dumps(account | {"private_key_id": "k1", "private_key": _pem(self.key).decode()})
        )
        url = await self.listen()
        return {"fcm_key_file": file, "fcm_url": url, "fcm_token_url": f"{url}/token"}

    def phone(self):
        return self._phone("fcm", f"{secrets.token_urlsafe(16)}:{secrets.token_urlsafe(105)}")

    async def _converse(self, reader, writer):
        while True:
            first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
            headers = {name.lower(): value for name, value in (line.split(": ", 1) for line in lines)}
            body, path = await reader.readexactly(int(headers["content-length"])), first.split()[1]
            status, answer, more = self._grant(body) if path == "/token" else self._send(path, headers, body)
            text = json.dumps(answer, indent=2)
            writer.write(f"HTTP/1.1 {status} X\r\ncontent-length: {len(text)}\r\n{more}\r\n{text}".encode())

    def _grant(self, body):
        form, audience = dict(parse_qsl(body.decode())), "https://oauth2.googleapis.com/token"
        try:
            claims = jwt.decode(
                form["assertion"], self.key.public_key(), ["RS256"], audience=audience, issuer=ACCOUNT
            )
        except jwt.InvalidTokenError:
            return 400, {"error": "invalid_grant", "error_description": "Invalid JWT Signature."}, ""
        assert form["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer"
        assert claims["scope"] == "https://www.googleapis.com/auth/firebase.messaging"
        assert claims["exp"] - claims["iat"] <= 3_600
        self.bearers.append(secrets.token_urlsafe())
        return 200, {"access_token": self.bearers[-1], "expires_in": 3_599, "token_type": "Bearer"}, ""

    def _send(self, path, headers, body):
        def failure(status, code, more=""):
            details = [{"@type": "type.googleapis.com/google.firebase.fcm.v1.FcmError", "errorCode": code}]
            general = {401: "UNAUTHENTICATED", 404: "NOT_FOUND"}.get(status, "UNKNOWN")
            return (
                status,
                {"error": {"code": status, "status": general, "details": details if code else []}},
                more,
            )

        if headers["authorization"].removeprefix("Bearer ") not in {*self.bearers} - self.revoked:
            return failure(401, None)
        if path != f"/v1/projects/{PROJECT}/messages:send":
            return failure(404, None)
        message = json.loads(body)["message"]
        phone, android = self.phones.get(message["token"]), message["android"]
        if not (
            phone
            and len(body) <= LARGEST
            and all(isinstance(value, str) for value in message["data"].values())
            and re.fullmatch(r"\d+s", android["ttl"])
            and android["priority"] in ("NORMAL", "HIGH")
        ):
            return failure(400, "INVALID_ARGUMENT")
        if phone.answers:
            return failure(*phone.answers.popleft())
        phone.taken.put_nowait(message)
        return 200, {"name": f"projects/{PROJECT}/messages/1"}, ""
