"""What the workspaces have set up: providers, agents and mailboxes. No model is called."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from typing import TypeVar
from urllib.parse import urlsplit

from crewroom.admin.checkup.findings import Diagnosis, State, found
from crewroom.agents import computers, roster
from crewroom.agents.computer_questions import Questions
from crewroom.agents.computer_shapes import Computer
from crewroom.agents.pod_shapes import POD_PROBLEMS
from crewroom.agents.shapes import Agent
from crewroom.kernel.calls import Change, Node
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import Refusal
from crewroom.models import catalog
from crewroom.models import providers as stored
from crewroom.models.failures import ProviderFailure
from crewroom.models.providers import Endpoint
from crewroom.people import workspaces
from crewroom.wire.link import Inspect

Item = TypeVar("Item")

_AT_ONCE = 32
_SECONDS = 20
_MOST_NAMED = 5


async def _everywhere(node: Node, read: Callable[[Change], Awaitable[list[Item]]]) -> list[tuple[str, Item]]:
    """Each with the words that say which workspace it is in, if there are several."""
    every, items = await workspaces.ids_by_slug(node), list[tuple[str, Item]]()
    for slug, workspace in every.items():
        async with node.change(workspace) as change:
            items += [(f"In {slug}: " if len(every) > 1 else "", item) for item in await read(change)]
    return items


async def providers(node: Node) -> list[Diagnosis]:
    async def read(change: Change) -> list[Endpoint]:
        return [
            (await stored.endpoint_for(change, f"{each.name}/")).endpoint
            for each in await stored.every(change)
        ]

    async def tried(where: str, endpoint: Endpoint) -> Diagnosis:
        try:
            async with places:
                models = await catalog.models(endpoint)
        except ProviderFailure as failure:
            # A path may hold a key, and this is text that people pass on.
            parts = urlsplit(endpoint.base_url)
            why = failure.message.replace(endpoint.base_url, f"{parts.scheme}://{parts.netloc}")
            return found("providers", "warning" if "lists no models" in why else "failed", where + why)
        return found("providers", "ok", f"{where}{endpoint.name} answers. Models: {len(models):,}.")

    places, every = asyncio.Semaphore(_AT_ONCE), await _everywhere(node, read)
    none = "None is set up. Only the managed engine needs one: add it in Settings, under Models."
    return await asyncio.gather(*(tried(*each) for each in every)) or [found("providers", "skipped", none)]


async def mailboxes(node: Node) -> list[Diagnosis]:
    """As the last look found them, since another would take mail in."""

    async def read(change: Change) -> list[tuple[str, str | None]]:
        rows = await change.db.fetch("SELECT agent, problem FROM imap_accounts ORDER BY agent")
        return [(row["agent"], row["problem"]) for row in rows]

    return [
        found("mailboxes", "failed", f"{where}The mailbox of @{agent} cannot be read. {problem}")
        if problem
        else found("mailboxes", "ok", f"{where}The mailbox of @{agent} was read at the last look.")
        for where, (agent, problem) in await _everywhere(node, read)
    ]


async def agents(node: Node) -> list[Diagnosis]:
    async def read(change: Change) -> list[tuple[Agent, Computer, str]]:
        known = {each.id: each for each in await computers.everyone(change)}
        return [
            (agent, known[agent.computer], await _model_problem(change, agent))
            for agent in await roster.everyone(change)
            if agent.active and agent.computer and not agent.paused
        ]

    every = await _everywhere(node, read)
    if not every:
        return [found("agents", "skipped", "No agent runs on a computer. Add one on the Agents page.")]
    alike = {_what_runs(agent): (agent, computer) for _, (agent, computer, _) in every}
    verdicts = dict(
        zip(alike, await asyncio.gather(*(_verdict(node, *each) for each in alike.values())), strict=True)
    )
    handles = defaultdict[tuple[str, State, str], list[str]](list)
    for where, (agent, _, problem) in every:
        state, why = verdicts[_what_runs(agent)]
        handles[where, "failed" if problem else state, problem or why].append(f"@{agent.handle}")
    return [
        found("agents", state, f"{where}{_some(names)}: {why}")
        for (where, state, why), names in handles.items()
    ]


def _what_runs(agent: Agent) -> tuple[str | None, ...]:
    return agent.computer, agent.engine, agent.command


def _some(names: list[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")


async def _model_problem(change: Change, agent: Agent) -> str:
    try:
        if agent.engine == "managed":
            await stored.resolve(change, agent.model or "")
    except Refusal as refusal:
        return refusal.message
    return ""


async def _verdict(node: Node, agent: Agent, computer: Computer) -> tuple[State, str]:
    if computer.pod and not computer.online:
        # A question would start it.
        if computer.pod.problem:
            return "failed", POD_PROBLEMS[computer.pod.problem]
        return "skipped", "Its pod is stopped until it is needed."
    try:
        computers.require_paired(computer)
        question = Inspect(question=new_id("question"), command=agent.command)
        async with asyncio.timeout(_SECONDS):
            reply = await node.part(Questions).ask(computer.id, question)
    except TimeoutError:
        return "warning", f"{computer.name} is linked, and does not answer. Restart Crewroom on it."
    except Refusal as refusal:
        return "failed" if computer.revoked else "warning", f"On {computer.name}. {refusal.message}"
    engine = computers.engine_among(reply.facts, agent.engine, agent.command)
    if problem := reply.problem or (engine and engine.problem):
        return "failed", f"On {computer.name}. {problem}"
    return "ok", f"Ready on {computer.name}."
