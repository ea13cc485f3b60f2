"""Empties one device's outbox. All that could keep a notification back is checked at this moment."""

from datetime import datetime, timedelta

from crewroom.kernel import duties
from crewroom.kernel.calls import Call, Change, Node
from crewroom.kernel.duties import Duty
from crewroom.notifications import (
    apns,
    by_bot,
    devices,
    fcm,
    inbox_news,
    message_news,
    outbox,
    over_socket,
    preferences,
    views,
    web_push,
    words,
)
from crewroom.notifications.carrier import Carrier, Device, Gone, NotDelivered, Parcel, TryLater
from crewroom.notifications.outbox import News
from crewroom.notifications.shapes import CarrierName, PushNotification, PushPreferences

APP_NAME = "Crewroom"

_CARRIERS: dict[CarrierName, Carrier] = {
    "web_push": web_push.deliver,
    "socket": over_socket.deliver,
    "apns": apns.deliver,
    "fcm": fcm.deliver,
}
# With the address and the tag, these stay under the 3,993 bytes that every push service takes.
_LONGEST_TITLE = 120
_LONGEST_BODY = 400
_FIRST_RETRY = timedelta(seconds=5)
_LONGEST_RETRY = timedelta(minutes=10)


@duties.handler(outbox.SEND)
async def send(duty: Duty) -> datetime | None:
    while True:
        async with duty.change() as change:
            if (device := await devices.by_id(change, duty.subject)) is None:
                return None
            upcoming = await _next(change.by(device.owner), device)
        if not isinstance(upcoming, tuple):
            return upcoming
        news, parcel = upcoming
        failure = await attempt(duty.node, device, parcel)
        async with duty.change() as change:
            await record(change, device, failure)
            if not isinstance(failure, TryLater):
                await outbox.settle(change, device.id, news)


async def _next(call: Call, device: Device) -> tuple[News, Parcel] | datetime | None:
    """What to send now, or else when to look again."""
    now: datetime = await call.db.fetchval("SELECT now()")
    wishes, in_sight = await preferences.mine(call), await views.in_sight(call)
    quiet = wishes.quiet_hours
    held = await by_bot.give_way(call, device)
    items = await inbox_news.waiting(call, device, in_sight)
    if quiet and quiet.cover(now):
        await message_news.drop_all(call, device)
        return quiet.next_change(now) if items else None
    items = [item for item in items if item.id not in held]
    messages = await message_news.next_for(call, device, in_sight, held.keys(), now)
    news = await inbox_news.next_of(call, device, items) if items else messages
    if not isinstance(news, News):
        return min(filter(None, [news, *held.values()]), default=None)
    return await devices.resting_until(call, device) or (news, _packed(call.node, device, news, wishes, now))


def _packed(node: Node, device: Device, news: News, wishes: PushPreferences, now: datetime) -> Parcel:
    title, body = (APP_NAME, news.discreetly) if wishes.hide_text else (news.title, news.body)
    notification = PushNotification(
        title=words.fitted(title, _LONGEST_TITLE),
        body=words.fitted(body, _LONGEST_BODY),
        url=news.url,
        tag=tag_for(node, device, news.topic),
    )
    # A phone that comes back online in the night must not ring then.
    until_quiet = wishes.quiet_hours.next_change(now) - now if wishes.quiet_hours else news.life
    return Parcel(notification, news.urgent, min(news.life, until_quiet))


def tag_for(node: Node, device: Device, topic: str) -> str:
    """A push service sees it, and so it names no room, and differs from device to device."""
    return node.keys.sign("push topic", f"{device.id}\n{topic}")[:32]


async def attempt(node: Node, device: Device, parcel: Parcel) -> NotDelivered | None:
    try:
        await _CARRIERS[device.carrier](node, device, parcel)
    except NotDelivered as failure:
        return failure
    return None


async def record(change: Change, device: Device, failure: NotDelivered | None) -> None:
    # The address is compared, since the browser may have brought a new one meanwhile.
    before = await change.db.fetchrow(
        "SELECT problem, failures FROM push_devices WHERE (id, sealed_address) = ($1, $2)",
        *(device.id, device.sealed_address),
    )
    if before is None:
        return
    if isinstance(failure, Gone):
        await devices.remove(change, device)
        return
    problem, failures, rest = failure and str(failure), 0, None
    if isinstance(failure, TryLater):
        failures = before["failures"] + 1
        rest = max(failure.wait, min(_FIRST_RETRY * 2 ** min(failures - 1, 10), _LONGEST_RETRY))
    await change.db.execute(
        """
        UPDATE push_devices SET problem = $2, failures = $3, rests_until = now() + $4::interval,
            sent_at = CASE WHEN $2::text IS NULL THEN now() ELSE sent_at END
        WHERE id = $1
        """,
        *(device.id, problem, failures, rest),
    )
    if problem != before["problem"]:
        await devices.announce(change, device.owner.handle)
