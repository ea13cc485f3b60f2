"""Which verbs `/mcp` lists for whom, and all that a connection may call."""

from crewroom.kernel.calls import Caller
from crewroom.kernel.refusals import Forbidden
from crewroom.kernel.verbs import Verb, tools_for
from crewroom.server.tool_guide import CONNECTOR

# The rest of what outside programs are written against.
_FOR_TOKENS = {
    "room_create",
    "room_direct",
    "chat_receipts",
    "ledger_summary",
    "dispatch_claim",
    "dispatch_deliver",
    "dispatch_accept",
}
_FOR_PEOPLE = {
    "agent_create",
    "token_create",
    "provider_create",
    "project_create",
    "calendar_create",
    "calendar_list",
}
_FOR_AGENTS = {
    "note_list",
    "note_write",
    "queue_list",
    "request_pass",
    "dispatch_record",
    "dispatch_worktree",
    "dispatch_progress",
    "dispatch_ask",
    "dispatch_release",
    "dispatch_diff",
    "dispatch_review",
}


def listed_for(caller: Caller, *, everything: bool) -> list[Verb]:
    offered = {verb.name: verb for verb in tools_for(caller)}
    if caller.turn or (everything and not caller.connection):
        return [*offered.values()]
    names = [*CONNECTOR]
    if not caller.connection:
        names += sorted(_FOR_TOKENS | (_FOR_AGENTS if caller.kind == "agent" else _FOR_PEOPLE))
    return [offered[name] for name in names if name in offered]


def admit(caller: Caller, verb: Verb) -> None:
    if caller.connection and verb.name not in CONNECTOR:
        raise Forbidden(
            "in_person_only",
            f"A connected assistant cannot call {verb.name}. Your user can do it in Crewroom.",
        )
