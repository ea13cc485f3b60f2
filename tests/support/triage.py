"""A room whose small model is scripted."""

import json

from tests.support.model_server import says


def picks(*agents, order="together", why="It fits."):
    return says(json.dumps({"wake": agents, "order": order, "why": why}))


async def room_with_triage(crew, maya, script, handles=("scout", "forge"), start=True, **settings):
    for handle in handles:
        await crew.agent(maya, handle, [says(f"{handle} here")], start=start, title=f"The {handle}")
    crew.model.script("small", script)
    await maya.call("triage_set", engine="managed", model="openai-chat/small", **settings)
    return await maya.room("dev", *handles)
