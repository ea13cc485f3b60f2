"""All that the server says to a person has its Chinese. `i18n/complete.test.ts` checks the app's own."""

import ast
import re
from collections import defaultdict
from string import Formatter
from typing import get_args

import pytest

from crewroom.agents.pod_shapes import POD_PROBLEMS
from crewroom.attention import standings
from crewroom.calendar import running
from crewroom.notifications import words
from crewroom.wire.steps import Failed
from crewroom.work import summons
from tests.support.server_words import WEB, called, catalogue, modules, said_in, template

# Their refusals are checked like any other. Their other sentences are not for the web app.
FOR_MODELS = r"""
    .*prompts | .*briefing(/.*)? | agents/starters | attention/guarding | chat/gate | server/tool_guide
    | computer/(skills|tools/(browser|fs|office))/.*
    | computer/tools/(shell_tools|way_out|mcp/(offer|results))
    | computer/engines/managed/(compaction|context|history|shelf|tool_groups|toolbox)
    | computer/desktop/.* | agents/desktop_shapes | wire/desktop | figures/playing
    | computer/engines/acp/(permissions|command_line)
    | computer/engines/(claude/hooks|codex/(approvals|gated|steering)|utterance) | computer/git/visit
    | knowledge/(memory/proposing|documents/conflicts|notes/verbs) | mail/waking
    | work/(delegation/.*|subagents/(waiting|verbs|failures)|task_documents|plan_proposing)
"""
FOR_PROGRAMS_AND_OPERATORS = r"""
    admin/export/.* | computer/(link|keeper|daemon)
    | kernel/(migrate|sign_in_settings|settings|database|duties|s3_store)
    | people/oauth/(exchange|protocol) | server/(metrics|oauth_routes|openapi|handshake)
    | mail/incoming/smtp_port | knowledge/memory/transfer/export_format
"""
TRANSLATED_BY_CODE = r"""
    attention/(standings|silences|floor) | agents/pod_shapes | calendar/running | people/identities/admission
    | bridges/words | notifications/words
"""
ELSEWHERE = re.compile("|".join([FOR_MODELS, FOR_PROGRAMS_AND_OPERATORS, TRANSLATED_BY_CODE]), re.VERBOSE)
IN_A_TERMINAL = re.compile(r"(cli|desktop|admin/checkup)/.*|system/services")
# How the sentences begin that go to a model, git or a log, or that are shown by their code.
NOT_SHOWN = (
    "These instructions ",
    "Nobody is at a terminal",
    "A person denied this.",
    "A sandbox lets a command",
    "To run a command outside it",
    "You run in a sandbox",
    "Your role cannot change files",
    "{} is owned by the subagent",
    "{}: written by",
    "{}\n\nYour working folder",
    "Answered a call.",
    "This is Windows, and",
    "This is macOS, with",
    "@{} has {}.",
    "@{} reviews {}.",
    "@{} proposes a plan",
    "{}\n\n{} The project's check passed",
)
HAN = re.compile("[\u4e00-\u9fff]")


@pytest.fixture(scope="module")
def source():
    return {name: tree for name, tree in modules().items() if not IN_A_TERMINAL.fullmatch(name)}


def web(path):
    return (WEB / path).read_text(encoding="utf-8")


def faults_in_sentences(source, sentences, refusals):
    said = [each for name, tree in source.items() for each in said_in(tree, name)]
    unknown = defaultdict(set)
    for each in said:
        if each.text in sentences:
            continue
        if each.reason:
            unknown[each.reason].add(each.text)
        elif not ELSEWHERE.fullmatch(each.module) and not each.text.startswith(NOT_SHOWN):
            yield f"no Chinese, in {each.module}: {each.text}"
    for reason, texts in unknown.items():
        if reason not in refusals:
            yield f"no Chinese for the refusal {reason}: {texts}"
        elif len(texts) > 1 and "{{" not in refusals[reason]:
            yield f"one Chinese for several refusals {reason}: {texts}"
    yield from (f"no longer said: {text}" for text in sentences.keys() - {each.text for each in said})
    for english, chinese in sentences.items():
        if len(re.findall(r"\{\d?\}", chinese)) != english.count("{}"):
            yield f"other values in Chinese: {english}"
    yield from (f"not Chinese: {key}" for key, text in (sentences | refusals).items() if not HAN.search(text))


