"""`crewroom task create --wait` and `crewroom task wait`: the exit status tells the result."""

import asyncio
import json
import signal

import pytest

from tests.support.board import claim, deliver, until_task
from tests.support.commands import refusal
from tests.support.model_server import fails, runs, says
from tests.support.terminal import Terminal

CREATE = ("task", "create", "--name", "Compare queues", "--wait")


async def test_the_crew_takes_a_task_and_its_answer_alone_goes_to_stdout(crew):
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", [runs("echo looking"), says("Redis.\n\n  It is \x1b[31mquick.")])

    done = await Terminal(maya).run(
        *CREATE, "--description", "-", "--priority", 8, stdin="\ufeffOnly 队列.\r\n"
    )

    assert (done.returncode, done.stdout) == (0, "Redis.\n\n  It is \ufffd[31mquick.\n")
    assert "routed for @scout" in done.stderr and "T-1 is delivered." in done.stderr
    task = await maya.call("worklist_get", task="T-1")
    assert (task["description"], task["priority"], task["state"]) == ("Only 队列.", 8, "delivered")


async def test_a_wait_outlasts_a_restart_and_can_accept(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    waiting = await Terminal(maya).start(*CREATE, "--assign-to", "@bot", "--accept", "--json")
    await waiting.until_it_says("waits for @bot to claim it")

    await crew.stop_server()
    await waiting.until_it_says("Trying again")
    await crew.start_server()
    await waiting.until_it_says("Connected again")
    await deliver(bot, {"id": "T-1"}, "Postgres.")

    done = await waiting.ended()
    result = json.loads(done.stdout)
    assert (done.returncode, result["result"], result["answer"]) == (0, "done", "Postgres.")
    assert (result["task"]["state"], result["delivery"]["accepted_by"]) == ("closed", "maya")
    assert done.stderr.count("created by @maya") == 1


async def test_a_question_a_timeout_and_a_cancellation_each_have_their_status(crew):
    maya = await crew.person("maya")
    bot, terminal = await crew.external(maya, "bot"), Terminal(maya)
    late = await terminal.run(*CREATE, "--assign-to", "bot", "--timeout", 1)
    assert (late.returncode, late.stdout) == (5, "")

    await bot.call(
        "dispatch_ask", task="T-1", receipt=await claim(bot, {"id": "T-1"}), question="Which ones?"
    )
    asked = await terminal.run("task", "wait", "t-1")
    assert asked.returncode == 4 and "@bot asks: Which ones?" in asked.stderr

    await maya.call("worklist_close", task="T-1")
    cancelled = await terminal.run("task", "wait", "1", "--json")
    assert (cancelled.returncode, json.loads(cancelled.stdout)["code"]) == (3, "cancelled")


async def test_a_halt_fails_and_an_approval_needs_a_person(crew):
    maya = await crew.person("maya")
    await maya.call("routing_set", retries=0)
    await crew.agent(maya, "broken", [fails(400, "No such tool.")])
    await crew.agent(maya, "careful", [runs("touch notes")], autonomy="manual")

    halted, asking = await asyncio.gather(
        *(Terminal(maya).run(*CREATE, "--assign-to", agent) for agent in ("broken", "careful"))
    )

    assert halted.returncode == 3 and "No such tool" in halted.stderr and "dispatch retry" in halted.stderr
    assert asking.returncode == 4 and "approve a tool call" in asking.stderr


async def test_ctrl_c_leaves_the_task_running_and_says_so(crew):
    maya = await crew.person("maya")
    bot = await crew.external(maya, "bot")
    waiting = await Terminal(maya).start(*CREATE, "--assign-to", "bot")
    await waiting.until_it_says("waits for @bot")
    await claim(bot, {"id": "T-1"})
    await waiting.until_it_says("claimed by @bot")

    waiting.process.send_signal(signal.SIGINT)

    done = await waiting.ended()
    assert done.returncode == 130 and "T-1 is still running. `crewroom task wait T-1`" in done.stderr
    await until_task(maya, {"id": "T-1"}, state="active")


@pytest.mark.full
async def test_a_wait_ends_when_its_token_is_revoked(crew):
    maya, leo = await crew.person("maya"), await crew.person("leo")
    waiting = await Terminal(leo).start(*CREATE)
    await waiting.until_it_says("Add one, and it starts by itself")

    await maya.call("member_remove", member="leo")

    assert "signed_out" in refusal(await waiting.ended())
