"""That nothing was pushed shows in what comes next: a device gets its messages oldest first."""

import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from crewroom.notifications.quiet_hours import QuietHours
from crewroom.people.oauth.public_fetch import Internet
from tests.support.browsers import Browser
from tests.support.clock import let_pass
from tests.support.crew import Crew, eventually
from tests.support.model_server import runs, says
from tests.support.push_service import CURVE, PushService, decoded, decrypt
from tests.support.telegram import TOKEN, crew_with_telegram

KATHMANDU = "Asia/Kathmandu"


@pytest.fixture
async def service(crew):
    return await PushService.serving(crew)


@pytest.fixture
async def maya(crew, service):
    return await crew.person("maya")


@pytest.fixture
async def ben(crew, maya):
    return await crew.person("ben")


async def value_of(person, query):
    async with person.crew.node.change((await person.call("session_get"))["workspace"]["id"]) as change:
        return await change.db.fetchval(query)


async def until_true(person, condition):
    await eventually(lambda: value_of(person, f"SELECT {condition}"))


async def until_dealt_with(person):
    """All that was posted has been looked at, and no device is being sent to."""
    await until_true(
        person,
        "(SELECT cursor FROM duties WHERE kind = 'push.watch') = (SELECT last FROM event_counters)"
        " AND NOT EXISTS (SELECT FROM duties WHERE kind = 'push.send' AND (due_at > now()) IS NOT true)",
    )


async def let_seconds_pass(person, seconds):
    await until_dealt_with(person)
    for each in ("push_outbox sent_at", "push_outbox queued_at", "push_devices rests_until"):
        table, column = each.split()
        await value_of(person, f"UPDATE {table} SET {column} = {column} - interval '{seconds} s'")
    await let_pass(person, seconds=seconds)


async def devices_of(person):
    return (await person.call("push_get"))["devices"]


async def look(person, socket, **view):
    await socket.connection.send(json.dumps({"type": "looking", **view}))
    places = [{True: "needs_me"}.get(place, place) for place in view.values()]

    async def heard():
        return await value_of(person, "SELECT places FROM push_views") == places

    await eventually(heard)


def hours_from_now(start, end):
    now = datetime.now(ZoneInfo(KATHMANDU))
    start, end = (f"{now + timedelta(hours=hours):%H:%M}" for hours in (start, end))
    return {"start": start, "end": end, "timezone": KATHMANDU}


def test_the_subscriber_reads_the_example_of_rfc_8291():
    key = ec.derive_private_key(int.from_bytes(decoded("q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94")), CURVE)
    body = decoded(
        "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8w"
        "EqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN"
    )
    assert (
        decrypt(body, key, decoded("BTBZMqHH6r4Tts7J_aSIgg")) == b"When I grow up, I want to be a watermelon"
    )


async def test_mentions_dms_and_replies_in_my_threads_are_pushed_and_levels_change_that(service, maya, ben):
    await ben.call("member_update", name="Ben")
    launch, noise, muted = [await maya.room(name, ben) for name in ("launch", "noise", "muted")]
    root = await maya.post(launch, "Shall we ship?")
    await ben.post(launch, "@maya before she subscribed")
    assert await value_of(maya, "SELECT count(*) FROM duties WHERE kind ^@ 'push.'") == 0
    phone = await service.subscribe(maya)

    others = await ben.post(launch, "for nobody")
    await ben.post(launch, "in another's thread", thread=others["id"])
    await ben.post(await ben.room("secret", private=True), "@maya is not in here")
    mention = await ben.post(launch, "@maya is **this** [right](https://example.com)?")
    push = await phone.next()
    assert (push.title, push.body) == ("Ben in #launch", "@maya is this right?")
    assert (push.url, push.headers["urgency"]) == (f"/rooms/{launch}?at={mention['seq']}", "high")

    reply = await ben.post(launch, "Yes.", thread=root["id"])
    push = await phone.next()
    assert (push.title, push.body) == ("Ben replied in #launch", "Yes.")
    assert push.url == f"/rooms/{launch}?thread={root['id']}&at={reply['seq']}"
    await ben.post(await ben.direct(maya), "", attachments=[(await ben.upload("plan.txt", b"a"))["id"]])
    assert await phone.next_words() == ("Ben", "Attached: plan.txt")

    await maya.call("push_room", room=muted, level="nothing")
    await maya.call("push_configure", level="all")
    await ben.post(muted, "@maya muted")
    await ben.post(noise, "\x01𝒳界" * 20_000)
    push = await phone.next()
    assert push.body.startswith("𝒳界 𝒳界") and push.body.endswith("…") and push.headers["urgency"] == "normal"

    await maya.call("push_room", room=muted, level="default")
    await maya.call("push_configure", hide_text=True)
    await maya.call("push_subscribe", subscription=phone.subscription, language="zh")
    await ben.post(muted, "the password")
    assert await phone.next_words() == ("Crewroom", "你有新消息")


