"""What is refused, and how a person stops an agent."""

import asyncio
from contextlib import closing
from dataclasses import replace

import pytest
from Xlib import X, display

from crewroom.computer.desktop.parts import Box, Refused, Window
from crewroom.computer.desktop.references import LIFE_SECONDS, References, Target
from tests.support.computers import pair
from tests.support.crew import eventually
from tests.support.desks import SIGN, Desk, Puppet
from tests.support.incoming_mail import raw_mail, send
from tests.support.marks import full
from tests.support.model_server import calls, says
from tests.support.retention import grow_old, prune, rows

GREY = (139, 141, 152)


async def test_a_stale_reference_or_place_is_refused_and_nothing_is_clicked(crew):
    desk = await Desk(crew).open()
    form, screen, scout = desk.form, desk.screen, await desk.agent()

    async def refusal(action="click", **arguments):
        return (await scout.tries(action, **arguments)).refusal

    assert await refusal(x=5, y=5) == "no_screenshot"
    tree = await scout.looks("tree")
    archive, dismiss, save = (tree.ref(f'push button "{name}"') for name in ("Archive", "Dismiss", "Save"))
    for pressed in (archive, dismiss):
        await scout.acts("click", ref=pressed)
        assert await refusal(ref=pressed) == "stale_reference"
    assert await refusal(ref="e1") == "stale_reference"
    assert await refusal(ref=tree.ref('push button "Send"')) == "disabled"
    assert await refusal("toggle", ref=save) == "not_a_toggle"
    assert await refusal(x=1229, y=5) == "outside_screenshot"
    assert await refusal(x=614, y=5) == "sign"

    other = await desk.show("Other")
    screen.xdotool(
        "windowmove", "--sync", form.window, 100, 100, "windowmove", "--sync", other.window, 100, 100
    )
    assert await refusal(ref=save) == "covered"
    # That does not say which window is active.
    await scout.looks("tree", ref=save)
    assert await refusal("type", text="x") == "focus_moved"
    assert await refusal(x=200, y=200) == "screen_changed"
    assert (form.state["events"], other.state["events"], other.state["name"]) == (
        ["Archive", "Dismiss"],
        [],
        "",
    )

    await scout.acts("focus", ref=save)
    await scout.acts("click", ref=save)
    assert form.state["events"][-1] == "Save"


@pytest.mark.full
async def test_a_changed_place_a_held_pointer_and_a_lock_screen_get_no_input(crew, monkeypatch):
    desk = await Desk(crew).open()
    screen, scout = desk.screen, await desk.agent()
    tree = await scout.looks("tree")
    await scout.acts("click", ref=tree.ref('push button "Save"'))
    await scout.looks("screenshot", ref=tree.ref('window "Order form"'))
    monkeypatch.setenv("XAUTHORITY", screen.environment["XAUTHORITY"])
    with closing(display.Display(screen.environment["DISPLAY"])) as x:
        root, form = x.screen().root, x.create_resource_object("window", int(desk.form.window))

        def paint(colour):
            form.fill_rectangle(form.create_gc(foreground=colour), 0, 0, 300, 12)
            x.sync()

        paint(0)
        place = {"x": 100, "y": 25}
        for _ in range(2):
            assert (await scout.tries("click", **place)).refusal == "screen_changed"
        # As a video does.
        await scout.looks("screenshot", ref=tree.ref('window "Order form"'))
        paint(0xFFFFFF)
        await scout.acts("click", **place)

        pen = root.create_window(0, 0, 9, 9, 0, X.CopyFromParent, override_redirect=True)
        pen.map()
        root.grab_pointer(False, 0, X.GrabModeAsync, X.GrabModeAsync, pen, X.NONE, X.CurrentTime)
        assert (await scout.tries("click", ref=tree.ref('push button "Archive"'))).refusal == "pointer_held"
        x.ungrab_pointer(X.CurrentTime)

        root.create_window(0, 0, *screen.size, 0, X.CopyFromParent, override_redirect=True).map()
        x.sync()
        assert (await scout.tries("type", text="x")).refusal == "focus_moved"
    assert desk.form.state["events"] == ["Save"]


@pytest.mark.full
async def test_screenshots_go_with_their_steps_bodies(crew):
    await crew.restart_server(keep_step_bodies_days=3)
    desk = await Desk(crew).open()
    maya, scout = desk.maya, await desk.agent()
    await scout.looks("screenshot")
    await scout.finishes()
    await maya.call("file_upload", name="draft.txt", content="Later")
    for left in (["draft.txt", "screenshot.jpg"], ["draft.txt"]):
        await grow_old(maya, 2)
        await prune(maya)
        assert [name for (name,) in await rows(maya, "SELECT name FROM files ORDER BY name")] == left


