"""A pod as a computer: giving an agent its own, and waiting for one to start."""

import asyncio

from crewroom.agents import computers
from crewroom.agents.pod_shapes import POD_ADDED, POD_NEEDED, POD_PROBLEMS, NewPod, WhichPod
from crewroom.agents.shapes import Agent
from crewroom.kernel.calls import Change, Node
from crewroom.kernel.ids import POD, new_id
from crewroom.kernel.refusals import Conflict
from crewroom.kernel.secrets import token_hash
from crewroom.people.handles import EVERYONE

_PATIENCE_SECONDS = 60
_LOOK_SECONDS = 0.3


def is_asked_for(change: Change, ref: str | None) -> bool:
    """With no built-in computer, a pod is the default."""
    settings = change.node.settings
    if ref is None:
        return settings.has_pods and settings.built_in_computer == "off"
    return computers.means_a_pod(ref.strip())


async def find(change: Change, agent: str) -> str | None:
    found: str | None = await change.db.fetchval(
        "SELECT id FROM pods JOIN computers ON id = computer WHERE agent = $1 AND NOT revoked", agent
    )
    return found


async def own(change: Change, agent: Agent) -> str:
    """The one that it had before, with its files, or else a new one."""
    settings = change.node.settings
    if not settings.has_pods:
        raise Conflict(
            "pods_off", "This server runs no pods. Ask the operator to set them up, or pick another computer."
        )
    await change.db.execute("SELECT pg_advisory_xact_lock(hashtext($1))", f"pods of {change.workspace}")
    if known := await find(change, agent.handle):
        return known
    if await change.db.fetchval("SELECT count(*) FROM pods WHERE NOT deleting") >= settings.pod_limit:
        raise Conflict(
            "pod_limit",
            f"This workspace has all the pods that it may ({settings.pod_limit}). "
            "Delete one on the Computers page, or ask the operator for more.",
        )
    computer = new_id(POD)
    await change.db.execute(
        "INSERT INTO computers (id, name, owner, may_place, may_command) VALUES ($1, $2, $3, '{}', $4)",
        *(computer, await computers.free_name(change, f"pod-{agent.handle}"), agent.owner, [EVERYONE]),
    )
    await change.emit(POD_ADDED, NewPod(computer=computer, agent=agent.handle))
    await computers.announce(change, computer)
    return computer


async def set_credential(change: Change, computer: str, credential: str | None) -> None:
    await change.db.execute(
        "UPDATE computers SET credential_hash = $2 WHERE id = $1",
        *(computer, credential and token_hash(credential)),
    )


async def until_running(node: Node, computer: str) -> None:
    """Starts it if need be, and keeps it from counting as idle."""
    workspace = await node.pool.fetchval("SELECT workspace_of_computer($1)", computer)
    for _ in range(round(_PATIENCE_SECONDS / _LOOK_SECONDS) if workspace else 0):
        async with node.change(workspace) as change:
            await change.emit(POD_NEEDED, WhichPod(computer=computer))
            found = await computers.by_id(change, computer)
        computers.require_paired(found)
        if found.pod and found.pod.state == "running" and found.online:
            return
        if found.pod and found.pod.problem and not found.online:
            raise Conflict(found.pod.problem, POD_PROBLEMS[found.pod.problem])
        await asyncio.sleep(_LOOK_SECONDS)
    raise Conflict("pod_starting", "The pod is still starting. Try again in a moment.")
