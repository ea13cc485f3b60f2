"""The demo's scripted model, which reads a request and answers from the scenes."""

import re
from contextlib import AbstractContextManager

from crewroom.attention import prompts
from crewroom.cli.demo import crew_scenes, post, scenes, task_scenes
from crewroom.cli.demo.moves import Result, next_move
from crewroom.cli.scripted_model import Json, Say, ScriptedModel, Use, serve_script
from crewroom.cli.scripted_reading import floor_is_back, last_asked, messages_in, was_held

MODEL_PREFIX = "scripted-"
SMALL_MODEL = f"{MODEL_PREFIX}triage"
_IN_A_TASK = re.compile(r'<room [^>]*kind="task"')
_ENDING = re.compile(r"\s*\[exit code (\d+)\]\Z")


def scripted_model(agents: list[str]) -> AbstractContextManager[ScriptedModel]:
    return serve_script([*(MODEL_PREFIX + agent for agent in agents), SMALL_MODEL], _answer)


def _answer(request: Json) -> Say | Use:
    if request["model"] == SMALL_MODEL:
        return crew_scenes.triage(messages_in(request["messages"][-1]["content"])[-1])
    if not request.get("tools"):
        return Say("", "I am scripted, so there is nothing to remember.")
    prompt, results = "", list[Result]()
    for message in request["messages"]:
        # Talk that is not for the agent comes in the middle of its scene, and must not restart that.
        if message["role"] == "user" and not _is_aside(message["content"]):
            prompt, results = message["content"], []
        elif message["role"] == "tool":
            results.append(_result(message["content"]))
    if was_held(prompt):
        return Say("Someone spoke meanwhile, and my answer still stands.", "[keep]")
    if f"Subject: {post.SUBJECT}" in last_asked(prompt):
        return post.REPLY
    agent = request["model"].removeprefix(MODEL_PREFIX)
    asked = last_asked(prompt)
    since = prompt.rpartition(" for-you>")[2]
    if "The floor passes in turn" in since:
        return crew_scenes.on_the_floor(agent, asked, messages_in(since), again=floor_is_back(since))
    if _IN_A_TASK.search(prompt):
        # Once the answer has woken it, the question is in an earlier turn.
        has_asked = sum(message["role"] == "tool" for message in request["messages"]) > len(results)
        return next_move(task_scenes.in_a_task(prompt, has_asked=has_asked), results)
    return next_move(scenes.in_chat(agent, asked), results)


def _is_aside(text: str) -> bool:
    return text == prompts.NUDGE or (text.startswith("This was said") and not last_asked(text))


def _result(text: str) -> Result:
    ending = _ENDING.search(text)
    return Result(text[: ending.start()], int(ending[1])) if ending else Result(text, None)
