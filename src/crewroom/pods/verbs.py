"""Starting, stopping and deleting a pod, and giving it its engine's keys."""

import json
from typing import Annotated

from pydantic import Field, StringConstraints

from crewroom.agents import computer_verbs, computers
from crewroom.agents.computer_shapes import Computer, ComputerView
from crewroom.kernel.calls import Call
from crewroom.kernel.refusals import BadInput, Conflict, Forbidden
from crewroom.kernel.shapes import Done, Id, Input
from crewroom.kernel.verbs import verb
from crewroom.pods import store

MOST_VARIABLES = 50
_OURS = ("HOME", "PATH")
_OUR_PREFIXES = ("CREWROOM_", "PYTHON", "LD_")

VariableName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$", max_length=100)]
VariableValue = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4_000)]


class WhichPod(Input):
    computer: Id
    """The pod's id or name, from the list of computers."""


class SetVariable(WhichPod):
    name: VariableName
    value: VariableValue | None = Field(default=None, repr=False)
    """It is never shown again. Null removes the variable."""


async def _to_manage(call: Call, ref: str) -> Computer:
    computer = await computers.named(call, ref)
    if computer.pod is None:
        raise BadInput("not_a_pod", f"{computer.name} is not a pod. Pick one from the list of computers.")
    if computer.owner != call.caller.handle and not call.caller.is_admin:
        raise Forbidden(
            "not_your_computer", f"Only {computers.keeper(computer)} or an admin can do that to this pod."
        )
    return computer


@verb("pod_start", risk="normal")
async def start_pod(call: Call, args: WhichPod) -> ComputerView:
    """Start a pod ahead of its work, or try a failed one again without waiting."""
    computer = await _to_manage(call, args.computer)
    computers.require_paired(computer)
    await store.start(call, computer.id)
    await store.update(call, computer.id, "retry_at = NULL, stop_asked = stop_asked AND state = 'running'")
    return await computers.view(call, computer.id)


@verb("pod_stop", risk="normal")
async def stop_pod(call: Call, args: WhichPod) -> ComputerView:
    """Stop a pod as soon as it has no work. Its files stay, and new work starts it again."""
    computer = await _to_manage(call, args.computer)
    await store.update(call, computer.id, "stop_asked = true, retry_at = NULL", only_if="state <> 'stopped'")
    return await computers.view(call, computer.id)


@verb("pod_variable", risk="dangerous")
async def set_variable(call: Call, args: SetVariable) -> ComputerView:
    """Set or remove an environment variable of your pod, such as its engine's key. The next start has it."""
    computer = await computers.for_owner(call, (await _to_manage(call, args.computer)).id)
    if args.name in _OURS or args.name.startswith(_OUR_PREFIXES):
        raise BadInput("reserved_variable", f"The pod needs {args.name} as it is. Pick another name.")
    changed = await store.variables(call, computer.id) | {args.name: args.value}
    variables = {name: value for name, value in changed.items() if value}
    if len(variables) > MOST_VARIABLES:
        raise Conflict("too_many_variables", f"A pod has at most {MOST_VARIABLES} variables. Remove one.")
    await store.update(
        call,
        computer.id,
        "variable_names = $2, sealed_variables = $3, stop_asked = state <> 'stopped'",
        *(sorted(variables), call.node.keys.seal(json.dumps(variables).encode())),
    )
    return await computers.view(call, computer.id)


@verb("pod_delete", risk="always_confirm")
async def delete_pod(call: Call, args: WhichPod) -> Done:
    """Delete a pod for good, with its volume: all its files and engine logins."""
    computer = await _to_manage(call, args.computer)
    # Waits for an agent that is being placed there.
    await call.db.execute("SELECT FROM computers WHERE id = $1 FOR NO KEY UPDATE", computer.id)
    resident = await call.db.fetchval(
        "SELECT handle FROM agents JOIN members USING (workspace_id, handle) WHERE active AND computer = $1",
        computer.id,
    )
    if resident and not computer.revoked:
        raise Conflict("pod_in_use", f"@{resident} runs in this pod. Move or remove the agent first.")
    await computer_verbs.revoke_computer(call, computer_verbs.Revoke(computer=computer.id))
    await store.update(call, computer.id, "deleting = true, state = 'stopping', retry_at = NULL")
    return Done()
