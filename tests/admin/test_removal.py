import pytest
from websockets import ConnectionClosed

from tests.support.browsers import Browser
from tests.support.computers import pair
from tests.support.crew import Client
from tests.support.model_server import runs, says
from tests.support.telegram import TOKEN, crew_with_telegram


async def standing_of(admin, handle):
    return next(each for each in (await admin.call("admin_members"))["members"] if each["member"] == handle)


async def test_removal_ends_all_that_a_person_holds_and_runs_and_restoring_revives_none_of_it(crew):
    async with crew_with_telegram(crew):
        maya, ben, browser = (
            await crew.person("maya"),
            await crew.person("ben"),
            await Browser.of(crew, "ben"),
        )
        await crew.person("idle")
        own_program, mayas = await crew.external(ben, "script"), await crew.external(maya, "clerk")
        await crew.agent(maya, "scout", [runs("true", unsandboxed=True)])
        crew.model.script("helper", [runs("true", unsandboxed=True), says("Back.")])
        await ben.call("agent_create", handle="helper", engine="managed", model="openai-chat/helper")
        connection = Client(crew, "ben", (await ben.call("connection_create", name="app"))["token"])
        await pair(crew, ben, start=False)
        await ben.call("bot_create", platform="telegram", credentials={"token": TOKEN})
        feed = (await ben.call("calendar_subscribe"))["url"]
        room = await maya.room("dev", "ben", "scout", "helper", mayas)
        by_ben, of_his_agent = await ben.post(room, "@scout @clerk go"), await maya.post(room, "@helper go")
        await maya.until_receipt(by_ben, "approval", "scout")
        await maya.until_receipt(of_his_agent, "approval")
        held = {"browsers": 1, "tokens": 1, "connections": 1, "computers": 1, "agents": 2}
        before = await standing_of(maya, "ben")
        assert held.items() <= before.items() and before["last_seen"]
        assert (await standing_of(maya, "idle"))["last_seen"] is None

        async with ben.socket() as socket:
            await maya.call("member_remove", member="ben")
            with pytest.raises(ConnectionClosed):
                await socket.next("never")

        assert [(each["state"], each["code"]) for each in await maya.receipts(by_ben)] == [
            ("cancelled", "asker_removed")
        ] * 2
        await maya.until_receipt(of_his_agent, "agent_paused")
        assert (await maya.call("approval_list"))["approvals"] == []
        assert sorted((await maya.call("admin_overview"))["orphans"]) == ["helper", "script"]

        await maya.call("member_restore", member="ben")
        for holder in (ben, browser, own_program, connection):
            assert (await holder.refused("session_get")).reason == "signed_out"
        assert (await crew.http.get(feed)).status_code == 404
        assert (await maya.call("admin_queues"))["bots"] == []
        assert (dict.fromkeys(held, 0) | {"agents": 2}).items() <= (await standing_of(maya, "ben")).items()
        await maya.call("agent_update", agent="helper", paused=False)
        await maya.until_receipt(of_his_agent, "answered")
