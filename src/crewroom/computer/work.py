"""Gets a turn's engine going: its folder, its attachments, its session, and a fresh one if that is lost."""

import asyncio
import math
from collections.abc import AsyncGenerator
from contextlib import ExitStack, aclosing
from pathlib import Path

from crewroom.computer import lodging
from crewroom.computer.attachments import fetch_attachments
from crewroom.computer.check import Check
from crewroom.computer.conversations import Conversation
from crewroom.computer.engines.base import Engine, Event, SessionLost, Setup
from crewroom.computer.folders import BadFolder, working_folder
from crewroom.computer.git.running import GitProblem
from crewroom.computer.git.visit import Visit
from crewroom.computer.site import Site
from crewroom.computer.skills.offering import with_skills
from crewroom.computer.tools.mcp.secrets import Secrets
from crewroom.wire.link import StartTurn, Steer
from crewroom.wire.steps import Answered, Committed, Failed, SessionKnown, Steered, Step

LOST = "The engine no longer has this conversation, so it starts a new one from the room's recent messages."


class Work:
    def __init__(self, order: StartTurn, conversation: Conversation, site: Site, *, sandbox: bool) -> None:
        self.conversation = conversation
        self.engine: Engine | Check | None = None
        """Set while it works on a prompt."""
        self.setup: Setup | None = None
        self.paced_until = 0.0
        """On the loop's clock, when its wait for the computer's pace ended. Infinite during that wait."""
        self._order = order
        self._site = site
        self._sandbox = sandbox
        self._session = order.session
        self._visit = Visit(order.checkout, site, sandbox=sandbox) if order.checkout else None
        self._lodging = ExitStack()
        self._lodged: Setup | None = None
        self._prompts: list[str] = []
        """All that this turn has shown the model."""

    async def events(self, revision: str | None, steers: dict[int, Steer]) -> AsyncGenerator[Event, None]:
        """Work on the order's prompt, or else on a revision of its answer.

        `steers` holds those not yet shown. More may be added at any time, and each is taken out when shown.
        """
        try:
            if self._visit and revision is None:
                async for step in self._visit.arrive():
                    yield step
            async with aclosing(self._from_the_engine(revision, steers)) as events:
                async for event in events:
                    is_answer = isinstance(event, Answered) and self._order.purpose == "answer"
                    if is_answer and self._order.subagent and self._order.subagent.check:
                        async with aclosing(self._check(self._order.subagent.check)) as checking:
                            async for progress in checking:
                                yield progress
                    if is_answer and self._visit and (committed := await self._visit.commit()):
                        yield committed
                    yield event
        except BadFolder as problem:
            yield Failed(reason="bad_folder", message=f"This room's working folder is unusable. {problem}")
        except GitProblem as failure:
            of_setup = failure.problem.code in ("setup_failed", "bad_copy_in")
            yield Failed(reason="setup_failed" if of_setup else "git_failed", message=str(failure))

    async def finish(self) -> Committed | None:
        """The turn is over, and its engine is idle or closed."""
        if not self._visit:
            return None
        await lodging.until_alone(self._order.turn)
        return await self._visit.leave()

    async def aclose(self) -> None:
        lodging.stop_hosting(self._order.turn)
        with self._lodging:
            if self._order.subagent:
                # Or what it left running would go on in its parent's folder.
                await self.conversation.close()
        if self._visit:
            await self._visit.release()

    async def _check(self, command: str) -> AsyncGenerator[Event, None]:
        assert self.setup
        self.engine = check = Check(command, self.setup)
        try:
            async with aclosing(check.run()) as events:
                async for event in events:
                    yield event
        finally:
            self.engine = None

    async def _from_the_engine(
        self, revision: str | None, steers: dict[int, Steer]
    ) -> AsyncGenerator[Event, None]:
        if assignment := self._order.subagent:
            if self._lodged is None:
                self._lodged = self._lodging.enter_context(lodging.lodge(assignment, self._setup(None)))
            setup = self._lodged
        elif self._visit:
            setup = self._visit.begin(self._setup(None))
        elif self._order.folder:
            # A room's folder may be on a slow mount. The daemon's own are quicker to check than a thread is.
            setup = await asyncio.to_thread(self._setup, self._order.folder)
        else:
            setup = self._setup(None)
        setup, left_out = await with_skills(setup, self._order, self._site)
        if left_out and revision is None:
            yield left_out
        self.setup = setup
        lodging.host(self._order.turn, setup)
        if revision is None:
            files = await fetch_attachments(self._order.attachments, setup)
            self._prompts.append(
                _paragraphs(self._order.prompt, files, self._visit.news if self._visit else "")
            )
        else:
            self._prompts.append(revision)

        if self._session:
            try:
                async with aclosing(self._attempt(setup, self._prompts[-1], steers)) as events:
                    async for event in events:
                        yield event
                return
            except SessionLost:
                self._session = None
                yield Step(
                    key="lost", kind="notice", title="Started a new conversation", output=LOST, forgot="lost"
                )
        if self._order.purpose == "compact":
            yield Answered(text="")
            return
        everything = _paragraphs(self._order.recap, *self._prompts)
        async with aclosing(self._attempt(setup, everything, steers)) as events:
            async for event in events:
                yield event

    async def _attempt(
        self, setup: Setup, prompt: str, steers: dict[int, Steer]
    ) -> AsyncGenerator[Event, None]:
        engine = self.conversation.warm(self._order.engine, setup, self._session) or await self._start(setup)
        while steers:
            early = steers.pop(min(steers))
            self._prompts.append(early.text)
            prompt = _paragraphs(prompt, early.text)
            yield Steered(number=early.number)
        secrets = Secrets(setup.mcp_servers)
        self.engine = engine
        try:
            compacting = self._order.purpose == "compact"
            async with aclosing(engine.compact() if compacting else engine.send(prompt)) as events:
                async for event in events:
                    if isinstance(event, SessionKnown):
                        self._session = self.conversation.session = event.session
                    elif isinstance(event, Steered):
                        self._prompts.append(steers.pop(event.number).text)
                    yield secrets.hidden_in(event)
        finally:
            self.engine = None

    async def _start(self, setup: Setup) -> Engine:
        await self.conversation.close()
        # The managed engine starts no process, and the gateway queues its calls.
        if self._order.engine != "managed":
            self.paced_until = math.inf
            await self.conversation.pace.wait(self._order.start_gap_ms / 1000)
            self.paced_until = asyncio.get_running_loop().time()
        return await self.conversation.open(self._order.engine, setup, self._session)

    def _setup(self, folder: str | None) -> Setup:
        order, site = self._order, self._site
        return Setup(
            server=site.server,
            token=order.token,
            folder=self._folder(folder),
            state=site.state_folder(order.conversation),
            attachments=site.attachments_folder(order.conversation),
            model=order.model,
            standing_prompt=order.standing_prompt,
            command=order.command,
            tools=tuple(order.tools),
            mcp_servers=tuple(order.mcp_servers),
            bubblewrap=site.bubblewrap if self._sandbox else None,
            hidden=site.hidden,
            guarded=order.guarded,
        )

    def _folder(self, chosen: str | None) -> Path:
        order, site = self._order, self._site
        # An ACP agent shows its model the names and the instructions that it finds in its folder.
        if order.guarded and order.engine == "acp":
            return site.agent_folder(order.conversation)
        return working_folder(chosen, site.hidden) if chosen else site.agent_folder(order.agent)


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