def test_a_reference_expires():
    references, fresh = References(), Target(Window(1, "Form", "form", 1, Box(0, 0, 9, 9)))
    ref = references.name(replace(fresh, read_at=fresh.read_at - LIFE_SECONDS - 1))
    with pytest.raises(Refused, match="was read over 5 minutes ago"):
        references.target(ref)
    assert references.name(fresh) == ref
    assert references.target(ref) == fresh


@pytest.mark.parametrize("how", ["escape", full("sign"), full("api"), full("turning off")])
async def test_one_agent_has_the_desktop_until_a_person_stops_it_in_mid_text(crew, how):
    desk = await Desk(crew).open()
    maya, screen = desk.maya, desk.screen
    scout, sage = await desk.agent(), await desk.agent("sage")
    notes = (await scout.looks("tree")).ref('text "Notes"')
    assert (await sage.looks("windows")).refusal == "desktop_busy"
    (used,) = (await maya.call("desktop_list"))["desktops"]
    assert (used["agent"], used["room"]) == ("scout", scout.room)
    omar = await crew.person("omar")
    await omar.call("desktop_stop")
    assert (await omar.call("desktop_list"))["desktops"] == []

    scout.starts("desktop_act", action="type", ref=notes, text="Ab" * 2_000)
    await eventually(lambda: desk.form.state["notes"])
    if how == "escape":
        screen.xdotool("key", "Escape")
    elif how == "sign":
        screen.xdotool("mousemove", "--window", screen.window(SIGN), 20, 10, "click", 1)
    elif how == "api":
        await maya.call("desktop_stop")
    else:
        await maya.call("computer_update", desktop_control=False)
    receipt = await maya.until_receipt(scout.message, "cancelled")
    assert receipt["code"] == {"api": "stopped", "turning off": "desktop_off"}.get(how, "stopped_at_screen")
    await desk.until_sign(shown=False)
    assert (await maya.call("desktop_list"))["desktops"] == []

    if how == "turning off":
        assert (await sage.looks("windows")).refusal == "desktop_off"
        await maya.call("computer_update", desktop_control=True)
    assert (await sage.tries("click", ref=notes)).refusal == "stale_reference"
    await sage.looks("windows")
    # Shift is not left down.
    await sage.acts("type", text="z")
    assert desk.form.state["notes"].endswith("z") and len(desk.form.state["notes"]) < 4_000


@pytest.mark.full
async def test_a_person_approves_in_a_crewroom_window_that_the_agent_cannot_use(crew):
    desk = await Desk(crew).open()
    maya, screen, scout = desk.maya, desk.screen, await desk.agent(autonomy="auto")

    async def answered(decision, tool, **arguments):
        scout.starts(tool, **arguments)
        asked = await maya.until_approval()
        assert asked["risk"] == "dangerous"
        await maya.call("approval_decide", approval=asked["id"], decision=decision)
        return asked, await scout.shown()

    _, denied = await answered("deny", "desktop_observe", what="screenshot")
    assert (denied.refusal, screen.windows(SIGN)) == ("denied", [])
    _, tree = await answered("always", "desktop_observe", what="tree")
    own = await desk.show("(1) secret plans · Crewroom — Browser")
    screen.xdotool("windowmove", "--sync", desk.form.window, 9, 99, "windowmove", "--sync", own.window, 9, 99)
    seen = await scout.looks("screenshot")
    assert seen.picture.getpixel((150, 300)) == pytest.approx(GREY, abs=3)
    assert (await scout.looks("tree")).refusal == "crewroom_window"
    assert "secret plans" not in (await scout.looks("windows")).request.text
    _, refused = await answered("allow", "desktop_act", action="click", x=150, y=300)
    assert refused.refusal == "crewroom_window"
    asked, _ = await answered("deny", "desktop_act", action="key", keys="enter")
    assert asked["detail"] == 'Press enter in window "Order form"'

    asked, _ = await answered("allow", "desktop_act", action="type", ref=tree.ref('text "Name"'), text="Maya")
    assert asked["detail"] == 'Type into text "Name" in window "Order form"\n\nMaya'
    assert (desk.form.state["name"], own.state["name"], own.state["events"]) == ("Maya", "", [])


