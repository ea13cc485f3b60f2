"""The server's end of the link, worked by hand, for what a real server does only by accident."""

import asyncio
import itertools

from websockets.asyncio.server import ServerConnection, serve

from crewroom.wire.link import FROM_COMPUTER, Ack, Decision, EndTurn, Hello, Reply, Report, StartTurn
from crewroom.wire.steps import Answered, ApprovalAsked, Failed, SessionKnown
from tests.support.daemons import Daemon

CREDENTIAL = "computer-credential"
TOKEN = "conversation-token"
PATIENCE = 60


class WithoutMcp(ServerConnection):
    """Refuses a POST outright. The library would just hang up, which engines answer with slow retries."""

    def data_received(self, data):
        if self.request is None and data.startswith(b"POST "):
            self.transport.write(b"HTTP/1.1 404 Not Found\r\ncontent-length: 0\r\nconnection: close\r\n\r\n")
            self.transport.close()
        else:
            super().data_received(data)


class FarEnd:
    def __init__(self, home, environment):
        self.home = home
        self.environment = environment
        self.frames = []
        self.files = {}
        self.session = None
        self.process = None
        self._arrived = asyncio.Condition()
        self._numbers = itertools.count(1)

    async def __aenter__(self):
        self._server = await serve(
            self._link,
            "127.0.0.1",
            0,
            process_request=self._http,
            create_connection=WithoutMcp,
            max_size=None,
        )
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        await self.stop_daemon()
        self._server.close()
        await self._server.wait_closed()

    async def start_daemon(self, *flags, **constants):
        self.frames.clear()
        flags = ["--server", self.url, "--home", self.home, *flags]
        self.process = await Daemon.start(CREDENTIAL, flags, self.environment, **constants)
        return await self.until(lambda frame: isinstance(frame, Hello))

    async def stop_daemon(self):
        if self.process:
            self.process.close_stdin()
            await self.process.wait()

    async def drop_link(self):
        """Forget all that came by it, and return the next `Hello`."""
        self.socket.transport.abort()
        self.frames.clear()
        return await self.until(lambda frame: isinstance(frame, Hello))

    async def send(self, *orders):
        for order in orders:
            await self.socket.send(order.model_dump_json())

    async def until(self, wanted):
        async with asyncio.timeout(PATIENCE), self._arrived:
            return await self._arrived.wait_for(lambda: next(filter(wanted, self.frames), None))

    async def ask(self, kind, **fields):
        question = str(next(self._numbers))
        await self.send(kind(question=question, **fields))
        return await self.until(lambda frame: isinstance(frame, Reply) and frame.question == question)

    async def start(self, engine, **changes):
        fields = {
            **{"turn": f"turn-{next(self._numbers)}", "workspace": "acme", "agent": "scout"},
            **{"conversation": "general", "session": self.session, "engine": engine, "model": None},
            **{"folder": None, "token": TOKEN, "standing_prompt": "Be Scout.", "prompt": "Hi", "recap": ""},
        }
        order = StartTurn(**fields | changes)
        await self.send(order)
        return order

    def reports(self, order):
        return [frame for frame in self.frames if isinstance(frame, Report) and frame.turn == order.turn]

    def progress(self, order, kind):
        return [report.progress for report in self.reports(order) if isinstance(report.progress, kind)]

    def steps(self, order, kind):
        """Each step as it ended."""
        latest = {r.progress.key: r.progress for r in self.reports(order) if r.progress.type == "step"}
        return [step for step in latest.values() if step.kind == kind]

    async def next(self, order, kind, after=0):
        return await self.until(
            lambda frame: (
                isinstance(frame, Report)
                and frame.turn == order.turn
                and frame.number > after
                and isinstance(frame.progress, kind)
            )
        )

    async def finish(self, order, *, allow=True):
        """Decide each approval, end the turn when it has an ending, and return that."""
        report = await self.next(order, ApprovalAsked | Answered | Failed)
        while isinstance(report.progress, ApprovalAsked):
            await self.send(Decision(turn=order.turn, key=report.progress.key, allow=allow))
            report = await self.next(order, ApprovalAsked | Answered | Failed, report.number)
        await self.send(Ack(turn=order.turn, number=report.number), EndTurn(turn=order.turn))
        return report.progress

    async def turn(self, engine, **changes):
        return await self.finish(await self.start(engine, **changes))

    def _http(self, connection, request):
        bearer = request.headers.get("Authorization")
        if bearer == f"Bearer {TOKEN}" and request.path in self.files:
            return connection.respond(200, self.files[request.path])
        return None if bearer == f"Bearer {CREDENTIAL}" else connection.respond(404, "Not here.")

    async def _link(self, socket):
        self.socket = socket
        async for text in socket:
            frame = FROM_COMPUTER.validate_json(text)
            if isinstance(frame, Report) and isinstance(frame.progress, SessionKnown):
                self.session = frame.progress.session
            async with self._arrived:
                self.frames.append(frame)
                self._arrived.notify_all()
