"""ACP agents that we do not know, or cannot run, played by a stand-in."""

import json

import pytest

from crewroom.wire.link import EndTurn, Tool
from crewroom.wire.steps import ApprovalAsked, SessionKnown, Step, Usage
from tests.computer.acp_desk import install
from tests.computer.processes import is_alive
from tests.support.vendor_engines import vendor_environment

VERBS = [Tool(name=name, description="", parameters={}, path="") for name in ("chat_read", "chat_post")]


@pytest.fixture
async def turn(far_end, tmp_path):
    install(tmp_path / "home", "heron")
    far_end.environment |= {"HERON_KEY": "k", "OTHER_KEY": "o", "CREWROOM_ACP_VARIABLES": "HERON_KEY, UNSET"}
    await far_end.start_daemon("--bubblewrap", "/bin/false")

    async def run(prompt, command="heron http load models", allow=True, **changes):
        run.order = await far_end.start("acp", command=command, prompt=prompt, tools=VERBS, **changes)
        return await far_end.finish(run.order, allow=allow)

    return run


async def test_an_unknown_agent_is_briefed_once_resumed_and_booked(turn, far_end):
    async def prompt_seen(text="", **changes):
        return (await turn(f"{text}\nanswer(prompt)", recap="Earlier talk.", **changes)).text

    assert "Be Scout." in await prompt_seen()
    assert await prompt_seen("/cost") == "The message:\n/cost\nanswer(prompt)"
    resumed = await prompt_seen(standing_prompt="Be Sage.", model="large")
    assert "Be Sage." in resumed and "An old answer." not in resumed and "Earlier talk." not in resumed
    [known] = far_end.progress(turn.order, SessionKnown)
    assert (known.model, known.version, known.resume_command) == ("large", "7", "")
    assert "Earlier talk." in await prompt_seen(command="heron http load forgetful")
    assert "Earlier talk." in await prompt_seen(command="heron http")

    assert (await turn("", purpose="compact")).text == ""
    assert "Be Scout." in await prompt_seen()
    await turn("[update('usage_update', used=used) for used in (900, 100)]; answer('I made room.')")
    assert [step.forgot for step in far_end.progress(turn.order, Step) if step.forgot] == ["compacted"]
    assert "Be Scout." in await prompt_seen()

    usage = {
        "inputTokens": 10,
        "cachedReadTokens": 90,
        "outputTokens": 5,
        "thoughtTokens": 2,
        "totalTokens": 107,
    }
    keys = "[name for name in os.environ if name.endswith('_KEY')]"
    ending = await turn(
        f"utter('Hm.', messageId='1'); utter('', messageId='2'); answer({keys}, usage={usage})"
    )
    assert ending.text == '["HERON_KEY"]'
    [booked] = far_end.progress(turn.order, Usage)
    assert (booked.model, booked.input_tokens, booked.cache_read_tokens, booked.output_tokens) == (
        "plain",
        100,
        90,
        7,
    )


async def test_its_requests_get_a_risk_and_never_an_always(turn, far_end):
    requests = [
        "ask('a', kind='execute', title='ls')",
        "ask('b', kind='edit', content=[{'type': 'diff', 'path': 'plan.md', 'newText': 'Go'}])",
        "ask('c', kind='fetch', rawInput={'url': 'https://example.com/a'})",
        "ask('d', name='mcp__crewroom__not_a_verb')",
        "ask('e', kind='execute', title='crewroom_chat_post', rawInput={'command': ['ls', '-l']})",
        "ask('f', kind='execute', options=[ALWAYS, NO])",
        "ask('g', kind='fetch', rawInput={'url': 7})",
        "ask('h', name='mcp__crewroom__chat_read')",
        "ask('i', title='crewroom: chat_post')",
        "request('fs/read_text_file', path='plan.md')['error']['code']",
    ]
    picked = json.loads((await turn(f"answer([{', '.join(requests)}])")).text)

    assert [(asked.risk, asked.kind) for asked in far_end.progress(turn.order, ApprovalAsked)] == [
        ("dangerous", ""),
        ("normal", "edit: its folder"),
        ("dangerous", "fetch: example.com"),
        ("dangerous", "tool: mcp__crewroom__not_a_verb"),
        ("safe", "shell: ls"),
    ]
    assert picked == ["allow_once"] * 5 + ["reject_once"] * 2 + ["allow_once", "reject_once", -32601]
    assert (await turn("answer(ask(options=[ONCE, 'reject_always']))", allow=False)).text == "cancelled"


