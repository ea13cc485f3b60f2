import json

import jsonschema

from tests.support.assistants import Assistant, connect, sdk_session


def connected(crew, member):
    return sdk_session(f"{crew.url}/mcp?tools=all", member.headers)


async def test_an_owners_tools_are_the_verbs_that_openapi_describes(crew):
    maya = await crew.person("maya")
    paths = (await crew.http.get("/api/v1/openapi.json")).json()["paths"]
    operations = [path["post"] for path in paths.values() if "x-risk" in path.get("post", {})]

    async with connected(crew, maya) as session:
        tools = (await session.list_tools()).tools

    verbs = {
        each["operationId"]: each["description"] for each in operations if each["x-audience"] != "guests"
    }
    only_in_a_turn = {"desktop_observe", "desktop_act"}
    assert {tool.name for tool in tools} == verbs.keys() - only_in_a_turn
    assert all(tool.description.startswith(verbs[tool.name]) for tool in tools)


async def test_an_agent_meets_the_gate_and_its_limits_over_mcp_too(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    room = await maya.room("dev", bot)
    await maya.post(room, "hello")

    async with connected(crew, bot) as session:
        assert "agent_create" not in [tool.name for tool in (await session.list_tools()).tools]
        results = [
            await session.call_tool(name, arguments)
            for name, arguments in [
                ("chat_post", {"room": room, "text": "hi"}),
                ("chat_post", {"room": room, "text": "hi"}),
                ("chat_post", {"room": room}),
                ("agent_create", {"handle": "twin", "engine": "claude"}),
                ("operator_token", {"workspace": "acme", "member": "maya"}),
            ]
        ]

    reasons = [result.is_error and result.structured_content["reason"] for result in results]
    assert reasons == ["held", False, "bad_input", "people_only", "no_such_verb"]
    assert await maya.lines(room) == [("maya", "hello"), ("bot", "hi")]


async def test_mcp_needs_a_token(crew):
    response = await crew.http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
    assert (response.status_code, response.headers["www-authenticate"].split()[0]) == (401, "Bearer")


async def test_each_caller_gets_a_short_list_that_says_truly_what_only_reads(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    own = await (await connect(maya)).tools()
    persons, agents = [await Assistant(crew, member.token).tools() for member in (maya, bot)]
    everything = await Assistant(crew, maya.token).tools("/mcp?tools=all")

    assert len(own) <= 22 and len(json.dumps(own)) < 24_000
    assert own.keys() < persons.keys() and own.keys() < agents.keys() and len(persons) <= 40 >= len(agents)
    assert {"agent_create", "dispatch_accept"} <= persons.keys() and "approval_decide" not in persons
    assert {"dispatch_claim", "dispatch_progress", "dispatch_deliver", "note_write"} <= agents.keys()
    await Assistant(crew, maya.token).call("approval_list")
    for tool in everything.values():
        jsonschema.Draft202012Validator.check_schema(tool["inputSchema"])
        assert tool["title"] and "$ref" not in json.dumps(tool), tool["name"]
    writing = {name for name, tool in own.items() if not tool["annotations"]["readOnlyHint"]}
    assert writing == {"crew_ask", "crew_respond", "chat_post", "document_write", "worklist_create"} | {
        f"memory_{verb}" for verb in ("create", "update", "retire")
    }
    assert everything["token_revoke"]["annotations"]["destructiveHint"]


async def test_clients_of_every_protocol_version_are_told_to_start_with_the_briefing(crew):
    helper = await connect(await crew.person("maya"))
    for version in ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"):
        client = {"name": "test", "version": "1"}
        hello = await helper.rpc("initialize", protocolVersion=version, capabilities={}, clientInfo=client)
        agreed = hello.json()["result"]
        assert agreed["protocolVersion"] == version and "memory_briefing" in agreed["instructions"]
        helper.headers["mcp-protocol-version"] = version
        assert "text" in await helper.call("memory_briefing")

    del helper.headers["mcp-protocol-version"]
    async with sdk_session(f"{crew.url}/mcp", helper.headers, modern=True) as session:
        assert session.protocol_version == "2026-07-28" and "memory_briefing" in session.instructions
        assert not (await session.call_tool("memory_briefing", {})).is_error
