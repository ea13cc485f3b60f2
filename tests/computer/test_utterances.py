"""A model that makes several tool calls at once has seen none of their results, in any engine."""

import asyncio
import json
from contextlib import suppress

import pytest

from crewroom.attention import reports
from crewroom.server import callers
from tests.support.crew import eventually
from tests.support.marks import full
from tests.support.model_server import calls, says
from tests.support.vendor_engines import CODE_MODE_MODEL, MODELS, vendor_environment

TOO_SOON = "Read that result, then decide again"


class Talk:
    """Maya's DM with @scout, who must ask before anything that is not safe."""

    async def open(self, crew, engine, model):
        self.crew, self.model = crew, model
        self.maya = await crew.person("maya")
        if engine == "managed":
            await crew.agent(self.maya, "scout", autonomy="manual")
        else:
            await crew.start_computer(vendor_environment(crew.folder / "user", crew.model.url))
            await self.maya.call(
                "agent_create", handle="scout", engine=engine, model=model, autonomy="manual"
            )
        self.dm = await self.maya.direct("scout")
        return self

    def posts(self, text):
        return calls("chat_post", room=self.dm, text=text)

    def reads(self):
        return calls("chat_read", room=self.dm)

    def in_order(self, reply):
        """Codex starts each call as it arrives, and those that arrive in one instant race for its lock."""

        async def until_begun(count):
            async def begun():
                [receipt] = await self.maya.receipts(self.asked)
                steps = (await self.maya.call("turn_get", turn=receipt["turn"]))["steps"]
                return sum(step["kind"] == "tool" for step in steps) >= count

            await eventually(begun)

        return reply.paced_by(until_begun)

    def overtaken_by(self, text, reply):
        async def think(_):
            await self.maya.post(self.dm, text)
            return reply

        return think

    async def turn(self, *script):
        """Return the model's requests during it."""
        before = len(self.crew.model.requests)
        self.crew.model.script(self.model, [*script, says("[pass]")])
        self.asked = await self.maya.post(self.dm, "Carry on.")
        [receipt] = await self.maya.until_ended(self.asked)
        assert receipt["state"] != "failed", receipt
        self.steps = (await self.maya.call("turn_get", turn=receipt["turn"]))["steps"]
        return self.crew.model.requests[before:]

    async def said(self):
        return [text for author, text in await self.maya.lines(self.dm) if author == "scout"]


@pytest.mark.parametrize(
    ("engine", "model"),
    [
        ("managed", "scout"),
        ("claude", MODELS["claude"]),
        ("codex", CODE_MODE_MODEL),
        full("codex", MODELS["codex"]),
    ],
)
async def test_nothing_follows_a_hold_or_a_read_through_the_gate(crew, engine, model):
    talk = await Talk().open(crew, engine, model)

    await talk.turn(talk.in_order(talk.posts("One") + talk.posts("Two") + talk.reads()))
    assert await talk.said() == ["One", "Two"]

    # In one instant: whichever runs first is held, and the other must not follow it.
    stale = talk.posts("Ready") + talk.posts("Deploying")
    requests = await talk.turn(talk.overtaken_by("Do not deploy", stale), talk.posts("Stopped"))
    assert await talk.said() == ["One", "Two", "Stopped"]
    assert "Do not deploy" in requests[1].last and TOO_SOON in requests[1].text
    refused = [step for step in talk.steps if TOO_SOON in step["output"]]
    assert [(step["tool"], step["status"]) for step in refused] == [("chat_post", "error")]

    await crew.restart_computer()
    last = (await talk.maya.read(talk.dm))[-1]["id"]
    stale = talk.reads() + talk.posts("Still waiting") + calls("chat_edit", message=last, text="Waiting")
    requests = await talk.turn(
        talk.overtaken_by("Go ahead now", talk.in_order(stale)),
        calls("chat_edit", message=last, text="Going"),
    )
    assert await talk.said() == ["One", "Two", "Going"]
    assert [step["tool"] for step in talk.steps if TOO_SOON in step["output"]] == ["chat_post", "chat_edit"]
    assert requests[1].text.count(TOO_SOON) > requests[0].text.count(TOO_SOON)


