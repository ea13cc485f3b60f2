"""An agent whose turns the test plays, to see what each is briefed with."""

from crewroom.wire import steps
from tests.attention.puppet import Puppet
from tests.knowledge.entries import quoted
from tests.support.crew import eventually


class Desk:
    async def open(self, crew):
        self.maya, self.puppet = await crew.person("maya"), Puppet(crew)
        await self.puppet.link()
        crew.extras.push_async_callback(self.puppet.unlink)
        await crew.agent(self.maya, "scout", start=False)
        self.room = await self.maya.room("dev", "scout")
        return self

    async def start(self, text="hello"):
        await eventually(lambda: not self.puppet.turns)
        self.message = await self.maya.post(self.room, f"@scout {text}")
        return await self.started()

    async def started(self):
        (self.turn,) = await eventually(
            lambda: [each for each in self.puppet.turns.values() if each.reports > 1]
        )
        return self.turn.order

    async def end(self, progress=None):
        await (
            self.puppet.report(self.turn, progress) if progress else self.puppet.answer(self.turn, "[pass]")
        )
        await self.maya.until_ended(self.message)

    async def ask(self, text="hello", ending=None):
        order = await self.start(text)
        await self.end(ending)
        return order

    async def told(self, text="hello", ending=None):
        return quoted((await self.ask(text, ending)).prompt)

    async def steer(self, *, taken=True):
        (text,) = (await eventually(lambda: self.turn.steers)).values()
        if taken:
            await self.puppet.take_a_steer(self.turn)
        return text

    async def forget(self, how):
        await self.puppet.report(self.turn, steps.Step(key=how, kind="notice", forgot=how))
