"""Agents use a real GTK program on a real X display."""

import asyncio
import json
import re
import sys
from pathlib import Path

import pytest
from PIL import ImageChops

from tests.support import desks
from tests.support.crew import eventually
from tests.support.desks import Desk, Puppet
from tests.support.marks import full
from tests.support.model_server import runs
from tests.support.vendor_engines import ACP_MODELS, MODELS, acp_environment, vendor_environment

# The field is handed the second line, and the rest is typed.
NOTES = "Ring twice, OK?\n请把包裹放在前台，周末不要送货。Привет é 🎁"


async def fills_in_the_form(desk, scout):
    windows = await scout.looks("windows")
    tree = await scout.looks("tree", ref=windows.ref('window "Order form"'))
    assert 'password text "Password" (editable, not read)' in tree.text
    typed = await scout.acts("type", ref=tree.ref('text "Name"'), text="Maya 李")
    assert 'Now: text "Name" = "Maya 李"' in typed.text
    await scout.acts("type", ref=tree.ref('text "Notes"'), text=NOTES)
    await scout.acts("toggle", ref=tree.ref('check box "Gift wrap"'))
    saved = await scout.acts("click", ref=tree.ref('push button "Save"'))
    assert desk.form.saved == {"name": "Maya 李", "notes": NOTES, "gift": True, "size": None, "amount": 0}
    assert saved.picture.size == (1229, 768)
    assert "hunter2" not in saved.request.text and "●" not in saved.request.text
    return tree


def middle_of_the_pad(picture):
    red, green, _ = picture.split()
    left, top, right, bottom = (
        ImageChops.subtract(green, red).point(lambda lead: 255 * (lead > 230)).getbbox()
    )
    return {"x": (left + right) // 2, "y": (top + bottom) // 2}


async def test_an_agent_fills_in_and_saves_a_form_by_references(crew):
    desk = await Desk(crew).open()
    scout = await desk.agent()
    await fills_in_the_form(desk, scout)
    receipt = await scout.finishes()
    await desk.until_sign(shown=False)

    last = [
        step for step in (await desk.maya.call("turn_get", turn=receipt["turn"]))["steps"] if step["tool"]
    ][-1]
    picture = f"/api/v1/files/{last['output'].split()[1]}"
    assert (await crew.http.get(picture, headers=desk.maya.headers)).headers["content-type"] == "image/jpeg"
    for outsider in (await crew.person("omar"), await crew.external(desk.maya, "probe")):
        assert (await crew.http.get(picture, headers=outsider.headers)).status_code == 404


@pytest.mark.parametrize("engine", [full(each) for each in (*MODELS, *ACP_MODELS)])
async def test_a_vendors_engine_does_so_too_and_its_shell_has_no_display(crew, engine):
    environment = vendor_environment if engine in MODELS else acp_environment
    desk = await Desk(crew).open(environment(crew.folder / "user", crew.model.url))
    model = (MODELS | ACP_MODELS)[engine]
    kind = {"engine": engine} if engine in MODELS else {"engine": "acp", "command": engine}
    await desk.maya.call("agent_create", handle="scout", model=model, autonomy="full", **kind)
    scout = Puppet(desk, "scout", model.removeprefix("scripted/"))
    await desk.maya.call("computer_update", desktop_control=False)
    assert not (await scout.wakes()).offers("desktop_act")
    await scout.finishes()

    await desk.maya.call("computer_update", desktop_control=True)
    await scout.wakes()
    await fills_in_the_form(desk, scout)
    scout.replies(runs("env"))
    variables = (await scout.shown()).text
    assert "PATH=" in variables
    assert not any(f"{name}={value}" in variables for name, value in desk.screen.environment.items())
    steps = (await desk.maya.call("turn_get", turn=(await scout.finishes())["turn"]))["steps"]
    acts = [step for step in steps if step["tool"] == "desktop_act"]
    assert len(acts) == 4
    assert all(re.search(r"^Screenshot file_\w+$", step["output"], re.MULTILINE) for step in acts), acts


@pytest.mark.full
async def test_a_qt_program_at_one_and_a_half_times_its_size_takes_a_long_chinese_text(crew):
    desk = await Desk(crew).open()
    program = Path(desks.__file__).with_name("qt_form.py")
    desk.screen.start(sys.executable, "-P", program, crew.folder, env={"QT_SCALE_FACTOR": "1.5"})
    window = await asyncio.to_thread(desk.screen.window, "Qt form")
    await eventually(lambda: desk.screen.xdotool("getactivewindow") == window)
    scout, name = await desk.agent(), "🎁" + "".join(map(chr, range(0x4E00, 0x5500)))
    tree = await scout.looks("tree")
    assert "hunter2" not in tree.text
    await scout.acts("type", ref=tree.ref('text "Name"'), text=name)
    await scout.acts("toggle", ref=tree.ref('check box "Gift wrap"'))
    await scout.acts("click", ref=tree.ref('push button "Save"'))
    assert json.loads((crew.folder / "saved.json").read_text()) == {"name": name, "gift": True}


@pytest.mark.full
async def test_every_action_lands_where_it_was_aimed_on_a_large_screen(crew):
    desk = await Desk(crew, size=(2560, 1440)).open()
    form, scout = desk.form, await desk.agent()
    whole = (await scout.looks("screenshot")).picture
    assert whole.size == (1365, 768)
    await scout.acts("right_click", **middle_of_the_pad(whole))
    tree = await scout.looks("tree")
    near = (await scout.looks("screenshot", ref=tree.ref('window "Order form"'))).picture
    assert (await scout.acts("double_click", **middle_of_the_pad(near))).picture.size == near.size
    await scout.acts("key", keys="escape")
    assert form.state["events"] == ["right", "left", "left", "double", "Escape"]

    name = tree.ref('text "Name"')
    await scout.acts("type", ref=name, text="May")
    desk.screen.xdotool("key", "Caps_Lock")
    await scout.acts("type", ref=name, text="a Li")
    assert form.state["name"] == "Maya Li"
    desk.screen.xdotool("key", "Caps_Lock")
    await scout.acts("key", keys="home shift+right delete")
    await scout.acts("type", text="K")
    assert form.state["name"] == "Kaya Li"
    # More characters than a keyboard has keys to spare.
    await scout.acts("type", text=(borrowed := NOTES.splitlines()[1]), replace=True)
    assert form.state["name"] == borrowed
    await scout.acts("type", ref=name, text="Omar", replace=True)

    await scout.acts("click", ref=tree.ref("combo box"))
    await scout.acts("click", ref=(await scout.looks("tree", find="large")).ref('menu item "Large"'))
    await scout.acts("drag", ref=tree.ref('slider "Amount"'), to_ref=tree.ref('push button "Save"'))
    assert "Item 20" not in tree.text
    await scout.acts("scroll", ref=tree.ref('push button "Item 1"'), down=50)
    assert (await scout.tries("click", ref=tree.ref('push button "Item 1"'))).refusal == "stale_reference"
    await scout.acts("click", ref=(await scout.looks("tree")).ref('push button "Item 20"'))
    state = form.state
    assert (state["name"], state["size"], state["events"][5:]) == ("Omar", "Large", ["Item 20"])
    assert state["amount"] > 60