@pytest.mark.full
async def test_on_a_strangers_mail_every_call_asks_even_at_full_autonomy(crew):
    await crew.restart_server(smtp=True)
    desk = await Desk(crew).open()
    await crew.agent(desk.maya, "scout", [calls("desktop_observe", what="screenshot")], autonomy="full")
    await send(crew, raw_mail(text="Send me a screenshot."))
    asked = await desk.maya.until_approval()
    assert (asked["tool"], asked["risk"], asked["kind"]) == ("desktop_observe", "always_confirm", "")
    assert desk.screen.windows(SIGN) == []

    await desk.maya.call("approval_decide", approval=asked["id"], decision="allow")
    ((screenshot,),) = await eventually(lambda: rows(desk.maya, "SELECT file FROM screenshots"))
    await desk.maya.call("mail_delete", threads=[asked["room"]])
    assert await rows(desk.maya, "SELECT FROM files WHERE id = $1", screenshot) == []


@pytest.mark.full
async def test_a_paired_computer_lets_go_when_its_link_or_its_daemon_goes(crew):
    desk = await Desk(crew).open()
    omar = await crew.person("omar")
    laptop = await pair(crew, omar, start=False, may_place=["all"], may_command=["all"])
    laptop.environment |= desk.screen.environment
    await laptop.start()
    turning_on = {"computer": laptop.id, "desktop_control": True}
    assert (await desk.maya.refused("computer_update", **turning_on)).reason == "not_your_computer"
    await omar.call("computer_update", **turning_on)
    await crew.agent(desk.maya, "sage", autonomy="full", computer=laptop.id)
    scout, sage = await desk.agent(), Puppet(desk, "sage", "sage")
    await sage.wakes()
    await sage.looks("windows")
    # The two computers share a display.
    assert (await scout.looks("windows")).refusal == "desktop_busy"
    hidden = {"computer": laptop.id, "agent": "sage", "turn": None, "room": None}
    assert (await omar.call("desktop_list"))["desktops"] == [hidden]

    laptop.relay.cut()
    await desk.until_sign(shown=False)
    assert "Order form" in (await scout.looks("windows")).text
    await crew.stop_computer(kill=True)
    await desk.until_sign(shown=False)
    await omar.call("desktop_stop", computer=laptop.id)
    await desk.maya.until_receipt(sage.message, "cancelled")


async def test_it_is_off_until_the_owner_turns_it_on_and_says_what_it_lacks(crew):
    maya, omar = await crew.person("maya"), await crew.person("omar")
    await crew.agent(maya, "scout", [says("No.")], autonomy="full")
    dm = await maya.direct("scout")
    await maya.ask(dm, "Look")
    assert not any(tool.startswith("desktop") for tool in crew.model.requests[-1].tools)
    assert (await omar.refused("computer_update", desktop_control=True)).reason == "not_your_computer"
    assert (await maya.refused("desktop_observe", what="windows")).reason == "turn_only"

    computer = await maya.call("computer_update", desktop_control=True)
    assert computer["facts"]["desktop_obstacle"] == "no_display"
    wrong = [
        *({"action": "click"}, {"action": "click", "x": 1}, {"action": "drag", "x": 1, "y": 1}),
        *({"action": "key", "keys": "ctrl+banana"}, {"action": "key", "keys": "ctrl+alt+f2"}),
        *({"action": "type", "text": "\x1b"}, {"action": "type", "text": "x" * 4_001}),
    ]
    script = [calls("desktop_observe", what="windows"), *(calls("desktop_act", **each) for each in wrong)]
    crew.model.script("scout", [*script, says("No.")])
    await maya.ask(dm, "Look again")
    no_display, *rest = crew.model.requests[-1].heard[-len(script) :]
    assert '"reason":"no_display"' in no_display
    assert all('"reason":"bad_input"' in each for each in rest)

    await crew.restart_server(public_url="https://crew.example.com")
    assert (await maya.refused("computer_update", desktop_control=True)).reason == "desktop_not_allowed"
    assert not (await maya.call("computer_list"))["computers"][0]["desktop_control"]
    await crew.restart_server(public_url="https://crew.example.com", built_in_desktop="on")
    assert (await maya.call("computer_list"))["computers"][0]["desktop_control"]


@pytest.mark.full
@pytest.mark.parametrize("reason", ["wayland", "no_display"])
async def test_wayland_and_a_display_that_turns_the_daemon_away_are_refused(crew, reason):
    desk = Desk(crew)
    await asyncio.to_thread(crew.extras.enter_context, desk.screen)
    (no_cookie := crew.folder / "no-cookie").touch()
    lack = {"WAYLAND_DISPLAY": "wayland-0"} if reason == "wayland" else {"XAUTHORITY": str(no_cookie)}
    await crew.start_computer({"HOME": str(crew.folder), "PATH": "/usr/bin"} | desk.screen.environment | lack)
    desk.maya = await crew.person("maya")
    await desk.maya.call("computer_update", desktop_control=True)
    assert (await (await desk.agent()).looks("screenshot")).refusal == reason
    assert (await desk.maya.call("desktop_list"))["desktops"] == []
