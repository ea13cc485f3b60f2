import json

from crewroom.kernel import duties
from tests.support.crew import eventually


async def test_an_admin_sees_counts_of_private_work_and_can_retry_only_what_they_may_read(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    await crew.external(ben, "scout")
    hidden, shared = await ben.room("zanzibar", "scout", private=True), await ben.room("dev", "scout", "maya")
    messages = [await ben.post(room, "@scout zanzibar") for room in (hidden, shared)]
    await ben.until_receipt(messages[1], "offline")
    (queue,) = (await maya.call("admin_queues"))["requests"]
    assert (queue["agent"], queue["code"], queue["count"]) == ("scout", "offline", 2)
    assert (await ben.refused("admin_queues")).reason == "admins_only"

    await crew.turn_back_clock(maya, "asks", "created_at", 25)
    await maya.call("budget_default")
    for message in messages:
        await ben.until_ended(message)
    queues = await maya.call("admin_queues")
    assert [(each["code"], each["count"]) for each in queues["causes"]] == [("no_answer", 2)]
    assert [each["room"] for each in queues["failed"]] == [shared]
    assert not [word for word in ("zanzibar", hidden) if word in json.dumps(queues)]

    await maya.call("request_retry", request=queues["failed"][0]["request"], agent="scout")
    overview = await maya.call("admin_overview")
    assert (overview["waiting"]["requests"], overview["failures"]["receipts"]) == (1, 1)


async def test_a_duty_that_keeps_failing_is_shown_and_tried_at_once(crew, monkeypatch):
    maya, tries = await crew.person("maya"), []

    async def flaky(duty):
        tries.append(duty)
        if len(tries) == 1:
            async with duty.change() as change:
                await change.db.execute("UPDATE duties SET failures = 9 WHERE kind = 'flaky'")
            raise ConnectionResetError

    async def failing():
        return (await maya.call("admin_queues"))["duties"]

    async def recovered():
        return not await failing()

    async def resting():
        return [each["failures"] for each in await failing()] == [10]

    monkeypatch.setitem(duties.HANDLERS, "flaky", flaky)
    async with crew.node.change((await maya.call("session_get"))["workspace"]["id"]) as change:
        await duties.schedule(change, "flaky", "zanzibar")
    await eventually(resting)
    assert "zanzibar" not in json.dumps(await failing())

    await maya.call("admin_retry", duty="flaky")
    await eventually(recovered)
    assert (await maya.refused("admin_retry", duty="flaky")).reason == "nothing_to_retry"


async def test_a_failed_mail_is_counted_and_offered_for_retry_only_to_who_may_read_it(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    await maya.call("member_role", member="ben", role="admin")
    await crew.external(ben, "scout")
    mail = await ben.call("mail_write", agent="scout", to=["zanzibar@example.com"], text="zanzibar")

    async def failed():
        return (await maya.call("admin_overview"))["failures"]["mails"]

    await eventually(failed, 30)
    outbox = {"agent": "scout", "waiting": 0, "failed": 1}
    assert (await maya.call("admin_queues"))["outboxes"] == [outbox | {"retryable": []}]
    assert (await ben.call("admin_queues"))["outboxes"] == [outbox | {"retryable": [mail["id"]]}]
