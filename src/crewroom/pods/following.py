"""What starts and stops a pod. None of it runs a query for a turn on any other computer."""

from crewroom.agents.computer_shapes import COMPUTER_REVOKED, COMPUTER_UPDATED, ComputerChanged
from crewroom.agents.pod_shapes import POD_ADDED, POD_NEEDED, NewPod, WhichPod
from crewroom.agents.shapes import AGENT_UPDATED, TURN_UPDATED, Agent, Turn
from crewroom.attention import upkeep
from crewroom.kernel import duties
from crewroom.kernel.calls import Change, Node, reacts_to
from crewroom.kernel.ids import is_pod
from crewroom.pods import store
from crewroom.pods.reconciling import DUTY

# A rough look, which is made on every sweep of every workspace.
_MAY_BE_NEEDED = """
    SELECT FROM pods WHERE state = 'stopped'
        AND (agent IN (SELECT agent FROM asks) OR computer IN (SELECT computer FROM jobs))
"""


@upkeep.chore(_MAY_BE_NEEDED)
async def start_those_with_work(node: Node, workspace: str) -> None:
    async with node.change(workspace) as change:
        for (computer,) in await change.db.fetch(
            f"SELECT computer FROM pods WHERE state = 'stopped' AND NOT {store.REVOKED} AND {store.HAS_WORK}"
            " ORDER BY computer"
        ):
            await store.start(change, computer)


@reacts_to(POD_ADDED)
async def add(change: Change, pod: NewPod) -> None:
    await change.db.execute("INSERT INTO pods (computer, agent) VALUES ($1, $2)", pod.computer, pod.agent)


@reacts_to(POD_NEEDED)
async def start_for_a_question(change: Change, pod: WhichPod) -> None:
    await store.start(change, pod.computer)


@reacts_to(COMPUTER_UPDATED)
async def look_again(change: Change, changed: ComputerChanged) -> None:
    if is_pod(changed.computer):
        await duties.schedule(change, DUTY, changed.computer)


@reacts_to(COMPUTER_REVOKED)
async def drop_its_keys(change: Change, revoked: ComputerChanged) -> None:
    if is_pod(revoked.computer):
        await store.update(
            change, revoked.computer, "sealed_variables = NULL, variable_names = '{}', retry_at = NULL"
        )


@reacts_to(TURN_UPDATED)
async def count_idleness_from_now(change: Change, turn: Turn) -> None:
    if is_pod(turn.computer) and not turn.live:
        await store.note_use(change, turn.computer)


@reacts_to(AGENT_UPDATED)
async def stop_what_it_left(change: Change, agent: Agent) -> None:
    for (computer,) in await change.db.fetch(
        "SELECT computer FROM pods WHERE agent = $1 AND state <> 'stopped' AND computer IS DISTINCT FROM $2",
        *(agent.handle, agent.computer if agent.active else None),
    ):
        await store.update(change, computer, "stop_asked = true")
