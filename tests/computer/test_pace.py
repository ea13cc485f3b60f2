"""Engines start one at a time, and what is said meanwhile joins their prompts."""

import pytest

from crewroom.wire.link import EndTurn, Inspect, Revise, Steer
from crewroom.wire.steps import Answered, Failed, SessionKnown, Steered

HOUR_MS = 3_600_000


@pytest.mark.full
async def test_only_a_cold_start_waits_and_the_wait_is_not_silence(far_end):
    await far_end.start_daemon(turn__SILENCE_SECONDS=2)
    assert (await far_end.turn("claude", prompt="answer('first')", start_gap_ms=HOUR_MS)).text == "first"
    warm = far_end.session
    stopped = await far_end.start("claude", conversation="b", session=None, start_gap_ms=HOUR_MS)
    behind = await far_end.start("claude", conversation="c", session=None, prompt="said = []", start_gap_ms=1)
    assert (await far_end.turn("claude", prompt="answer('warm')", start_gap_ms=HOUR_MS)).text == "warm"
    assert "went silent" in (await far_end.turn("claude", session=warm, prompt="pass")).message
    assert far_end.reports(stopped) == far_end.reports(behind) == []

    first = Steer(turn=behind.turn, number=1, text="said += ['one']")
    await far_end.send(first, first, Steer(turn=behind.turn, number=2, text="answer(str([*said, 'two']))"))
    await far_end.send(EndTurn(turn=stopped.turn))
    assert (await far_end.finish(behind)).text == "['one', 'two']"
    assert [each.number for each in far_end.progress(behind, Steered)] == [1, 2]
    assert far_end.progress(stopped, SessionKnown | Failed) == []


async def test_a_steer_that_crosses_the_answer_is_left_to_the_revision(far_end):
    await far_end.start_daemon()
    order = await far_end.start("claude", prompt="answer('first')")
    first = await far_end.next(order, Answered)
    await far_end.send(Steer(turn=order.turn, number=1, text="sys.exit()"))
    await far_end.ask(Inspect)
    await far_end.send(Revise(turn=order.turn, round=1, prompt="answer('second')"))
    assert (await far_end.next(order, Answered | Failed, first.number)).progress == Answered(text="second")
    assert far_end.progress(order, Steered) == []


async def test_the_gap_holds_between_engines_of_different_kinds(far_end):
    await far_end.start_daemon()
    await far_end.turn("claude", prompt="answer('first')")
    fresh = {"session": None, "prompt": "answer('started')"}
    waiting = await far_end.start("codex", conversation="b", start_gap_ms=HOUR_MS, **fresh)
    await far_end.ask(Inspect)
    assert (await far_end.turn("claude", prompt="answer('warm')")).text == "warm"
    assert far_end.reports(waiting) == []

    await far_end.send(EndTurn(turn=waiting.turn))
    assert (await far_end.turn("codex", conversation="c", start_gap_ms=1, **fresh)).text == "started"
