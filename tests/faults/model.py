"""The managed agents' model. It takes its time, so that they race, and records what it was shown."""

import asyncio
import re
from functools import partial

from tests.faults.history import TAG, tags_in
from tests.support.model_server import calls, runs, says

PARTNERS = {"ping": "pong", "pong": "ping"}
# The project's check fails on the first file, and on the other two together.
MEND = "rm -f broken left"


class Minds:
    def __init__(self, history, random, office):
        self._history, self._random, self._office = history, random, office

    def give_one_to(self, model, handle):
        model.script(handle, partial(self._reply, handle))

    async def _reply(self, handle, request):
        room = re.findall(r'<room id="([^"]+)"', request.text)[-1]
        readers = self._office.readers_of(room)
        tag, reply = self._decide(handle, request, room, self._history.new_tag(readers))
        self._history.add(
            "model",
            **{"who": self._office.who(handle), "room": room, "readers": sorted(readers)},
            **{"shown": sorted(tags_in(request.body)), "wrote": tag},
        )
        await asyncio.sleep(self._random.uniform(0, 0.4))
        return reply

    def _decide(self, handle, request, room, tag):
        """The tag that it stands by, and its reply."""
        luck, starts = self._random.random(), "<room id=" in request.last
        if handle in PARTNERS:
            return tag, says(f"@{PARTNERS[handle]} your note {tag}")
        if order := re.search(r"Run `(.*)`", request.text):
            if starts:
                return None, runs(f"{order[1]}; {MEND}" if "came back" in request.text else order[1])
            return tag, says(f"Done {tag}")
        if "Your reply was held" in request.last and luck < 0.4 and (draft := _last_draft(request)):
            return draft, says("[keep]")
        if starts and luck < 0.2:
            return None, calls("chat_search", query="note", limit=10)
        if starts and luck < 0.4:
            return tag, calls("chat_post", room=room, text=f"A first note {tag}")
        return (None, says("[pass]")) if luck > 0.9 else (tag, says(f"A note in reply {tag}"))


def _last_draft(request):
    *_, reply = (each for each in request.body["messages"] if each["role"] == "assistant")
    return next(iter(TAG.findall(reply["content"] or "")), None)
