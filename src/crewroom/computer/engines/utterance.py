"""Keeps the gate true when a model makes several tool calls in one utterance.

The server counts messages as shown once it has returned them, but the model sees no result until its whole
utterance has run. So a message written in that utterance must not follow a read or a hold through the gate.
"""

import re

from crewroom.wire.steps import Step

READ = "chat_read"
GATED = ("chat_post", "chat_edit")
TOO_SOON = (
    "Not sent: you wrote this message or edit before seeing the messages that an earlier call of the same "
    "reply returned. Read that result, then decide again whether to send it."
)

# Not parsed, since an engine may cut a long result short.
_HELD = re.compile(r'"reason":\s*"held"')
# With these two, the database may have been lost just as it committed.
_REFUSED = re.compile(r'"reason":\s*"(?!unavailable"|disk_full")')


def went_unheard(step: Step) -> bool:
    return step.status == "error" and _is_lost(step.tool, step.output)


def _is_lost(verb: str, error: str) -> bool:
    return verb in (READ, *GATED) and not (TOO_SOON in error or _REFUSED.search(error))


class Utterances:
    """The current utterance of each speaker: the agent itself, and any subagent."""

    def __init__(self) -> None:
        self._yet_to_see: set[str] = set()

    def admit(self, verb: str, speaker: str = "") -> bool:
        """Note a call that is about to run, and say whether it may."""
        if verb == READ:
            self._yet_to_see.add(speaker)
        return verb not in GATED or speaker not in self._yet_to_see

    def returned(self, verb: str, result: str, speaker: str = "") -> None:
        if verb in GATED and _HELD.search(result):
            self._yet_to_see.add(speaker)

    def failed(self, verb: str, error: str, speaker: str = "") -> None:
        """An answer that was lost may have been a hold."""
        self.returned(verb, error, speaker)
        if _is_lost(verb, error):
            self._yet_to_see.add(speaker)

    def ended(self, speaker: str = "") -> None:
        """All its calls have run, and their results go to the model."""
        self._yet_to_see.discard(speaker)