async def test_a_chatty_room_is_collapsed_and_what_may_not_be_read_any_more_is_dropped(service, maya, ben):
    phone = await service.subscribe(maya)
    await maya.call("push_configure", level="all")
    chatty, read, left, regretted = rooms = [await ben.room(name, maya, private=True) for name in "abcd"]
    first = []
    for room in rooms:
        await ben.post(room, "one")
        first.append(await phone.next())
    await until_dealt_with(maya)

    seen, _, deleted = [await ben.post(room, "two") for room in (read, left, regretted)]
    for text in ("two", "@maya three", "four"):
        await ben.post(chatty, text)
    await until_dealt_with(maya)
    assert phone.taken.empty()
    await maya.call("room_mark", room=read, seq=seen["seq"])
    await maya.call("room_leave", room=left)
    await ben.call("chat_delete", message=deleted["id"])
    await let_seconds_pass(maya, 30)

    push = await phone.next()
    assert (push.title, push.body) == ("ben in #a · 4 new", "@maya three")
    assert push.headers["topic"] == first[0].headers["topic"] != first[1].headers["topic"]
    await until_dealt_with(maya)
    assert phone.taken.empty()


async def test_nothing_is_pushed_for_what_a_tab_on_any_node_shows(crew, service, maya, ben, tmp_path):
    phone, room = await service.subscribe(maya), await maya.room("launch", ben)
    root = await maya.post(room, "A thread")
    (tmp_path / "other").mkdir()
    async with (
        Crew.running(crew.database_url, tmp_path / "other", push_private_services=service.origin) as other,
        (await other.person("maya")).socket() as tab,
    ):
        await tab.connection.send("not a view")
        await look(maya, tab, room=room)
        await ben.post(room, "@maya in sight")
        await ben.post(room, "in a closed thread", thread=root["id"])
        assert (await phone.next()).body == "in a closed thread"
        await until_dealt_with(maya)
    await until_true(maya, "NOT EXISTS (SELECT FROM push_views)")
    await ben.post(room, "@maya the tab is gone")
    assert await phone.next_words() == ("ben in #launch", "@maya the tab is gone")


async def test_each_new_item_of_needs_me_is_pushed_once_through_a_restart(crew, service, maya, ben):
    bot = await crew.external(maya, "bot")
    await crew.agent(maya, "scout", start=False)
    room, muted = await maya.room("launch", bot, "scout"), await maya.room("muted", bot)
    await maya.call("push_room", room=muted, level="nothing")
    await bot.post(muted, "@maya an old one?")
    phone = await service.subscribe(maya)

    await bot.post(room, "@maya red or blue?")
    assert await phone.next_words() == ("bot in #launch", "@maya red or blue?")
    question = await bot.post(muted, "@maya tea or coffee?")
    push = await phone.next()
    assert (push.title, push.body) == ("bot has a question for you", "@maya tea or coffee?")
    assert push.url == f"/needs-me?item=question%3A{question['id']}"

    async with maya.socket() as tab:
        await look(maya, tab, needs_me=True)
        await bot.post(muted, "@maya in sight?")
        await until_true(maya, "count(*) = 4 FROM push_known_items")
        await until_dealt_with(maya)

    await crew.restart_server(push_private_services=service.origin)
    await maya.call("push_subscribe", subscription=phone.subscription, language="zh")
    await maya.post(room, "@scout hello")
    assert await phone.next_words() == ("有电脑在休眠，工作在等待", "@scout hello")


@pytest.mark.full
async def test_an_approval_is_pushed(crew, service, maya):
    await crew.agent(maya, "scout", [runs("touch plan.txt")], autonomy="manual")
    phone = await service.subscribe(maya)
    await maya.post(await maya.direct("scout"), "go")
    assert await phone.next_words() == ("scout wants to use shell_run", "touch plan.txt")


