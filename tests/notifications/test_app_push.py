import time

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from crewroom.cli.launch import checked
from crewroom.cli.terminal import Problem
from crewroom.kernel.settings import Settings
from crewroom.notifications.apns import RENEWAL_SECONDS, ProviderToken
from crewroom.notifications.fcm import Access
from tests.support.app_push import Apns, Fcm
from tests.support.browsers import Browser
from tests.support.clock import let_pass
from tests.support.crew import SECRET_KEY, eventually


async def devices_of(person):
    return (await person.call("push_get"))["devices"]


async def rest_after(person, phone, *answer):
    """Seconds for which the device is left alone after such an answer."""
    phone.answers.append(answer)
    assert (await person.refused("push_test")).reason == "not_pushed"
    async with person.crew.node.change((await person.call("session_get"))["workspace"]["id"]) as change:
        rest = await change.db.fetchval("SELECT rests_until - now() FROM push_devices")
    return rest and pytest.approx(rest.total_seconds(), abs=20)


async def test_an_iphone_is_pushed_to_over_one_connection_with_one_token_until_apple_says_it_is_gone(
    crew, monkeypatch
):
    apple, maya, ben = Apns(crew), await crew.person("maya"), await crew.person("ben")
    phone = apple.phone()
    assert "CREWROOM_APNS_KEY_FILE" in (await maya.refused("push_subscribe", app=phone.app)).message
    await crew.restart_server(**await apple.start(monkeypatch))
    for token in ("../../3/device/00", "zz" * 32, "abc"):
        assert (await maya.refused("push_subscribe", app=phone.app | {"token": token})).status == 422
    # The same phone, signed in anew, spells its token as Capacitor does.
    await (await Browser.of(crew, "maya")).call("push_subscribe", app=phone.app)
    settings = await maya.call("push_subscribe", app=phone.app | {"token": phone.token.upper()})
    assert settings["app_carriers"] == [each["carrier"] for each in settings["devices"]] == ["apns"]
    assert phone.token not in str(settings)

    await ben.call("member_update", name="🙂" * 80)
    room = await maya.room("launch", ben)
    mention = await ben.post(room, "@maya " + "𠮷" * 5_000)
    push = await phone.next()
    assert push["aps"]["alert"] == {"title": "🙂" * 80 + " in #launch", "body": "@maya " + "𠮷" * 393 + "…"}
    assert (push["url"], push["apns-priority"]) == (f"/rooms/{room}?at={mention['seq']}", "10")
    assert int(push["apns-expiration"]) == pytest.approx(time.time() + 4 * 3_600, abs=90)
    await maya.call("push_test")
    assert (len(apple.connections), len(apple.bearers)) == (1, 1)

    apple.hang_up()
    crew.node.part(ProviderToken).issued_at -= RENEWAL_SECONDS
    await maya.call("push_test")
    assert (len(apple.connections), len(apple.bearers)) == (2, 2)

    assert await rest_after(maya, phone, 503, "ServiceUnavailable") == 15 * 60
    assert await rest_after(maya, phone, 429, "TooManyRequests") == 60
    assert await rest_after(maya, phone, 400, "BadDeviceToken") is None
    assert "sandbox" in (await devices_of(maya))[0]["problem"]
    key, apple.key = apple.key, ec.generate_private_key(ec.SECP256R1())
    assert "team id is wrong" in (await maya.refused("push_test")).message
    apple.key = key
    phone.answers.append((410, "Unregistered"))
    assert (await maya.refused("push_test")).reason == "device_gone"
    assert await devices_of(maya) == []


async def test_an_android_phone_gets_a_message_after_an_outage_and_only_unregistered_removes_it(crew):
    google = Fcm(crew)
    await crew.restart_server(**await google.start())
    maya, ben, phone = await crew.person("maya"), await crew.person("ben"), google.phone()
    await maya.call("push_subscribe", app=phone.app, language="zh")
    await maya.call("push_configure", level="all", hide_text=True)

    phone.answers.append((503, "UNAVAILABLE", "retry-after: 120\r\n"))
    room = await maya.room("launch", ben)
    await ben.post(room, "the secret plan")

    async def failed():
        return (await devices_of(maya))[0]["problem"]

    assert "UNAVAILABLE" in await eventually(failed)
    await crew.turn_back_clock(maya, "push_devices", "rests_until", 1)
    await let_pass(maya, seconds=121)
    await maya.call("push_configure")
    push = await phone.next()
    assert push["notification"]["title"] == "Crewroom" and "secret" not in str(push)
    assert push["data"]["url"].startswith(f"/rooms/{room}?") and push["android"]["priority"] == "NORMAL"
    assert len(google.bearers) == 1

    google.revoked.update(google.bearers)
    await maya.call("push_test")
    crew.node.part(Access).good_until = time.time()
    await maya.call("push_test")
    assert len(google.bearers) == 3

    assert await rest_after(maya, phone, 503, "UNAVAILABLE", "retry-after: 300\r\n") == 300
    assert await rest_after(maya, phone, 429, "QUOTA_EXCEEDED") == 60
    assert await rest_after(maya, phone, 404, None) is None
    assert await rest_after(maya, phone, 403, "SENDER_ID_MISMATCH") is None
    assert "another Firebase project" in await failed()
    key, google.key = google.key, rsa.generate_private_key(65_537, 2_048)
    google.revoked.update(google.bearers)
    assert "invalid_grant" in (await maya.refused("push_test")).message
    google.key = key
    phone.answers.append((404, "UNREGISTERED"))
    assert (await maya.refused("push_test")).reason == "device_gone"
    assert await devices_of(maya) == []


async def test_a_service_that_is_away_or_a_key_that_was_taken_out_is_told_of(crew):
    google, maya = Fcm(crew), await crew.person("maya")
    await crew.restart_server(fcm_key_file=(await google.start())["fcm_key_file"])
    await maya.call("push_subscribe", app=google.phone().app)
    assert "127.0.0.1 was not reached" in (await maya.refused("push_test")).message
    await crew.restart_server()
    assert "no longer has a key" in (await maya.refused("push_test")).message


def test_a_wrong_key_stops_the_start_and_is_not_shown(tmp_path):
    (wrong := tmp_path / "google-services.json").write_text('{"project_info": "hush"}')
    ids = {"apns_key_id": "A" * 10, "apns_team_id": "B" * 10, "apns_topic": "app.crewroom.mobile"}
    for given, said in [
        (ids, "CREWROOM_APNS_KEY_FILE is not usable. Set it together with"),
        (ids | {"apns_key_file": wrong}, "the .p8 file"),
        (ids | {"apns_key_file": "-----BEGIN hush"}, "a file that can be read"),
        ({"fcm_key_file": wrong}, "CREWROOM_FCM_KEY_FILE is not usable. It must be the JSON key"),
    ]:
        with pytest.raises(Problem, match=said) as refusal:
            checked(Settings, home=tmp_path, database_url="none", secret_key=SECRET_KEY, **given)
        assert "hush" not in str(refusal.value)
