"""How soon a post reaches the last of 1,000 sockets, beside a bare broadcast, and the server's memory."""

import resource
import secrets
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import median

import psutil

from bench.attention import Model, until_answered
from bench.bare_broadcast import bare_broadcast
from bench.crowd import Crowd
from bench.floor import TEXT
from bench.plain_http import PlainHttp
from bench.stage import Stage, staged
from bench.table import Row
from crewroom.cli.scripted_model import serve_script

SOCKETS = 1_000
_SAMPLES = 20
_FLOOR_SAMPLES = 100
_REST_SECONDS = 0.02
# Longer than a node rests between two words on who is online.
_QUIET_SECONDS = 2


def measure(rounds: int) -> Iterator[Row]:
    with serve_script([], Model().answer) as model, staged(CREWROOM_RATE_LIMITS="off") as stage:
        # Only now, so that the server has had to raise its own.
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_240), most))
        call = stage.person.call
        call("provider_create", name="scripted", api="openai-chat", base_url=model.base_url)
        call("agent_create", handle="scout", engine="managed", model="scripted/scout")
        yield _memory(stage, "idle after the start", 150)
        direct = call("room_direct", member="scout")["id"]
        until_answered(stage, call("chat_post", room=direct, text=TEXT))
        yield _memory(stage, "idle after a managed turn", 150)

        stage.events.close()
        handles = [f"member{number}" for number in range(SOCKETS)]
        tokens = stage.tokens_of(handles)
        # Private, so that each socket's right to each post has to be checked.
        room = call("room_create", name="everyone", members=handles, private=True)["id"]
        with closing(Crowd(stage.up.port, tokens)) as crowd:
            yield _fan_out(stage, crowd, room, rounds)
            yield _memory(stage, f"with {SOCKETS:,} sockets", 300, crowd.until_quiet)
        yield _coming_back(stage, tokens, room)


def _memory(stage: Stage, when: str, target: int, rest: Callable[[float], None] = time.sleep) -> Row:
    rest(_QUIET_SECONDS)
    server = psutil.Process(stage.up.process.pid)
    (daemon,) = [child for child in server.children() if "crewroom.computer" in child.cmdline()]
    ours, its = (each.memory_info().rss / 1e6 for each in (server, daemon))
    return Row(
        f"Server memory, {when}", ours, "MB", "at most", target, f"the built-in daemon has {its:.0f} MB"
    )


def _fan_out(stage: Stage, crowd: Crowd, room: str, rounds: int) -> Row:
    def post(mark: str) -> None:
        stage.person.call("chat_post", room=room, text=f"{TEXT} {mark}")

    with (
        bare_broadcast() as port,
        closing(Crowd(port, ["none"] * SOCKETS)) as bare_crowd,
        closing(PlainHttp(port)) as bare,
    ):

        def broadcast(mark: str) -> None:
            frame = crowd.last_frame.decode()
            bare.post("/", {"frame": mark + frame[len(mark) :]})

        crowd.until_quiet(_QUIET_SECONDS)
        times = [
            (
                _time_to_the_last(crowd, post),
                _time_to_the_last(bare_crowd, broadcast),
                median(stage.floor() for _ in range(_FLOOR_SAMPLES)),
            )
            for _ in range(1 + rounds)
        ]
    # The first round warms all three up.
    beyond = median((ours - theirs) / floor for ours, theirs, floor in times[1:])
    ours, theirs, floor = (median(each) * 1_000 for each in zip(*times[1:], strict=True))
    detail = f"{ours:.1f} ms against {theirs:.1f} ms, with a floor of {floor:.2f} ms"
    name = f"A post to the last of {SOCKETS:,} sockets, beyond a bare broadcast"
    return Row(name, beyond, "floors", "at most", 25, detail)


def _time_to_the_last(crowd: Crowd, send: Callable[[str], None]) -> float:
    """The median of a round. Sending waits for its answer, so it has a thread, and reading starts at once."""
    times = []
    with ThreadPoolExecutor(1) as sender:
        for _ in range(_SAMPLES):
            crowd.until_quiet(_REST_SECONDS)
            mark, began = secrets.token_hex(8), time.perf_counter()
            sent = sender.submit(send, mark)
            times.append(crowd.until_all_have(mark.encode()) - began)
            sent.result()
    return median(times)


def _coming_back(stage: Stage, tokens: list[str], room: str) -> Row:
    """As after a network's hiccup: all at once, from one cursor, with a post to catch up on."""
    time.sleep(_QUIET_SECONDS)
    cursor = stage.person.call("session_get")["cursor"]
    stage.person.call("chat_post", room=room, text=TEXT)
    began = time.perf_counter()
    with closing(Crowd(stage.up.port, tokens, f"?after={cursor}")) as crowd:
        seconds = time.perf_counter() - began
        crowd.until_quiet(_QUIET_SECONDS)
    detail = f"all were open after {seconds:.1f} s"
    name = f"{SOCKETS:,} sockets that connect at once"
    return Row(name, crowd.frames / SOCKETS, "frames each", "at most", 0, detail)