async def test_each_failure_is_put_in_words_and_the_next_turn_works(turn):
    babble = "print('?'); say(method='session/update', params={'update': 7}); update('tool_call'); utter(7)"
    cases = [
        ({"command": None}, "engine_missing", "None of Gemini CLI, OpenCode and Cursor"),
        ({"command": "gemini"}, "engine_missing", "npm install -g @google/gemini-cli"),
        ({"command": "egret; heron"}, "engine_missing", "`egret;` was not found"),
        ({"command": "heron 'acp"}, "engine_missing", "No closing quotation"),
        ({"command": "/bin/cat"}, "crashed", "does not speak version 1"),
        ({"command": "/bin/echo hello"}, "crashed", "starts it in ACP mode"),
        ({"command": "heron", "model": "large"}, "model_error", "cannot use the model `large`"),
        ({"prompt": "fail(-32000, 'Authentication required')"}, "signed_out", "is not signed in"),
        ({"prompt": "fail(-32603, 'Too Many Requests')"}, "usage_limit", "Too Many Requests"),
        ({"prompt": "fail(429, 'insufficient_quota')"}, "no_credit", "has no credit left"),
        ({"prompt": "answer('Half of', stopReason='max_tokens')"}, "model_error", "limit of tokens"),
        ({"prompt": "say(id=number, result=[])"}, "crashed", "unreadable answer"),
        ({"prompt": "sys.exit('Out of herons.')"}, "crashed", "Out of herons."),
    ]
    for changes, reason, words in cases:
        failed = await turn(**{"prompt": "answer('Hi')"} | changes)
        assert (failed.reason, words in failed.message) == (reason, True), failed
    assert (await turn(f"{babble}; answer('Fine.', usage='much')")).text == "Fine."
    assert (await turn("answer('Bye.'); utter('Late.'); sys.exit()")).text == "Bye."


@pytest.mark.full
async def test_one_that_hangs_floods_or_ignores_a_stop_is_ended_and_the_next_turn_works(far_end, tmp_path):
    install(tmp_path / "home", "heron")
    waits = {"turn__SILENCE_SECONDS": 3, "turn__GRACE_SECONDS": 0.1, "engines__json_lines__EXIT_SECONDS": 0.1}
    await far_end.start_daemon("--bubblewrap", "/bin/false", turn__OUTPUT_LIMIT=100_000, **waits)
    for command, prompt, cause in [
        ("/bin/sleep 600", "", "went silent"),
        ("heron", "while True: print('Chatter, but no progress.', flush=True)", "went silent"),
        ("heron", "while True: utter('x' * 1000)", "had no end"),
    ]:
        assert cause in (await far_end.turn("acp", command=command, prompt=prompt)).message

    deaf = "import time; utter(str(os.getpid())); update('tool_call', toolCallId='a'); time.sleep(600)"
    order = await far_end.start("acp", command="heron", session=None, prompt=deaf)
    pid = int((await far_end.next(order, Step)).progress.output)
    await far_end.send(EndTurn(turn=order.turn))
    assert (await far_end.turn("acp", command="heron", prompt="answer('Back.')")).text == "Back."
    assert not is_alive(pid)


async def test_starters_run_on_an_acp_agent_only_when_no_other_engine_is_there(crew):
    home = crew.folder / "user"
    install(home, "cursor-agent")
    await crew.start_computer(vendor_environment(home, crew.model.url))
    maya = await crew.person("maya")
    [computer] = (await maya.call("computer_list"))["computers"]
    assert [each["version"] for each in computer["facts"]["engines"] if each["command"] == "cursor"] == [
        "2026.08.11"
    ]
    starters = (await maya.call("agent_suggest"))["agents"]
    assert {each["engine"] for each in starters} == {"claude", "codex"}


async def test_cursor_is_given_the_verbs_as_a_command(crew):
    home = crew.folder / "user"
    install(home, "cursor-agent")
    await crew.start_computer({"HOME": str(home), "PATH": "/usr/bin:/bin"})
    maya = await crew.person("maya")
    await maya.call("agent_create", handle="scout", engine="acp", autonomy="manual")
    dm = await maya.direct("scout")

    script = [
        "cli = prompt.split('for them: ')[1].split(' SERVICE')[0]",
        "skipped = request('cursor/ask_question')['result']['outcome']['outcome']",
        f"""shell(cli + " chat post --room {dm} --text 'By command.'")""",
        f"shell(cli + ' chat read --room {dm}; touch more')",
        "answer(skipped)",
    ]
    message = await maya.post(dm, "; ".join(script))
    asked = await maya.until_approval()
    await maya.call("approval_decide", approval=asked["id"], decision="deny")
    await maya.until_receipt(message, "answered")

    assert asked["detail"].endswith("; touch more")
    assert (await maya.lines(dm))[1:] == [("scout", "By command."), ("scout", "skipped")]
    await crew.stop_computer()
    assert list(crew.home.glob("computer/conversations/*/crewroom")) == []
