import asyncio
import json

import pytest
from playwright.async_api import expect

from tests.support.crew import eventually
from tests.support.push_service import PushService
from tests.web.browsing import PHONE, assert_accessible, button, message, sidebar_link

pytestmark = pytest.mark.parametrize("browser", ["whole"], indirect=True)

# The real ones would go to the browser's vendor. With no subscription to hand out, there is no service.
BROWSER = """
const [subscription, KEY] = [%s, "test.subscribed"];
const made = {
    endpoint: subscription?.endpoint,
    toJSON: () => subscription,
    unsubscribe: async () => localStorage.removeItem(KEY),
};
PushManager.prototype.getSubscription = async () => (localStorage.getItem(KEY) ? made : null);
PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    if (!subscription) throw new DOMException("No push service", "AbortError");
    localStorage.setItem(KEY, applicationServerKey);
    return made;
};
document.hasFocus = () => true;
"""
SHOWN = """() => navigator.locks.request("crewroom.shown", async () =>
    (await (await navigator.serviceWorker.ready).getNotifications()).map((n) => [n.title, n.body]))"""
# A scripted click may neither prolong the worker's life nor focus a window.
CLICK = """async () => {
    const [notification] = await registration.getNotifications();
    const click = new NotificationEvent("notificationclick", { notification });
    dispatchEvent(Object.assign(click, { waitUntil: (work) => work.catch(() => {}) }));
}"""


async def opened(page_for, person, path, subscription=None, **options):
    page = await page_for(person, None, permissions=["notifications"], service_workers="allow", **options)
    await page.context.add_init_script(f"{{{BROWSER % json.dumps(subscription)}}}")
    await page.clock.install()
    await page.goto(path)
    return page


async def deliver(page, text):
    """Hands the service worker a push, as the browser does once it has decrypted it."""
    session, found = await page.context.new_cdp_session(page), asyncio.Queue()
    session.on(
        "ServiceWorker.workerRegistrationUpdated",
        lambda update: [
            found.put_nowait(each)
            for each in update["registrations"]
            if page.url.startswith(each["scopeURL"])
        ],
    )
    await session.send("ServiceWorker.enable")
    registration = await found.get()
    await session.send(
        "ServiceWorker.deliverPushMessage",
        {"origin": registration["scopeURL"], "registrationId": registration["registrationId"], "data": text},
    )


def worker_of(page):
    return next(
        (each for each in page.context.service_workers if each.url.endswith("/service-worker.js")), None
    )


async def until_shown(page, *notifications):
    async def shown():
        return await page.evaluate(SHOWN) == [*map(list, notifications)]

    await eventually(shown)


async def until_in_sight(person, *places):
    workspace = (await person.call("session_get"))["workspace"]["id"]

    async def told():
        async with person.crew.node.change(workspace) as change:
            return await change.db.fetchval("SELECT places FROM push_views") == [*places]

    await eventually(told)


