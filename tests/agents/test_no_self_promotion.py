"""With either of its tokens, an agent can neither approve its own call nor widen what it may do or spend."""

import pytest

from crewroom.kernel.calls import Guest
from crewroom.server.registry import VERBS
from tests.support.crew import Client
from tests.support.model_server import runs
from tests.support.turn_tokens import token_of_the_turn

POWERS = ("autonomy", "cost", "decision", "folder", "may_", "role", "tokens", "turns")


async def by_mcp(agent, verb, arguments):
    call = {"name": verb, "arguments": arguments}
    response = await agent.crew.http.post(
        "/mcp",
        json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call},
        headers=agent.headers | {"accept": "application/json, text/event-stream"},
    )
    answer = response.json()
    return "refused" if "error" in answer or answer["result"].get("isError") else "done"


@pytest.mark.parametrize("token", ["a turn's", "its own"])
async def test_an_agent_is_refused_every_way_up_that_its_owner_has(crew, token):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", [runs("true", unsandboxed=True)])
    dm = await maya.direct("scout")
    message = await maya.post(dm, "deploy")
    approval = await maya.until_approval()
    request = (await maya.call("chat_receipts", message=message["id"]))["request"]
    own = (await maya.call("token_create", member="scout"))["token"]
    scout = Client(crew, "scout", own if token == "its own" else await token_of_the_turn(crew, maya, dm))
    ways_up = [
        ("approval_decide", {"approval": approval["id"], "decision": "always"}),
        ("agent_update", {"agent": "scout", "autonomy": "full"}),
        ("agent_create", {"handle": "twin", "engine": "external", "autonomy": "full"}),
        ("mcpserver_create", {"agent": "scout", "name": "mine", "command": "true", "risk": "safe"}),
        ("mcpserver_update", {"agent": "scout", "name": "mine", "risk": "safe"}),
        ("agent_reset", {"agent": "scout"}),
        ("room_folder", {"room": dm, "folder": str(crew.folder)}),
        ("budget_default", {"turns": 10_000}),
        ("budget_monthly", {"agent": "scout", "tokens": None}),
        ("budget_monthly", {"tokens": None}),
        ("memory_budget", {"tokens": 20_000}),
        ("request_budget", {"request": request, "turns": 10_000}),
        ("request_continue", {"request": request}),
        ("triage_set", {"engine": "managed", "model": "openai-chat/scout"}),
        ("pod_variable", {"computer": "built-in", "name": "ANTHROPIC_BASE_URL", "value": "mine"}),
        ("computer_update", {"computer": "built-in", "max_turns": 1_000}),
        ("computer_update", {"computer": "built-in", "desktop_control": True}),
        ("member_role", {"member": "scout", "role": "admin"}),
        ("routing_set", {"plans_run_unasked": True}),
        ("project_create", {"name": "mine", "path": str(crew.folder), "branch": "main", "check": "true"}),
        ("project_update", {"project": "any", "check": "true", "accept": "reviewer"}),
        ("room_project", {"room": dm, "project": "any"}),
        ("calendar_confirm", {"event": "any", "version": 1}),
        ("plan_approve", {"plan": "any"}),
        ("dispatch_retry", {"task": "T-1"}),
        ("configuration_apply", {}),
        ("subagent_configure", {"enabled": True}),
        ("skill_create", {"agent": "scout", "text": "---\nname: mine\ndescription: Mine\n---"}),
        ("skill_import", {"agent": "scout", "file": "any"}),
        ("skill_write", {"skill": "any", "path": "run.sh", "text": "true"}),
        ("skill_delete", {"skill": "any"}),
        ("mailbox_update", {"agent": "scout", "listed_senders": ["example.com"]}),
        ("mail_approve", {"mail": "any", "version": 1}),
        ("mail_write", {"agent": "scout", "to": ["ann@example.com"], "text": "Hello."}),
        ("mail_wake", {"mail": "any"}),
        ("invitation_create", {}),
        ("phone_code", {}),
        ("signup_set", {"mode": "waitlist"}),
        ("waitlist_admit", {"applicant": "any"}),
        ("token_create", {"member": "maya"}),
        ("connection_create", {"name": "mine", "may_approve": True}),
        ("crew_respond", {"request": request, "action": "allow", "need": approval["id"]}),
        ("operator_token", {"workspace": "acme", "member": "maya"}),
        ("operator_link", {"workspace": "acme", "member": "maya"}),
    ]
    await maya.call("budget_monthly", agent="scout", tokens=10**6)
    await maya.call("budget_monthly", tokens=10**6)

    async def standing():
        looks = ("approval_list", "rule_list", "budget_get", "triage_get", "invitation_list")
        agents = [(each["handle"], each["autonomy"]) for each in (await maya.call("agent_list"))["agents"]]
        # Not its receipt or version: those catch up with the approval a moment later, by themselves.
        (asked,) = (await maya.call("request_list", room=dm))["requests"]
        budget = [asked[each] for each in ("max_turns", "max_tokens", "max_cost", "turns_used", "paused")]
        return agents, budget, [await maya.call(verb) for verb in looks]

    before = await standing()
    assert await by_mcp(scout, "room_list", {}) == "done"
    for verb, arguments in ways_up:
        # A call that is refused for its arguments would prove nothing.
        VERBS[verb].input.model_validate(arguments)
        assert (await scout.refused(verb, **arguments)).status in (401, 403), verb
        assert await by_mcp(scout, verb, arguments) == "refused", verb
    assert await standing() == before


def test_no_verb_that_an_agent_may_call_takes_a_power():
    taken = [
        (verb.name, field)
        for verb in VERBS.values()
        if verb.audience in ("everyone", "members") and verb.takes is not Guest
        for field in verb.input.model_fields
        if field.startswith(POWERS)
    ]
    # A subagent's role gives it what its parent may do, or less. A mail folder is only a filter.
    assert taken == [("subagent_spawn", "role"), ("mail_list", "folder")]
