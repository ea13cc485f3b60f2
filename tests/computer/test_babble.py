"""Whatever bytes an engine prints, the turn ends, and so does the next one."""

import pytest

from crewroom.wire.link import AskSmallModel, EndTurn
from crewroom.wire.steps import Answered, Failed, Step
from tests.computer.processes import is_alive, peak_megabytes, running, until

both_engines = pytest.mark.parametrize("engine", ["claude", "codex"])

NOISE = r"""
emit(b'\xff\xfe\x00 not JSON\n\n[1, 2]\n"text"\nnull\n' + b'[' * 100_000 + b'\n' + b'9' * 10_000 + b'\n')
kinds = 'assistant user stream_event system control_request control_cancel_request command_lifecycle'
methods = 'turn/started item/started item/completed item/agentMessage/delta thread/tokenUsage/updated error'
methods += ' serverRequest/resolved item/commandExecution/requestApproval item/fileChange/requestApproval'
for junk in (None, 7, 'x', [], [None], {}, {'content': [7, {}], 'type': 'message_start', 'id': []}):
    fields = dict.fromkeys('message event request item turn delta itemId tokenUsage requestId'.split(), junk)
    for kind in kinds.split():
        say({'type': kind, 'request_id': 'r', **fields})
    for method in methods.split():
        say({'method': method, 'params': junk})
        say({'method': method, 'params': {'threadId': junk, **fields}})
answer('still \x00 here \ud800')
"""


@both_engines
async def test_noise_is_skipped_and_what_cannot_be_stored_is_replaced(far_end, engine):
    await far_end.start_daemon()
    assert await far_end.turn(engine, prompt=NOISE) == Answered(text="still \ufffd here \ufffd")


@both_engines
async def test_a_12_mb_line_is_shortened_and_a_far_longer_one_is_never_held(far_end, engine):
    await far_end.start_daemon()
    order = await far_end.start(engine, prompt="utter('x' * 12_000_000); answer('first')")
    assert await far_end.finish(order) == Answered(text="first")
    assert "shortened from 12,000,000 characters" in far_end.steps(order, "text")[0].output

    endless = r"[emit(b'x' * 1_000_000) for _ in range(400)]; emit(b'\n'); answer('second')"
    assert await far_end.turn(engine, prompt=endless) == Answered(text="second")
    assert peak_megabytes(far_end.process.pid) < 200


@both_engines
async def test_each_way_of_breaking_down_ends_in_a_sentence(far_end, engine):
    await far_end.start_daemon(engines__json_lines__AFTER_A_LONG_LINE_SECONDS=0.2)
    breakdowns = {
        "sys.exit('Out of memory')": "exited with code 1 before it answered. It said: “Out of memory”",
        "emit(b'{\"half'); os.kill(os.getpid(), 9)": "exited with code 137",
        "say({'type': 'result', 'result': [], 'method': 'turn/completed', 'params': {'threadId': 't'}})": (
            "unreadable answer"
        ),
        "emit(b'{\"result\": \"' + b'x' * 20_000_000 + b'\"}\\n')": "a line too long",
    }
    for prompt, cause in breakdowns.items():
        ending = await far_end.turn(engine, prompt=prompt)
        assert (ending.reason, cause in ending.message) == ("crashed", True), ending
    assert await far_end.turn(engine, prompt="answer('well again')") == Answered(text="well again")


async def test_silence_ends_a_turn_unless_a_tool_is_running(far_end):
    await far_end.start_daemon(turn__SILENCE_SECONDS=1.5, turn__GRACE_SECONDS=0.1)
    tool = "{'type': 'tool_use', 'id': 'a', 'name': 'Bash', 'input': {'command': 'make'}}"
    busy = await far_end.start(
        "claude",
        conversation="busy",
        prompt=f"say({{'type': 'assistant', 'message': {{'content': [{tool}]}}}})",
    )
    await far_end.next(busy, Step)

    silent = await far_end.turn("claude", session=None, prompt="emit(b'chatter, but no progress\\n')")
    assert "went silent" in silent.message
    assert far_end.progress(busy, Failed) == []


@pytest.mark.full
async def test_an_engine_that_freezes_during_a_tool_is_stopped_in_the_end(far_end):
    await far_end.start_daemon(
        turn__SILENCE_SECONDS=1.5, turn__TOOL_SILENCE_SECONDS=2, turn__GRACE_SECONDS=0.1
    )
    tool = "{'type': 'tool_use', 'id': 'a', 'name': 'Bash', 'input': {'command': 'make'}}"

    frozen = await far_end.turn(
        "claude", prompt=f"say({{'type': 'assistant', 'message': {{'content': [{tool}]}}}})"
    )

    assert "went silent" in frozen.message


@pytest.mark.parametrize("flood", ["while True: utter('again')", "while True: stream('x' * 1000)"])
async def test_endless_output_ends_a_turn(far_end, flood):
    waits = {"turn__GRACE_SECONDS": 0.1, "engines__json_lines__EXIT_SECONDS": 0.1}
    await far_end.start_daemon(turn__OUTPUT_LIMIT=100_000, **waits)
    assert "had no end" in (await far_end.turn("claude", prompt=flood)).message


async def test_an_engine_that_ignores_a_stop_is_gone_before_the_next_turn(far_end):
    await far_end.start_daemon(turn__GRACE_SECONDS=0.1, engines__json_lines__EXIT_SECONDS=0.1)
    order = await far_end.start("claude", prompt="import time; utter(str(os.getpid())); time.sleep(600)")
    pid = int((await far_end.next(order, Step)).progress.output)
    await far_end.send(EndTurn(turn=order.turn))

    assert await far_end.turn("claude", prompt="answer('next')") == Answered(text="next")
    assert not is_alive(pid)
    assert far_end.progress(order, Answered | Failed) == []


async def test_a_small_call_that_hangs_ends_with_a_reason_and_its_process_is_gone(far_end, tmp_path):
    await far_end.start_daemon(small_calls__SECONDS=1, engines__json_lines__EXIT_SECONDS=0.1)
    hang = "import time; time.sleep(600)"
    reply = await far_end.ask(AskSmallModel, engine="claude", model=str(tmp_path), system="", prompt=hang)
    assert "did not answer in time" in reply.answer.failed.message
    await until(lambda: not running(f"--model={tmp_path}"))
