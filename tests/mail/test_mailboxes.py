"""What a mailbox takes in, in which thread, whom it wakes, and who may open it."""

import asyncio

import aiosmtplib
import pytest

from crewroom.mail import intake
from tests.support.correspondents import (
    ANN,
    SCOUT,
    answer,
    deliver,
    letter,
    mails_of,
    needs,
    threads_of,
    until_mail,
    with_mailpit,
)
from tests.support.mailpit import text_of


@pytest.fixture
async def maya(crew):
    await crew.restart_server(smtp=True)
    return await crew.person("maya")


async def refusal_of(crew, mail, to=SCOUT):
    with pytest.raises(aiosmtplib.SMTPException) as refused:
        await deliver(crew, mail, to)
    return getattr(refused.value, "recipients", [refused.value])[0].code


def stored_files(crew):
    return [path for path in (crew.home / "files").rglob("*") if path.is_file()]


async def test_a_mail_is_taken_once_and_only_its_own_people_join_its_thread(crew, maya):
    await crew.external(maya, "scout")
    first = letter("Our secret.", Cc="bo@example.com", files=[("plan.txt", b"plan")])
    nameless = letter("No id.", Message_ID=None)
    await asyncio.gather(*(deliver(crew, each) for each in [first, nameless] * 4))
    await deliver(crew, letter("No id, and other words.", Message_ID=None))
    assert len(await mails_of(maya)) == len(await threads_of(maya)) == 3
    assert len(stored_files(crew)) == 1

    eve = "eve@example.org"
    for text, headers in {
        "joins: copied": {"sender": "BO@example.com"},
        "joins: forged, to copy Eve": {"Cc": eve},
        "apart: a stranger": {"sender": eve},
        "apart: forged, to be answered elsewhere": {"Reply_To": "eve@example.net"},
    }.items():
        await deliver(crew, letter(text, after=first, **headers))
    await deliver(crew, letter("apart: the same subject", "Re: Hello"))
    await deliver(
        crew, letter("apart: the same id", sender="fay@example.org", Message_ID=first["Message-ID"])
    )
    everything = await mails_of(maya)
    (home,) = [mail["thread"] for mail in everything if mail["text"].startswith("Our secret")]
    assert [(mail["text"][:5], mail["thread"] == home) for mail in everything[3:]] == [
        *[("joins", True)] * 2,
        *[("apart", False)] * 4,
    ]


async def test_robots_and_mail_over_a_budget_are_kept_and_wake_nobody_until_the_owner_says(crew, monkeypatch):
    mailpit = await with_mailpit(crew)
    maya = await crew.person("maya")
    scout = await crew.external(maya, "scout", autonomy="full")
    await maya.call("mailbox_update", agent="scout", per_sender=2, per_day=3)
    for sender, headers in [
        *[(ANN, {})] * 3,
        ("new@example.com", {"Reply_To": ANN}),
        ("bo@example.com", {}),
        ("cy@example.com", {}),
        (SCOUT, {}),
        ("away@example.com", {"Auto_Submitted": "auto-replied"}),
    ]:
        await deliver(crew, letter(sender=sender, **headers))
    kept = await mails_of(maya)
    assert [mail["set_aside"] for mail in kept] == [
        *(None, None, "sender_budget", "sender_budget", None, "day_budget", "robot", "robot")
    ]
    assert [len(await maya.read(mail["thread"])) for mail in kept] == [1, 1, 0, 0, 1, 0, 0, 0]
    assert [item["values"]["count"] for item in await needs(maya) if item["kind"] == "mail_over_budget"] == [
        "3"
    ]

    given = await maya.call("mail_wake", mail=kept[-1]["id"])
    assert [each["agent"] for each in await maya.receipts({"id": given["messages"][0]})] == ["scout"]
    assert (await maya.refused("mail_wake", mail=given["id"])).reason == "not_set_aside"
    await answer(scout, "Enjoy your holiday.")
    assert (await until_mail(maya, "draft"))["waits_because"] == "robot" and await mailpit.mails() == []

    await crew.turn_back_clock(maya, "mail_arrivals", "created_at", 25)
    await deliver(crew, letter())
    assert (await mails_of(maya))[-1]["set_aside"] is None

    monkeypatch.setattr(intake, "MOST_KEPT_MB", 0)
    assert await refusal_of(crew, letter()) // 100 == 4
    await maya.call("mailbox_update", agent="scout", enabled=False)
    assert await refusal_of(crew, letter()) // 100 == 5
    assert (await scout.refused("mail_send", to=[ANN], text="Hi")).reason == "mailbox_off"


