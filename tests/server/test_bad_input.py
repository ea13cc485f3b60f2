import asyncio
import json

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from websockets import InvalidStatus
from websockets.asyncio.client import connect

from crewroom.server.registry import VERBS
from tests.support.crew import PATIENCE

# These are refused before any field is looked at, by code that all verbs share.
UNREADABLE = [
    b"[]",
    b"null",
    b"{",
    b"\xff\xfe{\x00}\x00",
    b'{"\\u0000": 1, "\\ud800": 2}',
    b'{"room": "dev", "after": ' + b"9" * 5_000 + b"}",
    b'{"room": ' + b"[" * 100_000 + b"]" * 100_000 + b"}",
]
# Each goes into every field of every verb.
MISFITS = ["\0", [{"a": None}], float("nan")]


@pytest.mark.full
@pytest.mark.parametrize(
    ("examples", "modes"),
    [
        # Only input that fits the schema reaches a verb's own code, and the other kind is slow to make.
        (4, [GenerationMode.POSITIVE]),
        pytest.param(150, list(GenerationMode), marks=pytest.mark.timeout(3_000)),
    ],
    ids=["brief", "long"],
)
async def test_schemathesis_finds_no_5xx(crew, examples, modes):
    await crew.restart_server(rate_limits="off")
    maya = await crew.person("maya")
    await crew.external(maya, "bot")
    await crew.person("ben")
    room = await maya.room("dev", "bot", "ben")
    message = await maya.post(room, "@bot hello")
    task = await maya.call("worklist_create", title="A task")
    parts = [{"key": key, "title": key} for key in "ab"]
    plan = await maya.call("plan_propose", title="A plan", tasks=parts, room=room)
    document = await maya.call("document_write", name="Spec", text="One", base_version=0)
    stale = await maya.refused("document_write", name="Spec", text="Two", base_version=0)
    # Real ids take the generated values past the access checks.
    real = {
        "room": room,
        "message": message["id"],
        "member": "ben",
        "agent": "bot",
        "assignee": "bot",
        "task": task["id"],
        "plan": plan["plan"]["id"],
        "conflict": stale.data["conflict"],
        "file": (await maya.upload("a.txt", b"a"))["id"],
        "request": (await maya.call("chat_receipts", message=message["id"]))["request"],
    }
    schema = schemathesis.openapi.from_dict((await crew.http.get("/api/v1/openapi.json")).json())
    # What destroys goes last, so that the rest has something to work on.
    operations = sorted(
        (each.ok() for each in schema.get_all_operations()),
        key=lambda operation: operation.path.endswith(("delete", "remove", "leave", "room/update")),
    )
    statuses = []

    def fuzz(operation):
        @settings(max_examples=examples, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in modes]))
        def attempt(case):
            if isinstance(case.body, dict):
                # A provider's address is really called, so it must be one of ours.
                pinned = {"base_url": crew.model.url} | (real if len(statuses) % 4 else {})
                # So is a mailbox's host. This one is refused before any look-up or connection.
                pinned |= dict.fromkeys(["host", "smtp_host"], "127.0.0.1")
                if "/document/" in case.path and len(statuses) % 4:
                    pinned["name"] = document["id"]
                case.body = {name: pinned.get(name, value) for name, value in case.body.items()}
            response = case.call(base_url=crew.url, headers=maya.headers, timeout=PATIENCE)
            assert response.status_code < 500, (case.path, case.body)
            statuses.append(response.status_code)

        attempt()

    for operation in operations:
        await asyncio.to_thread(fuzz, operation)

    assert len(operations) > len(VERBS) and statuses.count(200) > len(VERBS)


async def test_no_body_gives_a_5xx(crew):
    await crew.restart_server(rate_limits="off")
    maya = await crew.person("maya")
    await maya.room("dev")
    one_of_each_door = {verb.takes: verb.name for verb in VERBS.values()}.values()
    for verb in VERBS.values():
        # The unknown field makes sure that even a verb with no fields refuses.
        fields = [*verb.input.model_fields, "unknown"]
        bodies = [json.dumps(dict.fromkeys(fields, misfit)) for misfit in MISFITS]
        for body in bodies + (UNREADABLE if verb.name in one_of_each_door else []):
            response = await crew.http.post(verb.path, content=body, headers=maya.headers)
            assert (response.status_code, set(response.json())) == (422, {"reason", "message", "data"}), (
                verb.name
            )


async def test_a_body_past_the_limit_is_refused_whether_or_not_it_says_so(crew):
    maya = await crew.person("maya")
    body = json.dumps({"room": "x", "text": "x" * 2**21}).encode()

    async def undeclared():
        yield body

    for path in ("/api/v1/chat/post", "/mcp"):
        for content in (body, undeclared()):
            assert (await crew.http.post(path, content=content, headers=maya.headers)).status_code == 413


async def test_no_header_or_path_gives_a_5xx(crew):
    maya = await crew.person("maya")
    odd = [
        b"\xff\xfe",
        b"Bearer \xe9",
        b"Bearer turn.\xe9.\xe9.\xe9",
        b"Bearer turn.",
        b"[",
        b"=;=",
        b"x" * 30_000,
    ]
    names = [
        "authorization",
        "cookie",
        "host",
        "origin",
        "idempotency-key",
        "content-type",
        "range",
        "accept",
    ]
    paths = [
        "/api/v1/files/%00",
        "/api/v1/files/%ff",
        "/assets/%00",
        "/%2e%2e/app.py",
        "/assets/../../app.py",
    ]

    for name in names:
        for value in odd:
            for method, path in [("POST", "/api/v1/room/list"), ("POST", "/mcp"), ("GET", "/")]:
                response = await crew.http.request(method, path, headers=maya.headers | {name: value})
                assert response.status_code < 500, (name, value, path)
    for path in [*paths, "/api/v1/chat/post", "/api/v1/no/such", "/api/v1/files?name=%00", "/" + "x" * 9_000]:
        for method in ("GET", "POST", "DELETE"):
            response = await crew.http.request(method, path, headers=maya.headers)
            assert response.status_code < 500 and "import " not in response.text, (method, path)


async def test_no_cursor_or_frame_breaks_the_socket(crew):
    maya = await crew.person("maya")
    for cursor in ("-1", "x", "9" * 30, "%C2%B2", ""):
        with pytest.raises(InvalidStatus, match="422"):
            async with maya.socket(after=cursor):
                pass
    for path in ("/api/v1/link", "/api/v1/nothing"):
        with pytest.raises(InvalidStatus, match=r"40[13]"):
            await connect(f"ws{crew.url[4:]}{path}", additional_headers=maya.headers, proxy=None)

    async with maya.socket() as socket:
        for frame in ("{", b"\x00\xff", "x" * 100_000):
            await socket.connection.send(frame)
        await maya.room("dev")
        await socket.next("room.updated", name="dev")
