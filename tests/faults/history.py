"""What the clients, the scripted model and the project's check saw, in the order in which they saw it.

Each entry has `n`, its place, `at`, the time, and a `kind`:

| Kind | Says |
|---|---|
| `call` | `who` called `verb` with `args` at `sent_at`, and after `troubles` got `status` and `answer`. |
| `event` | `who` got the frame `cursor`, `type`, `data`, on a socket that is `live` or replays at the end. |
| `hang_up` | The server or the network closed the socket of `who`. |
| `tag` | A text with this `tag` is about to be written, for `readers` alone. |
| `model` | In `room`, the model of `who` was `shown` these tags, and `wrote` one. |
| `check` | The project's check `passed` or not on `commit`. |
| `branch` | The target branch has these `commits`, newest first, each with its subject. |
| `folder` | The person `left` these uncommitted files, and `found` those. |
| `fault`, `healed` | `what` was done to `target`, or undone. |
| `phase` | The run goes on to `name`: `storm`, `settling`, `idle`, `audit` or `end`. |
| `stuck` | A part of the run gave up, and `why`. |

A member is `WORKSPACE/HANDLE`. Every text has a tag, such as `~7.12~`, by which it is known anywhere.
"""

import json
import re
import time
from collections import defaultdict
from types import SimpleNamespace

TAG = re.compile(r"~\d+\.\d+~")


def tags_in(value):
    return set(TAG.findall(json.dumps(value)))


class History:
    def __init__(self, seed):
        self.seed, self.entries, self._by_kind = seed, [], defaultdict(list)

    def add(self, kind, **fields):
        entry = SimpleNamespace(**{"n": len(self.entries), "at": time.time(), "kind": kind} | fields)
        self.entries.append(entry)
        self._by_kind[kind].append(entry)
        return entry

    def new_tag(self, readers):
        return self.add("tag", tag=f"~{self.seed}.{len(self.entries)}~", readers=sorted(readers)).tag

    def count(self, kind):
        return len(self._by_kind[kind])

    def of(self, kind, **fields):
        return [entry for entry in self._by_kind[kind] if fields.items() <= vars(entry).items()]

    def save(self, path):
        path.write_text("".join(json.dumps(vars(entry)) + "\n" for entry in self.entries))

    @classmethod
    def load(cls, path):
        history = cls(None)
        for line in path.read_text().splitlines():
            history.add(**json.loads(line))
        return history
