"""The real server on a fresh database, a real daemon on demand, and a scripted model."""

import asyncio
import inspect
import json
import logging
import signal
import socket
from contextlib import AsyncExitStack, asynccontextmanager

import httpx2
from websockets.asyncio.client import connect

from crewroom.agents import computers
from crewroom.cli import programs
from crewroom.kernel.settings import Settings
from crewroom.mail.incoming.smtp_port import SmtpPort, tls_of
from crewroom.server.serve import serving
from tests.support.daemons import Daemon
from tests.support.model_server import ScriptedModel
from tests.support.up import PLAIN_HTTP

SECRET_KEY = "a secret key that only tests use, 0123456789"
ENDED = {"answered", "passed", "failed", "cancelled"}
PATIENCE = 90


async def eventually(look, patience=PATIENCE):
    """Wait until `look`, sync or async, returns something true, and return that."""
    pause = 0.02
    async with asyncio.timeout(patience):
        while True:
            if inspect.isawaitable(seen := look()):
                seen = await seen
                # Such a look is a request, and takes CPU time from the work that it waits for.
                pause = min(pause * 1.25, 0.15)
            if seen:
                return seen
            await asyncio.sleep(pause)


class Refused(AssertionError):
    def __init__(self, status, body):
        super().__init__(f"{status} {body}")
        self.status, self.reason, self.message, self.data = (
            status,
            body["reason"],
            body["message"],
            body["data"],
        )


class Socket:
    def __init__(self, connection):
        self.connection = connection
        self.frames = []

    async def next(self, kind, /, **fields):
        """Read on to the next event of this type whose data has these fields, and return its data."""
        async with asyncio.timeout(PATIENCE):
            while True:
                frame = json.loads(await self.connection.recv())
                self.frames.append(frame)
                if frame["type"] == kind and fields.items() <= frame["data"].items():
                    return frame["data"]


class Client:
    """A member, calling the API with a bearer token."""

    def __init__(self, crew, handle, token):
        self.crew, self.handle, self.token = crew, handle, token
        self.headers = {"authorization": f"Bearer {token}"}

    async def send(self, verb, /, headers=None, **args):
        path = "/api/v1/" + verb.replace("_", "/", 1)
        return await self.crew.http.post(
            path, content=json.dumps(args), headers=self.headers | (headers or {})
        )

    async def call(self, verb, /, **args):
        response = await self.send(verb, **args)
        if response.status_code != 200:
            raise Refused(response.status_code, response.json())
        return response.json()

    async def refused(self, verb, /, **args):
        response = await self.send(verb, **args)
        assert 400 <= response.status_code < 500, response.text
        return Refused(response.status_code, response.json())

    async def room(self, name, *members, **args):
        handles = [getattr(member, "handle", member) for member in members]
        return (await self.call("room_create", name=name, members=handles, **args))["id"]

    async def direct(self, member):
        return (await self.call("room_direct", member=getattr(member, "handle", member)))["id"]

    async def post(self, room, text, **args):
        return await self.call("chat_post", room=room, text=text, **args)

    async def read(self, room, **args):
        return (await self.call("chat_read", room=room, **{"limit": 200} | args))["messages"]

    async def lines(self, room, **args):
        return [(message["author"], message["text"]) for message in await self.read(room, **args)]

    async def upload(self, name, content):
        response = await self.crew.http.post(
            "/api/v1/files", params={"name": name}, content=content, headers=self.headers
        )
        assert response.status_code == 200, response.text
        return response.json()

    async def receipts(self, message):
        return (await self.call("chat_receipts", message=message["id"]))["receipts"]

    async def until_receipt(self, message, state, agent=None):
        async def reached():
            found = [each for each in await self.receipts(message) if agent in (None, each["agent"])]
            if matching := [each for each in found if state in (each["state"], each["code"])]:
                return matching[0]
            assert not found or any(each["state"] not in ENDED for each in found), found
            return None

        return await eventually(reached)

    async def until_ended(self, message):
        """The message's receipts, once all have ended."""

        async def ended():
            receipts = await self.receipts(message)
            assert receipts, "The message woke nobody."
            return all(each["state"] in ENDED for each in receipts) and receipts

        return await eventually(ended)

    async def ask(self, room, text, **args):
        """Post, wait for the one agent that wakes, and return its receipt."""
        (receipt,) = await self.until_ended(await self.post(room, text, **args))
        return receipt

    async def until_approval(self):
        async def pending():
            return (await self.call("approval_list"))["approvals"]

        return (await eventually(pending))[0]

    @asynccontextmanager
    async def socket(self, after=None):
        address = f"ws{(self.crew.events_url or self.crew.url)[4:]}/api/v1/events" + (
            "" if after is None else f"?after={after}"
        )
        async with connect(
            address, additional_headers=self.headers, proxy=None, max_queue=None
        ) as connection:
            yield Socket(connection)


class _Http(httpx2.AsyncClient):
    async def get(self, url, **options):
        """With S3, a file is behind a redirect."""
        return await super().get(url, **{"follow_redirects": str(url).startswith("/api/v1/files/")} | options)