def test_every_refusal_and_error_has_its_chinese(source):
    """Add what is missing to `web/src/i18n/server/`."""
    assert "\n".join(faults_in_sentences(source, catalogue("sentences"), catalogue("refusals"))) == ""


@pytest.mark.parametrize(
    ("code", "sentences", "refusals", "fault"),
    [
        ('Conflict("busy", "It is busy.")', {}, {}, "no Chinese for the refusal busy"),
        (
            'Conflict("busy", "It is busy."); Conflict("busy", "It is full.")',
            {},
            {"busy": "忙"},
            "one Chinese",
        ),
        ('Conflict("busy", "It is busy.")', {}, {"busy": "Busy"}, "not Chinese"),
        ('Failed(message=f"{engine} is not installed.")', {}, {}, "no Chinese, in chat/rooms"),
        ('raise ValueError("must be short")', {}, {}, "no Chinese, in chat/rooms"),
        ('why = f"{name} is not here."', {"{} is not here.": "不在。"}, {}, "other values"),
        ("", {"It is gone.": "没了。"}, {}, "no longer said"),
    ],
)
def test_the_check_of_sentences_can_fail(code, sentences, refusals, fault):
    (found,) = faults_in_sentences({"chat/rooms": ast.parse(code)}, sentences, refusals)
    assert found.startswith(fault)


def given(source, maker, field):
    """The fixed values that this field is given wherever one of these is made."""
    calls = [node for tree in source.values() for node in ast.walk(tree) if called(node) == maker]
    values = {template(each.value) for call in calls for each in call.keywords if each.arg == field}
    return {value for value in values if value and "{}" not in value}


def without_words(codes, *files):
    text = "".join(map(web, files))
    return {code for code in codes if not re.search(rf'"{code}"|^ +{code}:', text, re.MULTILINE)}


def test_every_code_has_its_words(source):
    invented = {"chat/x": ast.parse('Notice(code="invented"); InboxItem(kind="invented")')}
    source, new = source | invented, {"invented"}

    waits = {code for code, (_, sentence) in standings._IN_WORDS.items() if sentence}
    faults = {*get_args(Failed.model_fields["reason"].annotation)}
    assert without_words(waits | faults | {*POD_PROBLEMS} | new, "features/turns/standing.tsx") == new

    assert without_words({*running._WHY_NOT} | new, "features/calendar/obstacles.ts") == new

    pauses = {f"paused_{code}" for code, (state, _) in standings._IN_WORDS.items() if state == "paused"}
    notices = given(source, "Notice", "code") | pauses | {*get_args(summons.Duty)}
    assert without_words(notices, "features/messages/NoticeItem.tsx", "features/messages/cards.ts") == new

    items = given(source, "InboxItem", "kind")
    inbox = ("inbox/words.ts", "inbox/workWords.ts", "calendar/inbox.ts", "mail/inboxWords.ts")
    assert without_words(items - {"approval"}, *(f"features/{file}" for file in inbox)) == new
    assert items - words._TITLES_IN_CHINESE.keys() == new


def faults_in_phrases(phrases):
    def values(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    return [
        name
        for name, both in phrases.items()
        if both.get("zh", both["en"]) == both["en"] or values(both["zh"]) != values(both["en"])
    ]


def test_every_notification_has_its_chinese():
    wrong = {"a": {"en": "Hi"}, "b": {"en": "Hi", "zh": "Hi"}, "c": {"en": "Hi {who}", "zh": "你好"}}
    assert faults_in_phrases(words._PHRASES | wrong) == [*wrong]