async def test_claudes_subagent_is_held_to_it_even_with_the_owners_hooks_off(crew):
    talk = await Talk().open(crew, "claude", MODELS["claude"])
    (crew.folder / "user" / ".claude" / "settings.json").write_text(json.dumps({"disableAllHooks": True}))
    await talk.turn(
        calls("Agent", description="Report", prompt="Tell Maya.", subagent_type="general-purpose"),
        talk.overtaken_by("Do not deploy", talk.reads() + talk.posts("Deploying")),
        talk.posts("Stopped"),
        says("Told her."),
    )
    assert await talk.said() == ["Stopped"]


async def test_a_codex_script_cannot_call_a_verb(crew):
    talk = await Talk().open(crew, "codex", CODE_MODE_MODEL)
    requests = await talk.turn(calls("exec", input="text(ALL_TOOLS.map(tool => tool.name).join())"))
    assert "exec_command" in requests[1].last and "chat_post" not in requests[1].last


@pytest.mark.parametrize("filler", ["word " * 380, "汉字" * 320], ids=["english", "chinese"])
@pytest.mark.parametrize(("engine", "model"), MODELS.items())
@pytest.mark.full
async def test_all_of_a_long_hold_reaches_the_model(crew, engine, model, filler):
    talk = await Talk().open(crew, engine, model)
    marks = [f"mark{number}x" for number in range(12)]

    async def overtaken(_):
        for mark in marks:
            await talk.maya.post(talk.dm, f"{mark} {filler}")
        return talk.posts("Stale.")

    _, after_the_hold = await talk.turn(overtaken)

    assert [mark for mark in marks if mark not in after_the_hold.last] == []


@pytest.mark.full
@pytest.mark.parametrize("engine", ["claude", "codex"])
@pytest.mark.parametrize("at_once", [False, True])
async def test_no_post_overtakes_the_news_that_a_hold_in_another_room_was_lost(
    crew, monkeypatch, engine, at_once
):
    talk, answers = await Talk().open(crew, engine, MODELS[engine]), []
    await talk.maya.call("agent_update", agent="scout", autonomy="auto")
    bolt = await crew.external(talk.maya, "bolt")
    plaza = await talk.maya.room("plaza", "scout", "bolt")
    await bolt.post(plaza, "It moved to Monday.")
    call_verb, apply, posted_again = callers.call_verb, reports.apply, asyncio.Event()

    async def losing_the_first_hold(visit, verb, *rest):
        answer = await call_verb(visit, verb, *rest)
        if visit.caller.turn and verb.name == "chat_post":
            answers.append(answer.status)
            if len(answers) == 1:
                raise ConnectionError
            posted_again.set()
        return answer

    async def over_a_slow_link(change, report):
        if getattr(report.progress, "unheard", False):
            with suppress(TimeoutError):
                async with asyncio.timeout(3):
                    await posted_again.wait()
        await apply(change, report)

    monkeypatch.setattr(callers, "call_verb", losing_the_first_hold)
    monkeypatch.setattr(reports, "apply", over_a_slow_link)
    post = calls("chat_post", room=plaza, text="Friday.")
    await talk.turn(*([talk.in_order(post + post)] if at_once else [post, post]))
    assert set(answers) == {409} and ("scout", "Friday.") not in await talk.maya.lines(plaza)


@pytest.mark.parametrize("engine", ["claude", full("codex")])
async def test_an_answer_after_a_hold_that_was_lost_on_the_way_is_held_again(crew, monkeypatch, engine):
    talk, lost, call_verb = await Talk().open(crew, engine, MODELS[engine]), [], callers.call_verb
    bolt = await crew.external(talk.maya, "bolt")
    talk.dm = await talk.maya.room("plaza", "scout", "bolt")

    async def losing_the_hold(visit, verb, *rest):
        answer = await call_verb(visit, verb, *rest)
        if visit.caller.turn and verb.name == "chat_post":
            lost.append(answer.status)
            raise ConnectionError
        return answer

    async def overtaken(_):
        await bolt.read(talk.dm)
        await bolt.post(talk.dm, "It moved to Monday.")
        return talk.posts("Friday.")

    monkeypatch.setattr(callers, "call_verb", losing_the_hold)
    crew.model.script(talk.model, [overtaken, says("Friday."), says("Monday.")])
    await talk.maya.ask(talk.dm, "@scout when?")
    assert lost == [409] and await talk.said() == ["Monday."]
    assert ["It moved to Monday." in each.text for each in crew.model.requests] == [False, False, True]
