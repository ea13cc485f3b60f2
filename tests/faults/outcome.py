"""Where things stood at the end, from the answers that the clients got in the audit."""

from collections import defaultdict


def workspace_of(who):
    return who.partition("/")[0]


def colleague(who, handle):
    return f"{workspace_of(who)}/{handle}"


class Outcome:
    def __init__(self, history):
        self.history = history
        self.agents = {
            colleague(call.who, call.args["handle"]): call.args["engine"]
            for call in history.of("call", verb="agent_create", status=200)
        }
        self.rooms = defaultdict(dict)
        """Each room's messages by `seq`, each with its author as `who`."""
        for call in self.audited("chat_read"):
            for message in call.answer["messages"]:
                who = colleague(call.who, message["author"])
                self.rooms[message["room"]][message["seq"]] = message | {"who": who}
        self.messages = {each["id"]: each for room in self.rooms.values() for each in room.values()}
        self.requests = self._listed("request_list", "requests")
        self.turns = self._listed("turn_list", "turns")
        self.tasks = {call.args["task"]: call.answer for call in self.audited("dispatch_record")}

    def start_of(self, phase):
        return next((entry.n for entry in self.history.of("phase", name=phase)), len(self.history.entries))

    def audited(self, verb):
        start = self.start_of("audit")
        return [call for call in self.history.of("call", verb=verb, status=200) if call.n > start]

    def _listed(self, verb, field):
        return {each["id"]: each for call in self.audited(verb) for each in call.answer[field]}

    def said(self):
        return [message for message in self.messages.values() if message["kind"] == "message"]