@pytest.mark.full
async def test_what_a_bot_delivers_is_not_pushed_as_well(crew, service, maya):
    async with crew_with_telegram(crew, push_private_services=service.origin) as telegram:
        await crew.agent(maya, "scout", [runs("touch a"), says("Made.")], autonomy="manual")
        helper, chat = await crew.external(maya, "helper"), telegram.phone(11)
        await chat.links(
            maya, await maya.call("bot_create", platform="telegram", credentials={"token": TOKEN})
        )
        phone = await service.subscribe(maya)
        all_said = "NOT EXISTS (SELECT FROM bot_outbox WHERE state = 'due' AND kind <> 'progress')"

        chat.writes("/agent scout")
        chat.writes("go")
        asked = await chat.reads("touch a")
        await until_true(maya, f"EXISTS (SELECT FROM push_known_items) AND {all_said}")
        await let_seconds_pass(maya, 5)
        await until_true(maya, "NOT EXISTS (SELECT FROM push_outbox)")
        await chat.presses(asked, asked.buttons["Allow"])
        await chat.reads("Made.")
        await until_true(maya, all_said)
        chat.blocked = True
        await helper.post(await maya.direct(helper), "The bot cannot bring this.")
        await let_seconds_pass(maya, 5)
        assert (await phone.next()).body == "The bot cannot bring this."


async def test_an_invitation_is_pushed_with_its_time(service, maya, ben):
    phone = await service.subscribe(maya, language="zh")
    start = f"{datetime.now(UTC).year + 1}-06-01T09:30"
    await ben.call("calendar_create", title="站会", start=start, timezone="Asia/Shanghai", attendees=["maya"])
    assert await phone.next_words() == ("ben 邀请你参加“站会”", "6月1日 09:30（UTC+0800）")


async def test_quiet_hours_drop_messages_and_hold_what_still_needs_me(crew, service, maya, ben):
    bot = await crew.external(maya, "bot")
    phone, room = await service.subscribe(maya), await maya.room("launch", bot)
    await maya.call("push_configure", quiet_hours=hours_from_now(-1, 1))
    await ben.post(await ben.direct(maya), "at night")
    questions = [await bot.post(room, f"@maya number {number}?") for number in range(5)]
    await until_true(maya, "count(*) = 5 FROM push_outbox WHERE kind = 'item'")
    await until_dealt_with(maya)
    assert phone.taken.empty()
    wait = await value_of(maya, "SELECT due_at - now() FROM duties WHERE kind = 'push.send'")
    assert timedelta(minutes=55) < wait <= timedelta(hours=1)

    await maya.call("chat_react", message=questions[0]["id"], emoji="👍")
    await maya.call("push_configure", quiet_hours=hours_from_now(2, 3))
    push = await phone.next()
    assert (push.title, push.url) == ("4 things need you", "/needs-me")
    assert 7_000 < int(push.headers["ttl"]) <= 7_200
    await until_dealt_with(maya)
    assert phone.taken.empty()

    for wrong in ({"end": "09:00"}, {"timezone": "Mars/Olympus"}, {"start": "24:00"}):
        hours = {"start": "09:00", "end": "10:00", "timezone": "UTC"} | wrong
        assert (await maya.refused("push_configure", quiet_hours=hours)).status == 422
    assert (await maya.call("push_configure", hide_text=True))["quiet_hours"]
    assert (await maya.call("push_configure", quiet_hours=None))["quiet_hours"] is None


@pytest.mark.parametrize(
    ("end", "now", "quiet", "change"),
    [
        ("07:00", "2027-01-10T20:59", False, "2027-01-10T21:00"),
        ("07:00", "2027-01-10T21:00", True, "2027-01-11T06:00"),
        ("07:00", "2027-03-27T22:00", True, "2027-03-28T05:00"),
        ("07:00", "2027-10-30T22:00", True, "2027-10-31T06:00"),
        # That night has no 02:30, and this one has two.
        ("02:30", "2027-03-27T22:00", True, "2027-03-28T01:00"),
        ("02:30", "2027-10-30T22:00", True, "2027-10-31T00:30"),
    ],
)
def test_quiet_hours_follow_the_wall_clock_across_midnight_and_daylight_saving(end, now, quiet, change):
    hours = QuietHours(start="22:00", end=end, timezone="Europe/Berlin")
    now, change = (datetime.fromisoformat(each).replace(tzinfo=UTC) for each in (now, change))
    assert (hours.cover(now), hours.next_change(now)) == (quiet, change)