async def test_neither_two_agents_nor_a_robot_with_no_marks_can_loop(crew):
    mailpit = await with_mailpit(crew)
    maya = await crew.person("maya")
    scout = await crew.external(maya, "scout", autonomy="full")
    await crew.external(maya, "小助手", autonomy="full")
    await scout.call("mail_send", to=["小助手@acme.localhost"], subject="Ping", text="Ping.")
    (ping,) = await mailpit.until()
    assert ping["Auto-Submitted"] == "auto-generated"
    await deliver(crew, ping, "小助手@acme.localhost")
    assert [each["set_aside"] for each in await threads_of(maya, agent="小助手")] == ["robot"]

    last = None
    for count in range(1, 12):
        last = await deliver(crew, letter(f"Your ticket is {count}.", after=last))
        await answer(scout, f"Thank you for {count}.")
    assert (await until_mail(maya, "draft"))["waits_because"] == "too_many"
    await until_mail(maya, "sent", 11)
    assert len(await mailpit.mails()) == 11


async def test_an_address_may_be_in_any_script_case_or_ascii_form(crew):
    mailpit = await with_mailpit(crew)
    maya = await crew.person("maya", "团队")
    helper = await crew.external(maya, "小助手", autonomy="full")
    await crew.external(maya, "Scout")
    (mailbox,) = (await helper.call("mailbox_list"))["mailboxes"]
    assert mailbox["address"] == "小助手@团队.localhost"
    domain = "团队.localhost".encode("idna").decode()
    for address in (f"SCOUT+news@{domain.upper()}", f"{'小助手'.encode('idna').decode()}@{domain}"):
        await deliver(crew, letter(), address)
    await deliver(crew, letter("你好", "问候"), mailbox["address"])
    assert [each["agent"] for each in await threads_of(maya)] == ["小助手", "小助手", "Scout"]
    for address in (f"maya@{domain}", f"scout@{domain}.example.com", "scout@localhost", f"xn--@{domain}"):
        assert await refusal_of(crew, letter(), address) // 100 == 5

    await answer(helper, "你好！")
    (reply,) = await mailpit.until()
    assert (reply["Subject"], text_of(reply)) == ("Re: 问候", "你好！")
    await deliver(crew, letter(after=reply), (await until_mail(maya, "sent"))["sender"])
    assert (await threads_of(maya))[0]["mails"] == 3


async def test_the_owner_alone_searches_marks_and_deletes(crew, maya):
    olu = await crew.person("olu")
    await crew.external(olu, "scout")
    invoice = await deliver(crew, letter("请付发票", "Invoice", files=[("march.pdf", b"%PDF")]))
    async with olu.socket() as socket:
        await deliver(crew, letter("Lunch?", "Friday", "bo@example.com"))
        assert (await socket.next("mail.changed"))["agent"] == "scout"
    lunch, bill = await threads_of(olu)
    (mail,) = (await olu.call("mail_get", thread=bill["id"]))["mails"]
    file = f"/api/v1/files/{mail['attachments'][0]['id']}"

    assert (await crew.http.get(file, headers=olu.headers)).content == b"%PDF"
    assert (await crew.http.get(file, headers=maya.headers)).status_code == 404
    assert await threads_of(maya) == (await maya.call("chat_search", query="lunch"))["messages"] == []
    assert (await maya.refused("mail_list", agent="scout")).status == 403
    assert (await maya.refused("mailbox_update", agent="scout", listed_senders=[ANN])).status == 403
    assert (await maya.refused("mail_get", thread=bill["id"])).status == 404
    assert (await olu.refused("room_invite", room=bill["id"], members=["maya"])).reason == "mail_room"
    assert (await olu.refused("room_update", room=bill["id"], archived=True)).reason == "mail_room"

    for query, found in {
        "发票": [bill],
        "march": [bill],
        "bo@example.com": [lunch],
        "?!": [],
        "tea": [],
    }.items():
        assert await threads_of(olu, query=query) == found
    assert await olu.call("mail_list", limit=1) == {"threads": [lunch], "more": True}
    assert await threads_of(olu, before=lunch["last_at"]) == [bill]
    await olu.call("mail_mark", threads=[bill["id"]], unread=False, archived=True)
    assert await threads_of(olu) == await threads_of(olu, folder="unread") == [lunch]
    assert (await olu.call("mailbox_list"))["mailboxes"][0]["unread"] == 1
    await deliver(crew, letter("Well?", after=invoice))
    assert [(each["id"], each["unread"]) for each in await threads_of(olu)] == [
        *((bill["id"], True), (lunch["id"], True))
    ]

    await olu.call("mail_delete", threads=[bill["id"]])
    await deliver(crew, invoice)
    assert await threads_of(olu, folder="all") == [lunch] and stored_files(crew) == []
    assert (await olu.refused("chat_read", room=bill["id"])).status == 404
