"""What in a request still moves by itself, and what waits for someone. With neither, it has finished."""

from dataclasses import dataclass, field

from crewroom.agents import approvals
from crewroom.agents.pod_shapes import POD_PROBLEMS
from crewroom.attention import standings
from crewroom.chat import rooms
from crewroom.kernel.calls import Call
from crewroom.wire.text import shortened
from crewroom.work import deliveries, tasks
from crewroom.work.delegation import authority, survey
from crewroom.work.delegation.shapes import Action, CrewNeed, NeedKind
from crewroom.work.delegation.survey import Survey
from crewroom.work.shapes import Task

_LONGEST_DETAIL = 4_000
_PAUSES = {"budget", "tokens", "cost", "repeating"}
# These do not pass by themselves, or not within the day.
_OBSTACLES = {"asleep", "offline", "computer_revoked", "agent_paused", "agent_cap", "workspace_cap"}
_OBSTACLES |= set(POD_PROBLEMS)
_TASK_OBSTACLES = _OBSTACLES | {"no_fit_agent", "pull_request", "branch_behind"}
_STAGES = {
    "checking": "is being checked",
    "reviewing": "is being reviewed",
    "queued": "is in the merge queue",
}


@dataclass
class Outlook:
    activity: list[str] = field(default_factory=list)
    needs: list[CrewNeed] = field(default_factory=list)

    @property
    def finished(self) -> bool:
        return not (self.activity or self.needs)

    def need(self, id: str, kind: NeedKind, text: str, url: str, detail: str = "", *actions: Action) -> None:
        detail = shortened(detail, _LONGEST_DETAIL)
        self.needs.append(CrewNeed(id=id, kind=kind, text=text, detail=detail, actions=[*actions], url=url))


async def of(call: Call, work: Survey) -> Outlook:
    outlook = Outlook()
    if work.request.triage and work.request.triage.state == "deciding":
        outlook.activity.append(work.request.triage.reason or "Choosing who takes it.")
    await _add_asks(call, work, outlook)
    for plan in work.plans:
        drafts = [task for task in work.tasks if (task.plan, task.state) == (plan.id, "draft")]
        if plan.state == "proposed" and drafts:
            parts = "\n".join(f"{task.name}: {task.title}" for task in drafts)
            text = f"@{plan.author} proposes a plan, which a person must approve: {plan.title}"
            url = f"{call.node.settings.url}/plans/{plan.id}"
            outlook.need(f"{plan.id}:{plan.revision}", "plan", text, url, parts)
    people = await _people(call) if work.tasks else set()
    for task in work.tasks:
        if not _is_set_aside(task, people):
            await _add_task(call, work, task, outlook, people)
    return outlook


async def _add_asks(call: Call, work: Survey, outlook: Outlook) -> None:
    inbox = f"{call.node.settings.url}/needs-me"
    for ask in work.asks:
        agent, standing = ask["agent"], ask["standing"]
        _, reason = standings.in_words(standing, ask["until"], ask["position"])
        if standing in _PAUSES:
            if not any(need.id == f"paused:{ask['request']}" for need in outlook.needs):
                outlook.need(f"paused:{ask['request']}", "paused", reason or "", inbox)
        elif standing in _OBSTACLES:
            outlook.need(f"{standing}:{agent}", "blocked", f"@{agent}: {reason}", work.url)
        elif standing != "approval":
            outlook.activity.append(f"@{agent}: {reason}" if reason else f"@{agent} is {standing}.")
    # An agent may be asked in several rooms, and its standing tells of only one.
    turns = [*work.turns, *(ask["turn"] for ask in work.asks if ask["turn"])]
    for approval in await approvals.select(call, "state = 'pending' AND turn = ANY ($1)", turns):
        if not await rooms.find(call, approval.room):
            text = f"@{approval.agent} waits for an approval in a room that you are not in."
            outlook.need(f"approval:{approval.agent}", "blocked", text, work.url)
            continue
        actions: list[Action] = ["deny"] if work.request.asker == call.caller.handle else []
        if actions and not await authority.objection_to_allowing(call, approval):
            actions.insert(0, "allow")
        text = f"@{approval.agent} wants to use {approval.tool}: {approval.title}"
        outlook.need(approval.id, "approval", text, inbox, approval.detail, *actions)
        outlook.needs[-1].risk = approval.risk


async def _people(call: Call) -> set[str]:
    return {row[0] for row in await call.db.fetch("SELECT handle FROM members WHERE kind = 'person'")}


def _is_set_aside(task: Task, people: set[str]) -> bool:
    """No agent will do more on it: it is closed, stopped, a draft, a card for later, or a person's."""
    if task.state in ("closed", "draft") or (task.halted and task.waits and task.waits.code == "stopped"):
        return True
    unclaimed = task.assignee is None and not task.for_crew
    return task.state in ("open", "active", "on_hold") and (unclaimed or task.assignee in people)


async def _add_task(call: Call, work: Survey, task: Task, outlook: Outlook, people: set[str]) -> None:
    need = await _need_of(call, work, task, people)
    if need is None:
        doing = _STAGES.get(task.stage or "", f"is {task.state}")
        outlook.activity.append(f"{task.name} ({task.title}) {doing}. {_why(task)}".strip())
    elif not (work.stopped_at and task.moved_at < work.stopped_at):
        kind, text, detail = need
        actions: list[Action] = ["answer"] if kind == "question" else []
        outlook.need(f"{task.name}:{kind}", kind, text, survey.task_link(call, task), detail, *actions)


async def _need_of(
    call: Call, work: Survey, task: Task, people: set[str]
) -> tuple[NeedKind, str, str] | None:
    name = f"{task.name} ({task.title})"
    if _is_stuck(task):
        return "blocked", f"{name} cannot go on. {_why(task)}", ""
    if task.waits and task.waits.code == "unclaimed" and await _is_away(call, task.assignee):
        return "blocked", f"{name} is for @{task.assignee}, which is offline or paused.", ""
    if task.state == "on_hold":
        question = await call.db.fetchval(
            "SELECT text FROM task_history WHERE task = $1 AND kind = 'asked' ORDER BY place DESC", task.id
        )
        return "question", f"@{task.assignee} has a question about {name}.", question
    if task.stage == "ready":
        delivery = await deliveries.current(call, task)
        return "delivery", f"@{delivery.author} delivered {name}. A person must accept it.", delivery.answer
    blockers = await tasks.select(call, "id = ANY ($1)", task.blocked_by) if task.blocked_by else []
    if task.state == "open" and any(_is_set_aside(each, people) for each in blockers):
        return "blocked", f"{name} depends on a task that no agent is working on.", ""
    # A task of this request tells of its own need.
    own = {each.id for each in work.tasks}
    for blocker in blockers:
        if task.state == "open" and blocker.id not in own and _waits_for_someone(blocker):
            return "blocked", f"{name} depends on a task that waits for a person.", ""
    return None


async def _is_away(call: Call, agent: str | None) -> bool:
    query = f"SELECT obstacle FROM {standings.AVAILABILITY} agent WHERE handle = $1"
    return await call.db.fetchval(query, agent) in _OBSTACLES


def _is_stuck(task: Task) -> bool:
    return task.halted or bool(task.waits and task.waits.code in _TASK_OBSTACLES)


def _waits_for_someone(task: Task) -> bool:
    return _is_stuck(task) or task.state == "on_hold" or task.stage == "ready"


def _why(task: Task) -> str:
    return task.waits.reason if task.waits else ""