async def test_a_person_turns_notifications_on_and_a_push_is_shown_and_opens_its_message(crew, page_for):
    service = await PushService.serving(crew)
    maya, ben = await crew.person("maya"), await crew.person("ben")
    launch, other = await maya.room("launch", ben), await maya.room("other", ben)
    subscriber = await service.subscriber_for(maya)
    page = await opened(page_for, maya, f"/rooms/{launch}", subscriber.subscription, timezone_id="Asia/Tokyo")

    await button(page, "Notify me").click()
    await expect(page.get_by_text("Notifications are on for this device.")).to_be_visible()
    await expect(button(page, "Notify me")).to_have_count(0)
    assert await page.evaluate("localStorage.getItem('test.subscribed')") == subscriber.server_key
    await button(page, "Notifications: Mentions and replies").click()
    await page.get_by_role("menuitemradio", name="All messages").click()
    await expect(button(page, "Notifications: All messages")).to_be_visible()

    await sidebar_link(page, "other").click()
    await until_in_sight(maya, other)
    await ben.post(launch, "The build is **green**")
    await deliver(page, (await subscriber.next()).text)
    await until_shown(page, ("ben in #launch", "The build is green"))
    await worker_of(page).evaluate(CLICK)
    await expect(message(page, "The build is green")).to_be_visible()

    await until_in_sight(maya, launch)
    await page.clock.fast_forward("05:01")
    await until_in_sight(maya)

    await button(page, "Notifications: All messages").click()
    await page.get_by_role("menuitem", name="Notification settings").click()
    await button(page, "Send a test").click()
    assert (await subscriber.next()).body == "Notifications work on this device."
    await page.get_by_role("switch", name="Pause notifications every day").click()
    await page.get_by_label("Until").fill("07:30")
    await button(page, "Save quiet hours").click()
    await expect(button(page, "Save quiet hours")).to_have_count(0)
    await assert_accessible(page)
    await button(page, "Use the default").click()
    await page.get_by_role("switch", name="Notify me on this device").click()
    await expect(button(page, "Send a test")).to_have_count(0)
    await expect(button(page, "Use the default")).to_have_count(0)
    settings = await maya.call("push_get")
    assert settings["quiet_hours"] == {"start": "22:00", "end": "07:30", "timezone": "Asia/Tokyo"}
    assert (settings["devices"], settings["rooms"]) == ([], {})


@pytest.mark.full
async def test_with_no_push_service_an_open_tab_notifies_until_the_thing_is_settled(crew, page_for):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    room = await maya.room("launch", bot)
    await maya.call("push_configure", level="nothing")
    page = await opened(page_for, maya, "/settings?tab=notifications", locale="zh-CN", **PHONE)

    await page.get_by_role("switch", name="在这台设备上通知我").click()
    await expect(page.get_by_text("只有开着 Crewroom 标签页时才会通知")).to_be_visible()
    question = await bot.post(room, "@maya 红色还是蓝色？")
    await until_shown(page, ("bot 有问题要问你", "@maya 红色还是蓝色？"))
    await maya.call("chat_react", message=question["id"], emoji="👍")
    await until_shown(page)


@pytest.mark.full
@pytest.mark.parametrize(
    ("browser_is", "why"),
    [
        ("Object.defineProperty(Notification, 'permission', { value: 'denied' })", "in its site settings"),
        ("Object.defineProperty(window, 'isSecureContext', { value: false })", "only over HTTPS"),
        ("delete window.Notification; navigator.standalone = false", "Add to Home Screen"),
    ],
)
async def test_the_settings_say_why_notifications_cannot_work_here(crew, page_for, browser_is, why):
    page = await page_for(await crew.person("maya"), None)
    await page.add_init_script(browser_is)
    await page.goto("/settings?tab=notifications")
    await expect(page.get_by_text(why)).to_be_visible()
    await expect(page.get_by_role("switch", name="Notify me on this device")).to_be_disabled()


@pytest.mark.full
async def test_a_subscription_that_changes_is_handed_in_by_the_worker_or_the_next_tab(crew, page_for):
    service, maya = await PushService.serving(crew), await crew.person("maya")
    old, new = await service.subscriber_for(maya), await service.subscriber_for(maya)
    page = await opened(page_for, maya, "/settings?tab=notifications", old.subscription)
    await page.get_by_role("switch", name="Notify me on this device").click()
    await expect(button(page, "Send a test")).to_be_visible()

    async with maya.socket() as socket:
        await worker_of(page).evaluate(
            "json => dispatchEvent(Object.assign(new ExtendableEvent('pushsubscriptionchange'),"
            " { newSubscription: { toJSON: () => json }, waitUntil() {} }))",
            new.subscription,
        )
        await socket.next("push.changed")
    await button(page, "Send a test").click()
    assert (await new.next()).title == "Crewroom"

    await page.evaluate("localStorage.removeItem('test.subscribed')")
    async with page.expect_response("**/push/subscribe"):
        await page.reload()
    await button(page, "Send a test").click()
    assert (await old.next()).title == "Crewroom"
