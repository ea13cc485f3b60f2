import asyncio
import json
from datetime import timedelta

from crewroom import __version__
from crewroom.admin import installation
from crewroom.cli.overview import print_overview
from crewroom.kernel.calls import Guest
from crewroom.server.registry import VERBS
from tests.support.crew import SECRET_KEY, Client, eventually

OFFICE, OUTSIDE = "192.0.2.7", "198.51.100.1"


async def test_the_operator_sees_every_workspace_in_numbers_and_none_of_its_content(
    crew, monkeypatch, capsys
):
    maya, _ = await crew.person("zanzibar"), await crew.person("ben", "rival")
    await maya.call("workspace_update", name="zanzibar")
    await crew.external(maya, "zanzibar-bot")
    room = await maya.room("zanzibar", "zanzibar-bot")
    await maya.post(
        room, "@zanzibar-bot hi", attachments=[(await maya.upload("zanzibar.txt", b"12345"))["id"]]
    )

    async def with_a_node():
        return (view := await crew.operator.call("operator_overview"))["nodes"] and view

    view = await eventually(with_a_node)
    acme, rival = view["workspaces"]
    counted = {
        "slug": "acme",
        "people": 1,
        "people_this_week": 1,
        "agents": 1,
        "messages": 1,
        "file_bytes": 5,
    }
    assert counted.items() <= acme.items() and acme["waiting"]["requests"] == 1
    assert (rival["messages"], rival["people_this_week"]) == (0, 0)
    assert [node["version"] for node in view["nodes"]] == [__version__]
    assert "zanzibar" not in json.dumps(view)
    assert (await maya.refused("operator_overview")).reason == "operator_only"

    monkeypatch.setenv("CREWROOM_SECRET_KEY", SECRET_KEY)
    monkeypatch.setattr(installation, "WORKSPACES_AT_ONCE", 1)
    await asyncio.to_thread(print_overview, None, crew.url, link=False, json=False)
    assert [line.split()[:4] for line in capsys.readouterr().out.splitlines()[-2:]] == [
        ["acme", "1", "1", "1"],
        ["rival", "1", "0", "0"],
    ]

    code = (await crew.operator.call("operator_pass"))["url"].partition("#")[2]
    assert (await maya.call("operator_overview", code=code))["version"] == __version__
    assert (await Client(crew, None, code).refused("operator_link")).reason == "operator_only"
    monkeypatch.setattr(installation, "PASS_LIFE", timedelta(seconds=-5))
    expired = (await crew.operator.call("operator_pass"))["url"].partition("#")[2]
    for dead in (expired, f"9{code}"):
        assert (await maya.refused("operator_overview", code=dead)).reason == "dead_pass"


async def test_the_operators_doors_open_only_to_listed_networks_as_named_proxies_report_them(crew):
    """Every request is to the test's own server. The other addresses are only text in a header."""

    async def opens(**headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        answer = await crew.operator.send("operator_overview", headers=named)
        assert answer.status_code == 200 or answer.json()["reason"] == "operator_network"
        return answer.status_code == 200

    async def logged_as(forwarded):
        await maya.send("workspace_update", headers={"x-forwarded-for": forwarded}, name="Acme")
        return (await maya.call("audit_list", limit=1))["entries"][0]["address"]

    maya = await crew.person("maya")
    code = (await crew.operator.call("operator_pass"))["url"].partition("#")[2]
    await crew.restart_server(public_url="https://crew.example")
    assert await opens()
    for header in ("x_forwarded_for", "x_real_ip", "forwarded", "via"):
        assert not await opens(**{header: "127.0.0.1"})
    assert not await opens(host="crew.example")
    assert await logged_as(OFFICE) == "127.0.0.1"

    await crew.restart_server(
        trusted_proxies="127.0.0.1, 10.0.0.0/8", operator_networks="127.0.0.1,192.0.2.0/24"
    )
    for forwarded in (OFFICE, f"{OUTSIDE}, {OFFICE}, 10.1.1.1", f"{OFFICE}:4711", f"[::ffff:{OFFICE}]:1"):
        assert await opens(x_forwarded_for=forwarded), forwarded
    for forwarded in (
        OUTSIDE,
        f"{OFFICE}, {OUTSIDE}",
        "127.0.0.1",
        "127.0.0.1, 10.1.1.1",
        "",
        f"{OFFICE}, x",
    ):
        assert not await opens(x_forwarded_for=forwarded), forwarded
    assert await logged_as(f"{OFFICE}, {OUTSIDE}") == OUTSIDE
    assert await logged_as("=cmd") == "127.0.0.1"

    await crew.restart_server(operator_networks="192.0.2.0/24")
    for verb in VERBS.values():
        if verb.takes is Guest and verb.name.startswith("operator_"):
            needed = {name: "acme" for name, field in verb.input.model_fields.items() if field.is_required()}
            assert (await crew.operator.refused(verb.name, **needed)).reason == "operator_network"
    assert (await maya.refused("operator_overview", code=code)).reason == "operator_network"