async def test_a_service_that_is_slow_busy_broken_or_gone_troubles_no_other(crew, service, maya, ben):
    slow, busy, broken, gone, well = [await service.subscribe(await crew.person("maya")) for _ in range(5)]
    slow.answering.clear()
    busy.answers.append((429, "retry-after: 300\r\n"))
    broken.answers.append((503, ""))
    gone.answers.append((410, ""))

    await ben.post(await ben.direct(maya), "hello")
    assert (await well.next()).body == "hello"
    await eventually(lambda: slow.requests)
    slow.answering.set()
    assert (await slow.next()).body == "hello"
    await until_dealt_with(maya)
    assert [each["problem"] for each in await devices_of(maya)][:2] == [
        None,
        "The push service at 127.0.0.1 answered with status 429.",
    ]
    assert len(await devices_of(maya)) == 4

    await let_seconds_pass(maya, 60)
    assert (await broken.next()).body == "hello"
    await ben.post(await ben.room("launch", maya), "@maya more")
    await until_dealt_with(maya)
    assert (busy.requests, gone.requests) == (1, 1)
    await let_seconds_pass(maya, 240)
    assert [(await busy.next()).body for _ in range(2)] == ["hello", "@maya more"]


async def test_after_downtime_old_messages_are_left_out_and_the_rest_is_summed_up(crew, service, maya, ben):
    phone = await service.subscribe(maya)
    await until_dealt_with(maya)
    await crew.turn_back_clock(maya, "push_devices", "created_at", hours=2)
    rooms = [await ben.room(name, maya) for name in "abcde"]
    # As if the node that watches had died, with its lease not yet lapsed.
    dead = "fence = 'dead', held_until = now() + '1 h'"
    await value_of(maya, f"UPDATE duties SET {dead} WHERE kind = 'push.watch'")
    await crew.restart_server(push_private_services=service.origin)

    await ben.post(rooms[0], "@maya long ago")
    await crew.turn_back_clock(maya, "messages", "created_at", hours=1)
    for room in rooms[1:]:
        await ben.post(room, "@maya just now")
    await value_of(maya, "UPDATE duties SET held_until = now() WHERE kind = 'push.watch'")
    await let_pass(maya, seconds=1)

    assert await phone.next_words() == ("New messages in 4 conversations", "#b, #c, #d, #e")


async def test_a_device_is_its_owners_alone_and_ends_with_its_sign_in(crew, service, maya, ben):
    browser = await Browser.of(crew, "maya")
    laptop, phone = await service.subscribe(browser), await service.subscribe(ben)
    (device,) = await devices_of(maya)
    assert laptop.path not in json.dumps(await browser.call("push_get"))
    for verb in ("push_test", "push_unsubscribe"):
        assert (await ben.refused(verb, device=device["id"])).reason == "no_such_device"
    await maya.call("push_test", device=device["id"])
    assert await laptop.next_words() == ("Crewroom", "Notifications work on this device.")

    await browser.call("session_end")
    assert await devices_of(maya) == []
    phone.answers.append((404, ""))
    assert (await ben.refused("push_test")).reason == "device_gone"
    await service.subscribe(ben)
    await maya.call("member_remove", member="ben")
    await until_true(
        maya, "NOT EXISTS (SELECT FROM push_devices UNION SELECT FROM duties WHERE kind ^@ 'push.')"
    )


async def test_an_endpoint_cannot_lead_into_the_servers_own_network(crew, service, maya):
    phone, inside = await service.subscribe(maya), await service.subscriber_for(maya)
    phone.answers.append((307, f"location: {inside.subscription['endpoint']}\r\n"))
    assert "status 307" in (await maya.refused("push_test")).message

    await crew.restart_server()
    assert "CREWROOM_PUSH_PRIVATE_SERVICES" in (await maya.refused("push_test")).message
    for origin in ("http://127.0.0.1", "https://127.0.0.1", "https://localhost", "https://[", ""):
        subscription = inside.subscription | {"endpoint": f"{origin}:{service.port}{inside.path}"}
        assert (await maya.refused("push_subscribe", subscription=subscription)).reason == "bad_endpoint"
    for wrong in ({"p256dh": "B" + "A" * 86}, {"auth": "short"}):
        subscription = inside.subscription | {"keys": inside.subscription["keys"] | wrong}
        assert "base64url" in (await maya.refused("push_subscribe", subscription=subscription)).message

    async def to_loopback(_host):
        return ["127.0.0.1"]

    crew.node.part(Internet).resolve = to_loopback
    endpoint = f"https://push.test:{service.port}{inside.path}"
    await maya.call("push_subscribe", subscription=inside.subscription | {"endpoint": endpoint})
    assert "no public address" in (await maya.refused("push_test")).message
    assert (phone.requests, inside.requests) == (1, 0)
