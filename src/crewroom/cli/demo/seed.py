"""Furnishes the demo through the public API, as any outside program could."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from crewroom.cli.admin import sign_in_link, token_for
from crewroom.cli.client import Client
from crewroom.cli.demo import launch, lore, opening
from crewroom.cli.demo.cast import CREW, HANDLES
from crewroom.cli.demo.model import MODEL_PREFIX, SMALL_MODEL
from crewroom.cli.demo.sample import CHECK
from crewroom.cli.demo.waiting import until
from crewroom.cli.home import Running

_PROVIDER = "Scripted"
_TOPIC = "A little bill splitter. The agents' words and edits are scripted; all else really runs."
# In dollars for a million tokens, so that Usage has costs to show.
_MADE_UP_PRICES = {"input_price": 1, "output_price": 5}


def seed(running: Running, model_url: str, project: Path, smtp_port: int, settled: Callable[[], None]) -> str:
    """Returns a sign-in link, while the crew sets to work. `settled` is called when its first plan ends."""
    maya, ben = (Client(running.url, token_for(running, "demo", who), local=True) for who in ("maya", "ben"))
    maya.call("workspace_update", name="Demo")
    maya.call("member_update", name="Maya", title="You")
    ben.call("member_update", name="Ben", title="Your scripted colleague")
    _hire(maya, model_url)

    maya.call("project_create", name="tipjar", path=str(project), branch="main", check=CHECK)
    room = maya.call("room_create", name="tipjar", members=[*HANDLES, "ben"], topic=_TOPIC)["id"]
    maya.call("room_update", room=room, lead="scout")
    # Whichever room a visitor asks in, the sample project is at hand.
    for each in [room, *(maya.call("room_direct", member=handle)["id"] for handle in HANDLES)]:
        maya.call("room_project", room=each, project="tipjar")

    lore.write_down(maya, ben)
    launch.prepare(maya, ben)
    threading.Thread(target=opening.play, args=[maya, ben, room, smtp_port, settled], daemon=True).start()
    return sign_in_link(running)


def _hire(maya: Client, model_url: str) -> None:
    maya.call("provider_create", name=_PROVIDER, api="openai-chat", base_url=model_url)
    for model in [*(MODEL_PREFIX + handle for handle in HANDLES), SMALL_MODEL]:
        maya.call("model_update", model=f"{_PROVIDER}/{model}", **_MADE_UP_PRICES)

    def online() -> list[Any]:
        return [computer for computer in maya.call("computer_list")["computers"] if computer["online"]]

    (computer,) = until(online, "The built-in computer did not start")
    # With no sandbox every command would ask, and nobody is here yet to allow the script's own.
    usual = {"engine": "managed", "autonomy": "auto" if computer["facts"]["sandbox"] else "full"}
    for agent in CREW:
        maya.call("agent_create", **(usual | agent), model=f"{_PROVIDER}/{MODEL_PREFIX}{agent['handle']}")
    maya.call("triage_set", engine="managed", model=f"{_PROVIDER}/{SMALL_MODEL}")