class _Errors(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.seen = []

    def emit(self, record):
        if record.exc_info and not isinstance(record.exc_info[1], asyncio.CancelledError):
            self.seen.append(self.format(record))


class Crew:
    def __init__(self, database_url, folder, model):
        self.database_url, self.folder, self.model = database_url, folder, model
        self.home = folder / "home"
        self.port = 0
        self.daemon = None
        self.events_url = None
        """Another node, if sockets are to open there."""
        self.extras = AsyncExitStack()
        """What a test has started besides, which is stopped before the server is."""
        self._server = None

    @classmethod
    @asynccontextmanager
    async def running(cls, database_url, folder, **settings):
        errors = _Errors()
        async with ScriptedModel() as model:
            crew = cls(database_url, folder, model)
            await crew.start_server(**settings)
            logging.getLogger().addHandler(errors)
            try:
                async with _Http(base_url=crew.url, timeout=PATIENCE, **PLAIN_HTTP) as crew.http:
                    yield crew
            finally:
                logging.getLogger().removeHandler(errors)
                await crew.extras.aclose()
                await crew.stop_computer()
                await crew.stop_server()
        assert not errors.seen, "The server logged an exception:\n" + errors.seen[0]

    async def start_server(self, smtp=False, **settings):
        """On the same port as before, if it has run. With `smtp`, it takes in mail on `smtp_port`."""
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        settings.setdefault("computer_start_gap_ms", 0)
        self.settings = Settings(
            home=self.home, database_url=self.database_url, secret_key=SECRET_KEY, port=self.port, **settings
        )
        self._server = AsyncExitStack()
        for_mail = None
        if smtp:
            for_mail = SmtpPort(socket.create_server(("127.0.0.1", 0)), tls_of(self.settings))
            self.smtp_port = for_mail.listener.getsockname()[1]
            self.settings = self.settings.model_copy(update={"smtp_port": self.smtp_port})
        self.node = await self._server.enter_async_context(serving(self.settings, listener, for_mail))

    async def stop_server(self):
        await self._server.aclose()

    async def restart_server(self, **settings):
        await self.stop_server()
        await self.start_server(**settings)

    async def start_computer(self, environment=None, sandbox=True):
        """A real daemon. By default its environment has a scratch home and no vendor's engine."""
        (self.folder / "user").mkdir(exist_ok=True)
        self._environment = environment or {"HOME": str(self.folder / "user"), "PATH": "/usr/bin:/bin"}
        self._sandbox = sandbox
        bubblewrap = await asyncio.to_thread(programs.bubblewrap) if sandbox else "/bin/false"
        flags = ["--server", self.url, "--home", self.home / "computer", "--hide", self.home]
        flags += ["--bubblewrap", bubblewrap] if bubblewrap else []
        self.daemon = await Daemon.start(self.node.keys.computer_credential, flags, self._environment)
        await self.until_computer(online=True)

    async def until_computer(self, online):
        async def reached():
            async with self.node.change("") as change:
                return (await computers.by_id(change, computers.BUILT_IN)).online == online

        await eventually(reached)

    async def stop_computer(self, kill=False):
        if self.daemon:
            self.daemon.send_signal(signal.SIGKILL if kill else signal.SIGTERM)
            await self.daemon.wait()
        self.daemon = None

    async def restart_computer(self, kill=False):
        await self.stop_computer(kill)
        await self.until_computer(online=False)
        await self.start_computer(self._environment, self._sandbox)

    @property
    def operator(self):
        return Client(self, None, self.node.keys.operator_credential)

    async def person(self, handle, workspace="acme"):
        """The first in a workspace is its owner."""
        made = await self.operator.call("operator_token", workspace=workspace, member=handle)
        return Client(self, handle, made["token"])

    async def sign_in_link(self, **args):
        return (await self.operator.call("operator_link", **args))["url"]

    async def external(self, owner, handle, **args):
        await owner.call("agent_create", handle=handle, engine="external", **args)
        return Client(self, handle, (await owner.call("token_create", member=handle))["token"])

    async def agent(self, owner, handle, script=None, api="openai-chat", start=True, **args):
        """A managed agent whose scripted model has the agent's handle as its name. Starts the computer."""
        if api not in [provider["name"] for provider in (await owner.call("provider_list"))["providers"]]:
            await owner.call(
                "provider_create", name=api, api=api, base_url=f"{self.model.url}/v1", api_key="dummy"
            )
        if script is not None:
            self.model.script(handle, script)
        if start and self.daemon is None:
            await self.start_computer()
        return await owner.call(
            "agent_create", handle=handle, engine="managed", model=f"{api}/{handle}", **args
        )

    async def turn_back_clock(self, person, table, column, hours):
        workspace = (await person.call("session_get"))["workspace"]["id"]
        async with self.node.change(workspace) as change:
            await change.db.execute(
                f"UPDATE {table} SET {column} = {column} - make_interval(hours => $1)", hours
            )
