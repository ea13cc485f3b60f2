import pytest

from tests.support.model_server import says


async def test_an_agent_is_changed_only_by_its_owner_or_an_admin_and_never_by_an_agent(crew):
    maya, ben, cy = await crew.person("maya"), await crew.person("ben"), await crew.person("cy")
    bot = await crew.external(ben, "Bot", persona="Terse.", capabilities=["ci"])

    assert (await cy.refused("agent_update", agent="bot", paused=True)).reason == "not_yours"
    assert (await bot.refused("agent_update", agent="bot", autonomy="full")).reason == "people_only"
    async with cy.socket() as socket:
        await maya.call("agent_update", agent="BOT", name="Build bot", emoji="🤖", autonomy="manual")
        await socket.next("agent.updated", name="Build bot", autonomy="manual")

    (agent,) = (await cy.call("agent_list"))["agents"]
    assert (agent["handle"], agent["persona"], agent["capabilities"], agent["owner"]) == (
        "Bot",
        "Terse.",
        ["ci"],
        "ben",
    )


async def test_what_an_agent_cannot_be_made_of(crew):
    maya = await crew.person("maya")

    async def reason(**args):
        return (await maya.refused("agent_create", **{"handle": "scout", "engine": "claude"} | args)).reason

    assert await reason(handle="MAYA") == "handle_taken"
    assert await reason(engine="managed") == "model_needed"
    assert await reason(model="--dangerously-skip-permissions") == "bad_model"
    assert await reason(computer="laptop") == "no_such_computer"
    assert (await maya.call("agent_list"))["agents"] == []


async def test_a_removed_agents_tokens_die_and_only_its_owner_can_bring_it_back(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    bot = await crew.external(maya, "bot")
    await maya.call("agent_remove", agent="bot")

    assert (await ben.refused("agent_create", handle="bot", engine="external")).reason == "handle_taken"
    assert (await maya.call("agent_create", handle="bot", engine="claude"))["computer"] == "built-in"
    assert (await bot.refused("room_list")).status == 401
    assert (
        await maya.refused("agent_update", agent="bot", engine="external")
    ).reason == "cannot_become_external"


async def test_a_starter_crew_is_offered_only_when_something_can_run_it(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "sage")
    assert (await maya.call("agent_suggest"))["agents"] == []

    suggested = (await maya.call("agent_suggest", model="openai-chat/m", language="zh"))["agents"]

    assert [(await maya.call("agent_create", **each))["handle"] for each in suggested] == ["scout", "forge"]
    assert len({each["persona"] for each in suggested}) == 2


async def test_a_rooms_folder_is_checked_on_the_computer_and_only_an_admin_picks_it(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    room = await maya.room("dev", ben)
    assert (await maya.refused("room_folder", room=room, folder="~")).reason == "asleep"
    await crew.start_computer()
    project = crew.folder / "user" / "my project"
    project.mkdir()

    assert (await ben.refused("computer_browse")).status == 403
    assert (await maya.refused("room_folder", room=room, folder="~/absent")).reason == "bad_folder"
    assert (await maya.call("room_folder", room=room, folder=" ~/my project/ "))["folders"] == {
        "built-in": str(project)
    }
    assert (await maya.call("room_folder", room=room, folder=None))["folders"] == {}


@pytest.mark.full
async def test_a_restarted_conversation_forgets_all_but_the_rooms_messages(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", [says("Noted."), says("Hello again.")])
    dm = await maya.direct("scout")
    assert (await maya.refused("conversation_restart", agent="scout", room=dm)).reason == "no_conversation"
    await maya.ask(dm, "remember the otter")

    await maya.call("conversation_restart", agent="scout", room=dm)
    assert (await maya.call("conversation_list"))["conversations"] == []
    await maya.ask(dm, "hello")

    fresh = crew.model.requests[1]
    assert [message["role"] for message in fresh.body["messages"][1:]] == ["user"]
    assert "remember the otter" in fresh.last
