import asyncio
import logging

from tests.support.browsers import Browser
from tests.support.crew import Client, eventually


async def new_code(desktop):
    made = await desktop.call("phone_code")
    return made["id"], made["url"].partition("#")[2]


async def test_a_code_signs_in_one_phone_which_its_person_hears_of_and_can_sign_out(crew, caplog):
    caplog.set_level(logging.DEBUG, "crewroom")
    maya, ben = await crew.person("maya"), await crew.person("ben")
    desktop = await Browser.of(crew, "maya")
    await desktop.call("session_password", password="a long password")
    code_id, code = await new_code(desktop)
    assert (await Browser(crew).call("session_preview", code=code))["kind"] == "phone"
    # That door would let it replace her password.
    assert await Browser(crew).status("session_redeem", code=code) == 404

    phones = [Browser(crew) for _ in range(4)]
    statuses = await asyncio.gather(
        *(each.status("session_scan", code=code, device="Pixel") for each in phones)
    )
    assert sorted(statuses) == [200, 404, 404, 404]
    phone = phones[statuses.index(200)]
    assert await phone.me() == "maya"
    assert (await phone.refused("session_password", password="taken over")).reason == "wrong_password"

    await ben.post(await ben.room("end"), "the end")
    async with maya.socket(after=0) as hers, ben.socket(after=0) as his:
        arrival = await hers.next("phone.signed_in", code=code_id, name="Pixel", address="127.0.0.1")
        await his.next("message.posted", text="the end")
    assert "phone.signed_in" not in str(his.frames)
    audit = await maya.call("audit_list")
    assert {"phone_code", "session_scan"} <= {entry["action"] for entry in audit["entries"]}
    assert code not in f"{caplog.text} {audit} {hers.frames}"

    await desktop.call("phone_cancel", id=code_id)
    assert await phone.me() == "maya"
    await desktop.call("token_revoke", id=arrival["token"])
    assert await phone.me() is None


async def test_a_sign_in_ends_the_one_whose_place_it_takes(crew):
    await crew.person("maya")
    lena = await crew.person("lena", workspace="other")
    phone = await Browser.of(crew, "lena", "other")
    await phone.call("push_subscribe")
    assert await phone.status("session_scan", code="phone_used") == 404
    assert await phone.me() == "lena"
    assert (await lena.call("push_get"))["devices"]

    _, code = await new_code(await Browser.of(crew, "maya"))
    await phone.call("session_scan", code=code)

    async def gets_nothing_there():
        return not (await lena.call("push_get"))["devices"]

    await eventually(gets_nothing_there)
    assert await phone.me() == "maya"


async def test_only_a_signed_in_browser_makes_a_code_and_it_ends_with_whatever_it_hangs_on(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    assistant = Client(crew, "maya", (await maya.call("connection_create", name="Helper"))["token"])
    refusals = [
        await each.refused("phone_code") for each in (maya, await crew.external(maya, "bot"), assistant)
    ]
    assert [each.reason for each in refusals] == ["browser_only", "people_only", "wrong_audience"]

    async def works(code):
        return await Browser(crew).status("session_preview", code=code) == 200

    desktop = await Browser.of(crew, "maya")
    (_, replaced), (code_id, cancelled) = await new_code(desktop), await new_code(desktop)
    await ben.call("phone_cancel", id=code_id)
    assert [await works(replaced), await works(cancelled)] == [False, True]
    await desktop.call("phone_cancel", id=code_id)
    assert not await works(cancelled)

    _, expired = await new_code(desktop)
    async with crew.node.change((await maya.call("session_get"))["workspace"]["id"]) as change:
        await change.db.execute("UPDATE links SET expires_at = expires_at - interval '2 minutes'")
    assert await Browser(crew).status("session_scan", code=expired) == 404

    _, orphaned = await new_code(desktop)
    await desktop.call("session_end")
    assert not await works(orphaned)
    assert await Browser(crew).status("session_scan", code=(await crew.sign_in_link()).split("#")[1]) == 404
