import asyncio
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from tests.support.model_server import ScriptedModel, says
from tests.support.up import Up, until


@pytest.mark.full
async def test_each_occurrence_runs_once_though_the_server_is_killed_in_a_run_and_across_one(tmp_path):
    async with ScriptedModel() as model:
        model.script("m", [says("Cut off.").pausing_until(asyncio.Event()), says("First."), says("Second.")])
        await asyncio.to_thread(_two_kills, tmp_path, model)


def _two_kills(folder, model):
    with Up(folder) as up:
        call = partial(up.start().call, up.token())
        call("provider_create", name="p", api="openai-chat", base_url=f"{model.url}/v1")
        call("agent_create", handle="scout", engine="managed", model="p/m")
        first = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=10)
        second = first + timedelta(minutes=1)
        event = call(
            "calendar_create",
            title="Standup",
            start=f"{first + timedelta(hours=8):%Y-%m-%dT%H:%M:%S}",
            timezone="Asia/Shanghai",
            rrule="FREQ=MINUTELY;COUNT=2",
            attendees=["scout"],
            instruction="Summarise the board.",
        )

        def runs():
            return call("calendar_runs", event=event["id"])["runs"][::-1]

        def answered(count):
            return [receipt["state"] for run in runs() for receipt in run["receipts"]] == ["answered"] * count

        until(lambda: model.requests, "the first run")
        up.kill_everything()
        up.start()
        until(lambda: answered(1), "the first answer")
        up.kill_everything()
        until(lambda: datetime.now(UTC) > second, "the second occurrence")
        up.start()
        until(lambda: answered(2), "the second answer")

        assert [datetime.fromisoformat(run["due_at"]) for run in runs()] == [first, second]
        said = call("chat_read", room=event["room"])["messages"]
        assert [each["notice"]["code"] if each["notice"] else each["text"] for each in said] == [
            *("event_run", "First."),
            *("event_run", "Second."),
        ]
        assert call("calendar_get", event=event["id"])["next_run"] is None
