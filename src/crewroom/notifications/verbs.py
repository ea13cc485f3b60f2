"""A person's own notifications: their devices, levels and quiet hours."""

from datetime import timedelta
from typing import Literal

from crewroom.chat import rooms
from crewroom.chat.rooms import WhichRoom
from crewroom.kernel import duties
from crewroom.kernel.calls import Call, Visit
from crewroom.kernel.database import assignments
from crewroom.kernel.ids import new_id
from crewroom.kernel.rate_limits import Rate
from crewroom.kernel.refusals import BadInput, Conflict
from crewroom.kernel.secrets import token_hash
from crewroom.kernel.shapes import Done, Id, Input, Nothing
from crewroom.kernel.verbs import verb
from crewroom.notifications import (
    app_services,
    devices,
    inbox_news,
    outbox,
    preferences,
    sending,
    web_push,
    words,
)
from crewroom.notifications.app_services import AppAddress
from crewroom.notifications.carrier import Gone, Parcel
from crewroom.notifications.quiet_hours import QuietHours
from crewroom.notifications.shapes import CarrierName, Language, PushLevel, PushNotification, PushSettings
from crewroom.notifications.vapid import Identity
from crewroom.notifications.watching import WATCH
from crewroom.notifications.web_push import WebPushSubscription

MOST_DEVICES = 20

_TESTS = Rate("test notifications", burst=10, per_second=1 / 10)


class PushSubscribe(Input):
    subscription: WebPushSubscription | None = None
    """With neither this nor `app`, they come as `push.delivered` events, while an event socket is open."""
    app: AppAddress | None = None
    """From a phone app, in place of `subscription`."""
    language: Language | None = None
    """By default the one that it had, or English."""


class WhichDevice(Input):
    device: Id | None = None
    """By default, that of the sign-in that is calling."""


class PushConfigure(Input):
    level: PushLevel | None = None
    """For rooms with none of their own."""
    hide_text: bool | None = None
    """Say only that there is something new."""
    quiet_hours: QuietHours | None = None
    """Null turns them off."""


class PushRoom(WhichRoom):
    level: Literal["all", "mentions", "nothing", "default"]


@verb("push_get", risk="safe")
async def get_settings(call: Call, args: Nothing) -> PushSettings:
    """Show your notification settings and devices."""
    levels = await call.db.fetch("SELECT room, level FROM push_levels WHERE member = $1", call.caller.handle)
    return PushSettings(
        **dict(await preferences.mine(call)),
        rooms={row["room"]: row["level"] for row in levels},
        devices=await devices.mine(call),
        public_key=call.node.part(Identity).public_key,
        app_carriers=app_services.set_up(call.node.settings),
    )


async def _changed(call: Call) -> PushSettings:
    await devices.announce(call, call.caller.handle)
    return await get_settings(call, Nothing())


def _way_to(call: Call, args: PushSubscribe) -> tuple[CarrierName, bytes, bytes | None]:
    """The carrier, the address that it needs, and a hash by which the same device is known again."""
    if args.subscription and args.app:
        raise BadInput("bad_input", "A device has one address. Give `subscription` or `app`, and not both.")
    if args.subscription:
        web_push.checked_endpoint(call.node, args.subscription.endpoint)
        return (
            "web_push",
            args.subscription.model_dump_json().encode(),
            token_hash(args.subscription.endpoint),
        )
    if args.app is None:
        return "socket", b"", None
    if args.app.carrier not in app_services.set_up(call.node.settings):
        setting = f"CREWROOM_{args.app.carrier.upper()}_KEY_FILE"
        raise Conflict(
            "app_push_off",
            f"This server has no key to push to that app. Ask its operator to set {setting}.",
            setting=setting,
        )
    return args.app.carrier, args.app.token.encode(), token_hash(args.app.token)


