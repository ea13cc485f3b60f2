"""The hooks through which the daemon follows Claude Code's utterances.

It waits for each hook's answer. What it prints would not do, as a result can be printed after the next call
has begun.
"""

from crewroom.computer.engines.claude.tools import OUR_PREFIX
from crewroom.computer.engines.json_lines import Message
from crewroom.computer.engines.utterance import GATED, READ, TOO_SOON, Utterances

_VERBS = "|".join(OUR_PREFIX + verb for verb in (READ, *GATED))
_CALL_US = {"hookCallbackIds": ["utterance"]}

REGISTRATION = {
    "subtype": "initialize",
    "hooks": {
        "PreToolUse": [{"matcher": _VERBS, **_CALL_US}],
        "PostToolUse": [{"matcher": _VERBS, **_CALL_US}],
        "PostToolUseFailure": [{"matcher": _VERBS, **_CALL_US}],
        "PostToolBatch": [_CALL_US],
        "UserPromptSubmit": [_CALL_US],
    },
}
_REFUSAL = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": TOO_SOON}
REFUSE_PROMPT = {"decision": "block", "reason": "It came after the turn had ended."}


def precedes_a_model_call(call: Message) -> bool:
    """Of the main conversation, with all the results of its last reply in."""
    return call.get("hook_event_name") == "PostToolBatch" and not call.get("agent_id")


def answer(call: Message, utterances: Utterances) -> Message:
    speaker = str(call.get("agent_id") or "")
    verb = str(call.get("tool_name")).removeprefix(OUR_PREFIX)
    match call.get("hook_event_name"):
        case "PreToolUse" if not utterances.admit(verb, speaker):
            return {"hookSpecificOutput": _REFUSAL}
        case "PostToolUse":
            utterances.returned(verb, str(call.get("tool_response")), speaker)
        case "PostToolUseFailure":
            utterances.failed(verb, str(call.get("error")), speaker)
        case "PostToolBatch":
            utterances.ended(speaker)
    return {}
