"""Which verbs the audit log records, and how much of each.

An admin's verb that changes something, and any dangerous verb that agents lack, is recorded even if
it has no rule here. Its entry then names the fields that were given, and holds none of their values.
"""

from dataclasses import dataclass

from crewroom.admin.audit import Area, Credential
from crewroom.kernel.calls import Guest
from crewroom.kernel.verbs import Verb


@dataclass(frozen=True)
class Rule:
    area: Area
    subject: str = ""
    """The field that says what it is done to."""
    shown: str = ""
    """The fields whose values are neither secret nor private."""


_AGENT = "engine model computer autonomy capabilities stand_in stand_in_model max_concurrent_tasks"
_COMPUTER = "name may_place may_command max_turns start_gap_ms desktop_control"
_CONNECTION = "may_approve private_memory"
_MCP_SERVER = "name risk enabled timeout_seconds"
_PROJECT = "computer branch review reviewer accept publish"
_PROVIDER = "api max_concurrency closed_to_subagents"

RULES = {
    "session_end": Rule("sign_in"),
    "session_password": Rule("sign_in"),
    "phone_code": Rule("sign_in"),
    "identity_link": Rule("sign_in", shown="provider"),
    "identity_unlink": Rule("sign_in"),
    "token_create": Rule("tokens", "member"),
    "token_revoke": Rule("tokens", "id"),
    "connection_create": Rule("tokens", shown=_CONNECTION),
    "connection_update": Rule("tokens", shown=_CONNECTION),
    "connection_revoke": Rule("tokens"),
    "consent_decide": Rule("tokens", shown=_CONNECTION),
    "calendar_subscribe": Rule("tokens"),
    "calendar_unsubscribe": Rule("tokens"),
    "bot_create": Rule("tokens", shown="platform shared"),
    "bot_update": Rule("tokens"),
    "bot_delete": Rule("tokens"),
    "bot_code": Rule("tokens"),
    "bot_unlink": Rule("tokens", shown="member"),
    "mailhook_rotate": Rule("tokens"),
    "mailhook_remove": Rule("tokens"),
    "member_role": Rule("members", "member", "role"),
    "member_remove": Rule("members", "member"),
    "member_restore": Rule("members", "member"),
    "invitation_create": Rule("members", shown="role uses days"),
    "invitation_revoke": Rule("members", "invitation"),
    "signup_set": Rule("members", shown="mode domains"),
    "waitlist_admit": Rule("members", "applicant"),
    "waitlist_decline": Rule("members", "applicant"),
    "provider_create": Rule("providers", "name", _PROVIDER),
    "provider_update": Rule("providers", "provider", _PROVIDER),
    "provider_delete": Rule("providers", "provider"),
    "model_update": Rule(
        "providers",
        "model",
        "temperature reasoning_effort context_window sees_images input_price cached_input_price output_price",
    ),
    "triage_set": Rule("providers", shown="engine model computer max_concurrency"),
    "budget_default": Rule("budgets", shown="turns steps tokens cost"),
    "budget_monthly": Rule("budgets", "agent", "tokens cost"),
    "memory_budget": Rule("budgets", shown="tokens note_tokens"),
    "pairing_confirm": Rule("computers", "name", "may_place may_command"),
    "computer_update": Rule("computers", "computer", _COMPUTER),
    "computer_revoke": Rule("computers", "computer"),
    "pod_variable": Rule("computers", "computer", "name"),
    "pod_delete": Rule("computers", "computer"),
    "project_create": Rule("computers", "name", _PROJECT),
    "project_update": Rule("computers", "project", f"{_PROJECT} archived"),
    "agent_create": Rule("agents", "handle", _AGENT),
    "agent_update": Rule("agents", "agent", f"{_AGENT} paused"),
    "agent_reset": Rule("agents", "agent"),
    "agent_remove": Rule("agents", "agent"),
    "mcpserver_create": Rule("agents", "agent", _MCP_SERVER),
    "mcpserver_update": Rule("agents", "agent", _MCP_SERVER),
    "mcpserver_import": Rule("agents", "agent"),
    "mcpserver_remove": Rule("agents", "agent", "name"),
    "mailbox_update": Rule("agents", "agent", "enabled per_sender per_day"),
    "imap_set": Rule("agents", "agent"),
    "imap_remove": Rule("agents", "agent"),
    "skill_create": Rule("agents", shown="agent project"),
    "skill_import": Rule("agents", shown="agent project"),
    "skill_write": Rule("agents"),
    "skill_delete": Rule("agents"),
    "figure_delete": Rule("workspace", "figure"),
    "subagent_configure": Rule("agents", shown="enabled models choice"),
    "approval_decide": Rule("approvals", "approval", "decision"),
    "mail_approve": Rule("approvals", "mail"),
    "rule_revoke": Rule("approvals", "rule"),
    "workspace_export": Rule("workspace"),
    "workspace_update": Rule("workspace", "name"),
    "memory_policy": Rule("workspace", shown="direct_writes"),
    "routing_set": Rule(
        "workspace",
        shown="capability_weight load_weight success_weight affinity_weight timeout_seconds retries "
        "backoff_seconds plans_run_unasked",
    ),
    "admin_retry": Rule("workspace", shown="duty"),
    "configuration_apply": Rule("workspace"),
}

# These act within one room or one person's memory, which may be private, or only try something out.
LEFT_OUT = {
    *("calendar_confirm", "mail_delete", "mail_retry", "mail_write", "memory_delete"),
    *("request_budget", "request_continue", "room_folder", "room_project", "room_trust"),
    *("mcpserver_test", "provider_test"),
}

# Verbs that need no sign-in have no one transaction, and report through `people.doors`.
DOORS: dict[str, Credential] = {
    "session_setup": "link",
    "session_redeem": "link",
    "session_scan": "link",
    "session_join": "invitation",
    "session_create": "password",
    "session_finish": "provider",
    "session_enter": "provider",
    "waitlist_join": "none",
    "operator_token": "operator",
    "operator_link": "operator",
}

# The name of what a field points at, read before the verb can rename or delete it.
NAMES = {
    "member": "SELECT handle FROM members WHERE handle_key = $1",
    "agent": "SELECT handle FROM members WHERE handle_key = $1",
    "id": "SELECT member FROM tokens WHERE id = $1",
    "invitation": "SELECT member FROM links WHERE id = $1",
    "applicant": "SELECT name FROM waitlist WHERE id = $1",
    "provider": "SELECT name FROM providers WHERE id = $1",
    "figure": "SELECT name FROM figures WHERE id = $1",
    "computer": "SELECT name FROM computers WHERE id = $1",
    "project": "SELECT name FROM projects WHERE id = $1",
    "approval": "SELECT agent FROM approvals WHERE id = $1",
    "mail": "SELECT agent FROM mails WHERE id = $1",
    "rule": "SELECT agent FROM approval_rules WHERE id = $1",
}


def rule_for(verb: Verb) -> Rule | None:
    if verb.name in RULES:
        return RULES[verb.name]
    if verb.risk == "safe" or verb.audience == "everyone" or verb.takes is Guest or verb.name in LEFT_OUT:
        return None
    return Rule("workspace") if verb.audience == "admins" or verb.risk != "normal" else None