@verb("push_subscribe", risk="normal")
async def subscribe(call: Call, args: PushSubscribe) -> PushSettings:
    """Turn notifications on for the sign-in that is calling, in place of any address that it had."""
    me, known = call.caller, await devices.mine(call)
    carrier, address, endpoint_hash = _way_to(call, args)
    if sum(not device.current for device in known) >= MOST_DEVICES:
        raise Conflict("too_many_devices", f"You have {MOST_DEVICES} devices already. Remove one first.")
    if not known:
        # What waits already is no news.
        await inbox_news.take_note(call)
    # The same browser, signed in anew.
    await call.db.execute(
        "DELETE FROM push_devices WHERE endpoint_hash = $1 AND token <> $2", endpoint_hash, me.token
    )
    device = await call.db.fetchval(
        """
        INSERT INTO push_devices AS old (id, member, token, carrier, sealed_address, endpoint_hash, language)
        VALUES ($1, $2, $3, $4, $5, $6, coalesce($7, 'en'))
        ON CONFLICT (workspace_id, token) DO UPDATE SET
            carrier = $4, sealed_address = $5, endpoint_hash = $6, language = coalesce($7, old.language),
            problem = CASE WHEN old.endpoint_hash = $6 THEN old.problem END,
            rests_until = CASE WHEN old.endpoint_hash = $6 THEN old.rests_until END
        RETURNING id
        """,
        *(new_id("device"), me.handle, me.token, carrier),
        *(call.node.keys.seal(address), endpoint_hash, args.language),
    )
    await outbox.wake(call, [device])
    await duties.schedule(call, WATCH)
    return await _changed(call)


@verb("push_unsubscribe", risk="normal")
async def unsubscribe(call: Call, args: WhichDevice) -> PushSettings:
    """Turn notifications off for one of your devices."""
    await devices.remove(call, await devices.for_member(call, args.device))
    return await get_settings(call, Nothing())


@verb("push_test", risk="normal")
async def send_a_test(visit: Visit, args: WhichDevice) -> Done:
    """Send a notification to one of your devices now, even in quiet hours, and say if it was refused."""
    async with visit.call() as call:
        device = await devices.for_member(call, args.device)
    visit.node.rate_limits.spend(_TESTS, f"{visit.caller.workspace}/{visit.caller.handle}")
    notification = PushNotification(
        title=sending.APP_NAME,
        body=words.speaker(device.language)("test"),
        url="/settings?tab=notifications",
        tag=sending.tag_for(visit.node, device, "test"),
    )
    failure = await sending.attempt(visit.node, device, Parcel(notification, True, timedelta(minutes=5)))
    async with visit.call() as call:
        await sending.record(call, device, failure)
        await outbox.wake(call, [device.id])
        await devices.announce(call, call.caller.handle)
    if isinstance(failure, Gone):
        raise Conflict(
            "device_gone", "That device's subscription has ended. Turn notifications on there again."
        )
    if failure:
        raise Conflict("not_pushed", f"{failure} Try again later, or turn notifications off and on there.")
    return Done()


@verb("push_configure", risk="normal")
async def configure(call: Call, args: PushConfigure) -> PushSettings:
    """Set your usual level, your quiet hours, or whether notifications show text."""
    me = call.caller.handle
    columns = args.model_dump(exclude_none=True)
    if args.given("quiet_hours"):
        columns.setdefault("quiet_hours", None)
    await call.db.execute("INSERT INTO push_preferences (member) VALUES ($1) ON CONFLICT DO NOTHING", me)
    if columns:
        await call.db.execute(
            f"UPDATE push_preferences SET {assignments(columns)} WHERE member = $1", me, *columns.values()
        )
    # What quiet hours held back may be due now.
    await outbox.wake(call, [device.id for device in await devices.mine(call)])
    return await _changed(call)


@verb("push_room", risk="normal")
async def set_room_level(call: Call, args: PushRoom) -> PushSettings:
    """Choose which of a room's messages notify you."""
    key = call.caller.handle, (await rooms.for_member(call, args.room)).id
    if args.level == "default":
        await call.db.execute("DELETE FROM push_levels WHERE (member, room) = ($1, $2)", *key)
    else:
        await call.db.execute(
            "INSERT INTO push_levels (member, room, level) VALUES ($1, $2, $3)"
            " ON CONFLICT (workspace_id, member, room) DO UPDATE SET level = $3",
            *(*key, args.level),
        )
    return await _changed(call)
