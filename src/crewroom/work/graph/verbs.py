"""Verbs that read a graph: its outline, then a turn's steps in brief, then one node in full."""

from pydantic import Field

from crewroom.agents import steps, turns
from crewroom.agents.turn_verbs import WhichTurn
from crewroom.chat import messages, rooms
from crewroom.chat.rooms import WhichRoom
from crewroom.kernel.calls import Call
from crewroom.kernel.paging import limit_in_order
from crewroom.kernel.refusals import NotFound
from crewroom.kernel.shapes import Id
from crewroom.kernel.verbs import verb
from crewroom.work.graph import outline, spending
from crewroom.work.graph.shapes import Graph, GraphNode, GraphSteps

STEPS_PER_PAGE = 1_000
# Each finds its few turns by their own index, where the room's would walk through all of its history.
_ONE_TURN = "(SELECT * FROM turns WHERE id = $3 OFFSET 0) turns"
_OF_A_THREAD = "(SELECT * FROM turns WHERE thread = $2 OR asked_by = $2 OFFSET 0) turns"


class GetGraph(WhichRoom):
    thread: Id | None = None
    """Only this thread's turns, and those that its first message woke."""
    turn: Id | None = None
    """Only this turn."""
    before: Id | None = None
    """From the page after this one."""
    limit: int = Field(default=30, ge=1, le=200)
    """How many of the room's own turns."""


class ListSteps(WhichTurn):
    after: int = Field(default=0, ge=0, lt=2**31)
    """A step's `position`."""


class WhichNode(WhichTurn):
    node: str = Field(min_length=1, max_length=600)
    """An `utterance`, or the `key` of a step that has none."""


@verb("graph_get", risk="safe", audience="members")
async def get_graph(call: Call, args: GetGraph) -> Graph:
    """Get the newest turns of a room or a task, with the subagents, tasks and turns that forked from them."""
    room = await rooms.for_member(call, args.room)
    thread = args.thread and (await messages.thread_root(call, room.id, args.thread)).id
    only, before = [each and await turns.for_member(call, each) for each in (args.turn, args.before)]
    among = _ONE_TURN if only else _OF_A_THREAD if thread else "turns"
    rows = await call.db.fetch(
        f"""
        SELECT id FROM {among} WHERE room = $1 AND ($2::text IS NULL OR $2 IN (thread, asked_by))
            AND ($3::text IS NULL OR id = $3)
            AND started_at < (SELECT coalesce($4::timestamptz, 'infinity'))
        ORDER BY started_at DESC {limit_in_order("$5")}
        """,
        *(room.id, thread, only and only.id, before and before.started_at, args.limit + 1),
    )
    roots = [row["id"] for row in rows[: args.limit]]
    return await outline.grown_from(call, room.id, roots, roots[-1] if len(rows) > args.limit else None)


@verb("graph_steps", risk="safe", audience="members")
async def list_steps(call: Call, args: ListSteps) -> GraphSteps:
    """List a turn's steps in brief, with what each utterance cost."""
    turn = await turns.for_member(call, args.turn)
    found = await steps.in_brief(call, turn, args.after, STEPS_PER_PAGE + 1, outline.PREVIEW)
    page = found[:STEPS_PER_PAGE]
    return GraphSteps(
        steps=page,
        spends=await spending.of(call, turn.id, {"", *(step.utterance for step in page)}),
        after=page[-1].position if len(found) > len(page) else None,
    )


@verb("graph_node", risk="safe", audience="members")
async def get_node(call: Call, args: WhichNode) -> GraphNode:
    """Get one utterance in full: its thinking, text, tool calls and results, with its tokens and cost."""
    turn = await turns.for_member(call, args.turn)
    if not (found := await steps.of_a_node(call, turn, args.node)):
        raise NotFound("no_such_node", "That turn has no such node. List its steps with graph_steps.")
    (row,) = await call.db.fetch(
        f"""
        SELECT {spending.SPEND} AS spend, coalesce(array_agg(DISTINCT model), '{{}}') AS models, coalesce((
            SELECT max(updated_at) FROM steps WHERE turn = $1 AND within = $3 AND updated_at < $4
        ), (SELECT started_at FROM steps WHERE turn = $1 AND key = $3), $5) AS asked_at
        FROM ledger WHERE turn_id = $1 AND utterance = $2
        """,
        *(turn.id, args.node, found[0].within, found[0].started_at, turn.started_at),
    )
    return GraphNode(steps=found, **row)
