"""The token that an agent's engine calls verbs with."""

from crewroom.agents import conversations, roster


async def token_of_the_turn(crew, person, room):
    async with crew.node.change((await person.call("session_get"))["workspace"]["id"]) as change:
        return (await conversations.open_for(change, await roster.named(change, "scout"), room)).token
