import csv
import io
import json
import re
from pathlib import Path

import asyncpg
import pytest

from crewroom.admin import audit, auditing
from crewroom.admin.audit_rules import DOORS, LEFT_OUT, RULES, rule_for
from crewroom.kernel.calls import Guest
from crewroom.server.registry import VERBS
from tests.support.browsers import Browser
from tests.support.model_server import runs, says

PASSWORD = "a long password"
WORDS = Path(__file__).parents[2] / "web/src/features/admin/audit/strings.ts"


async def log_of(admin, **args):
    return (await admin.call("audit_list", **args))["entries"][::-1]


def told(entries):
    return [(each["actor"], each["action"], each["subject"], each["credential"]) for each in entries]


def test_every_verb_of_an_admin_that_changes_something_is_recorded_and_has_words_in_both_languages():
    changing = [verb for verb in VERBS.values() if verb.risk != "safe"]
    recorded = {verb.name for verb in VERBS.values() if rule_for(verb)}
    assert {verb.name for verb in changing if verb.audience == "admins"} - recorded == {"provider_test"}
    assert {verb.name for verb in changing if verb.takes is Guest} - {*DOORS} == {"operator_pass"}
    assert {*RULES, *LEFT_OUT, *DOORS} <= {verb.name for verb in changing if verb.audience != "everyone"}
    named = [
        (name, field) for name, rule in RULES.items() for field in f"{rule.subject} {rule.shown}".split()
    ]
    assert [(name, field) for name, field in named if field not in VERBS[name].input.model_fields] == []
    worded = re.findall(r"^    (\w+):", WORDS.read_text("utf-8"), re.MULTILINE)
    assert [name for name in sorted(recorded | {*DOORS}) if worded.count(name) != 2] == []


async def test_the_log_says_who_did_what_and_how_and_holds_no_secret(crew):
    maya, ben, stranger = await crew.person("maya"), await Browser.of(crew, "ben"), Browser(crew)
    await ben.call("session_password", password=PASSWORD)
    await ben.refused("session_password", password="short")
    await stranger.refused("session_create", handle="BEN", password="hunter2 hunter2")
    await stranger.refused("session_create", handle="hunter2", password="hunter2 hunter2")
    await stranger.call("session_create", handle="ben", password=PASSWORD)
    await ben.refused("audit_list")
    for _ in range(2):
        await maya.send("member_role", headers={"idempotency-key": "once"}, member="BEN", role="admin")
    await maya.refused("member_role", member="maya", role="member")
    made = await ben.call(
        "provider_create",
        name="main",
        api="anthropic",
        base_url=f"{crew.model.url}/hunter2",
        api_key="hunter2",
    )
    await ben.call("provider_delete", provider=made["id"])
    await crew.external(maya, "scout", persona="hunter2", autonomy="full")
    await maya.post(await maya.room("hunter2", private=True), "hunter2")
    await maya.call("configuration_apply", agents=[{"handle": "trial", "engine": "external"}], dry_run=True)
    await crew.person("rival", "elsewhere")

    entries = await log_of(maya)
    assert told(entries) == [
        (None, "operator_token", "maya", "operator"),
        (None, "operator_link", "ben", "operator"),
        ("ben", "session_redeem", "", "link"),
        ("ben", "session_password", "", "browser"),
        (None, "session_create", "ben", "password"),
        (None, "session_create", "", "password"),
        ("ben", "session_create", "", "password"),
        ("maya", "member_role", "ben", "token"),
        ("ben", "provider_create", "main", "browser"),
        ("ben", "provider_delete", "main", "browser"),
        ("maya", "agent_create", "scout", "token"),
        ("maya", "token_create", "scout", "token"),
    ]
    assert {each["address"] for each in entries} == {"127.0.0.1"}
    assert entries[8]["details"] == {"api": "anthropic", "host": "127.0.0.1", "also": ["api_key", "base_url"]}
    assert entries[10]["details"] == {"engine": "external", "autonomy": "full", "also": ["persona"]}
    assert "hunter2" not in json.dumps(entries) and PASSWORD not in json.dumps(entries)

    assert await log_of(maya, failed=True) == entries[4:6]
    assert await log_of(maya, area="providers", member="Ben") == entries[8:10]
    assert await log_of(maya, since=entries[7]["at"], until=entries[9]["at"]) == entries[7:9]
    assert await log_of(maya, since="0001-01-01T00:00+23:00", until="9999-12-31T23:59-23:00") == entries
    first = await maya.call("audit_list", limit=7)
    rest = await maya.call("audit_list", limit=7, before=first["next"])
    assert (first["entries"] + rest["entries"], rest["next"]) == (entries[::-1], None)


async def test_an_entry_commits_with_its_change_stays_and_is_safe_in_a_spreadsheet(crew, monkeypatch):
    maya = await crew.person("maya")
    names = ["=1+1", "@sum", 'a;-2 "b"', "\uff0b1"]
    for name in names:
        await maya.call("workspace_update", name=name)
    rows = list(csv.DictReader(io.StringIO((await maya.call("audit_export", area="workspace"))["csv"])))
    assert [row["subject"] for row in rows[::-1]] == ["'=1+1", "'@sum", 'a;\'-2 "b"', "'\uff0b1"]

    workspace = (await maya.call("session_get"))["workspace"]
    for statement in ("UPDATE audit_log SET actor = 'ben'", "DELETE FROM audit_log", "TRUNCATE audit_log"):
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            async with crew.node.change(workspace["id"]) as change:
                await change.db.execute(statement)

    monkeypatch.setattr(auditing, "FAILURES_AN_HOUR_FROM_ONE_ADDRESS", 1)
    for _ in range(2):
        await Browser(crew).refused("session_create", handle="maya", password=PASSWORD)
    assert len(await log_of(maya, failed=True)) == 1

    async def cannot_write(*_):
        raise ConnectionResetError

    monkeypatch.setattr(audit, "record", cannot_write)
    assert (await maya.send("workspace_update", name="Unrecorded")).status_code == 503
    assert (await maya.send("session_password", password=PASSWORD)).status_code == 503
    session = await maya.call("session_get")
    assert (session["workspace"], session["has_password"]) == (workspace, False)


@pytest.mark.full
async def test_only_a_dangerous_approval_is_recorded_and_not_what_it_runs_or_where(crew):
    maya = await crew.person("maya")
    script = [runs("touch zanzibar"), runs("echo zanzibar", unsandboxed=True), says("Done.")]
    await crew.agent(maya, "scout", script, autonomy="manual")
    message = await maya.post(await maya.room("zanzibar", "scout", private=True), "@scout go")
    for decision in ("allow", "deny"):
        await maya.call("approval_decide", approval=(await maya.until_approval())["id"], decision=decision)
    await maya.until_ended(message)

    (entry,) = await log_of(maya, area="approvals")
    assert (entry["actor"], entry["subject"]) == ("maya", "scout")
    assert entry["details"] == {"decision": "deny", "tool": "shell_run", "risk": "dangerous"}
