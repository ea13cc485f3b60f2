"""Usage limits and changes of model, with the real Claude Code and Codex."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.computer.limits import plan_limit, subscribed
from tests.computer.vendor_office import Office
from tests.support.model_server import says
from tests.support.vendor_engines import CODE_MODE_MODEL, MODELS

OWN_MODELS = MODELS | {"codex": CODE_MODE_MODEL}
OTHER_MODELS = {"claude": "claude-haiku-4-5", "codex": "gpt-5.6-luna"}


@pytest.fixture(params=["claude", "codex"])
async def office(crew, request):
    office = Office(crew, request.param)
    office.environment = subscribed(office.environment)
    await office.open()
    return office


def in_three_hours():
    return datetime.now(UTC).replace(microsecond=0) + timedelta(hours=3)


async def notices(office, code):
    messages = await office.maya.read(office.room)
    return [each["notice"]["values"] for each in messages if (each["notice"] or {}).get("code") == code]


async def test_a_plans_limit_makes_requests_wait_for_its_reset(office):
    reset = in_three_hours()
    asked = [await office.post("plan the trip", plan_limit(office.engine, reset))]
    receipt = await office.maya.until_receipt(asked[0], "usage_limit")
    assert (receipt["state"], datetime.fromisoformat(receipt["until"])) == ("waiting", reset)

    asked.append(await office.post("by train", says("Here is the plan.")))
    await office.maya.until_receipt(asked[1], "usage_limit")
    assert len(office.requests) == 1
    await office.crew.turn_back_clock(office.maya, "agents", "limited_until", hours=3)
    for message in asked:
        await office.maya.until_receipt(message, "answered")
    assert "plan the trip" in office.requests[1].text
    assert await office.answers() == ["Here is the plan."]


@pytest.mark.full
async def test_a_stand_in_model_takes_the_next_turn_and_gives_way_to_the_engines_own_choice(office):
    own = office.model = OWN_MODELS[office.engine]
    other = OTHER_MODELS[office.engine]
    (office.home / ".claude/settings.json").write_text(json.dumps({"model": own}))
    config = office.home / ".codex/config.toml"
    config.write_text(f'model = "{own}"\n{config.read_text()}')
    await office.maya.call("agent_update", agent="scout", model=None, stand_in_model=other)
    office.crew.model.script(other, [says("Two.")])

    turns = [await office.ask("the code word is osprey", says("One."))]
    turns.append(await office.ask("two", plan_limit(office.engine, in_three_hours())))
    await office.crew.turn_back_clock(office.maya, "agents", "limited_until", hours=3)
    turns.append(await office.ask("three", says("Three.")))

    assert [request.model for request in office.requests] == [own, own, other, own]
    assert all("osprey" in request.text for request in office.requests)
    [computer] = (await office.maya.call("computer_list"))["computers"]
    [version] = [each["version"] for each in computer["facts"]["engines"] if each["name"] == office.engine]
    assert [(turn["model"], turn["engine_version"]) for turn in turns] == [
        (model, version) for model in (own, other, own)
    ]
    assert [change["after"] for change in await notices(office, "brain_changed")] == [
        f"{model} ({office.engine} {version})" for model in (other, own)
    ]
    assert await office.answers() == ["One.", "Two.", "Three."]


@pytest.mark.parametrize("office", ["codex"], indirect=True)
@pytest.mark.full
async def test_a_stand_in_model_answers_though_codex_wants_the_limited_one_to_hand_over(office):
    other = OTHER_MODELS["codex"]
    await office.maya.call("agent_update", agent="scout", stand_in_model=other)
    office.crew.model.script(other, [says("Osprey.")])
    await office.ask("the code word is osprey", says("Noted."))

    turn = await office.ask("what was it?", *[plan_limit("codex", in_three_hours())] * 5)
    [request] = office.crew.model.requests_to(other)
    assert "the code word is osprey" in request.last
    assert "Started a new conversation" in [step["title"] for step in turn["steps"]]
    assert await office.answers() == ["Noted.", "Osprey."]
