"""A pod that cannot start while work waits for it, for its owner and for admins."""

from crewroom.agents.pod_shapes import POD_PROBLEMS
from crewroom.attention import inbox
from crewroom.attention.inbox import LIMIT, InboxItem
from crewroom.kernel.calls import Call, Change
from crewroom.pods import store


@inbox.source(rank=42, dismissible=True)
async def stuck_pods(call: Call) -> list[InboxItem]:
    rows = await call.db.fetch(
        f"""
        SELECT computer, agent, problem, since FROM pods JOIN computers ON id = computer, LATERAL (
            SELECT least(
                (SELECT min(created_at) FROM asks WHERE asks.agent = pods.agent),
                (SELECT min(created_at) FROM jobs WHERE jobs.computer = pods.computer)
            ) AS since
        ) oldest
        WHERE problem = pod_obstacle(computer) AND NOT revoked AND ($2 OR owner = $1)
            AND since IS NOT NULL AND {store.HAS_WORK}
        ORDER BY since {LIMIT}
        """,
        *(call.caller.handle, call.caller.is_admin),
    )
    return [
        InboxItem(
            id=f"pod_stuck:{computer}:{since.timestamp()}",
            kind="pod_stuck",
            title=f"The pod of @{agent} cannot start, and work waits for it",
            code=problem,
            reason=POD_PROBLEMS[problem],
            member=agent,
            values={"computer": computer},
            since=since,
        )
        for computer, agent, problem, since in rows
    ]


async def tell_its_keepers(change: Change, computer: str) -> None:
    for (person,) in await change.db.fetch(
        "SELECT handle FROM members WHERE kind = 'person' AND active"
        " AND (role <> 'member' OR handle = (SELECT owner FROM computers WHERE id = $1))",
        computer,
    ):
        await inbox.announce(change, person)
