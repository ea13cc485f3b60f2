"""A turn as a few lines: what it thought, each tool, and their times."""

from datetime import datetime
from typing import Any

from crewroom.agents import turns
from crewroom.bridges import words
from crewroom.bridges.bridge import Progress
from crewroom.bridges.shapes import Language
from crewroom.kernel.calls import Change

Step = dict[str, Any]

_SHOWN = 10
_OUTCOMES = {"answered": "done", "passed": "done", "cancelled": "stopped", "failed": "failed"}


async def of_turn(change: Change, turn_id: str | None, language: Language) -> tuple[str, Progress] | None:
    """In Markdown as it stands, and as lines that only grow."""
    found = await turns.select(change, "id = $1", turn_id)
    if not found:
        return None
    turn = found[0]
    ((now, waits),) = await change.db.fetch(
        "SELECT now(), EXISTS (SELECT FROM approvals WHERE turn = $1 AND state = 'pending')", turn.id
    )
    rows = await change.db.fetch(
        """
        SELECT kind, left(tool, 40) AS tool, status, started_at, updated_at,
            left(CASE WHEN kind = 'tool' THEN title ELSE output END, 81) AS about
        FROM steps WHERE turn = $1 AND kind IN ('thinking', 'tool') ORDER BY updated_at, position
        """,
        turn.id,
    )
    steps = [dict(row) for row in rows]
    ended = [_line(step, step["updated_at"]) for step in steps if step["status"] != "running"]
    if turn.ended_at:
        outcome = f"turn_{_OUTCOMES.get(turn.state, 'interrupted')}"
        last = [words.plain(language, outcome, time=_time(turn.started_at, turn.ended_at))]
    elif waits:
        # With no clock in it, nothing is edited for as long as the person takes.
        last = [f"⏸ {words.plain(language, 'awaits_approval')}"]
    else:
        since = steps[-1]["updated_at"] if steps else turn.started_at
        last = [_line(step, now) for step in steps if step["status"] == "running"][:_SHOWN]
        last = last or [f"💭 {words.plain(language, 'thinking')} · {_time(since, now)}"]
    hidden = [words.plain(language, "earlier", count=len(ended) - _SHOWN)] * (len(ended) > _SHOWN)
    lines = [f"**@{words.literal(turn.agent)}**", *map(words.literal, [*hidden, *ended[-_SHOWN:], *last])]
    growing = (f"@{turn.agent}", *_as_they_came(steps), *last * (not turn.live))
    return "\n".join(lines), Progress(growing, done=not turn.live)


def _as_they_came(steps: list[Step]) -> list[str]:
    lines = [(step["started_at"], f"▸ {_what(step)}") for step in steps if step["kind"] == "tool"]
    for step in steps:
        if step["status"] != "running":
            brief = {**step, "about": ""} if step["kind"] == "tool" else step
            lines.append((step["updated_at"], _line(brief, step["updated_at"])))
    return [line for _, line in sorted(lines, key=lambda each: each[0])]


def _what(step: Step) -> str:
    about = " ".join(step["about"][:80].split()) + "…" * (len(step["about"]) > 80)
    return ": ".join(dict.fromkeys(filter(None, (step["tool"], about))))


def _line(step: Step, until: datetime) -> str:
    if step["kind"] == "thinking":
        return f"💭 {_what(step)}"
    mark = {"running": "⏳", "ok": "✓", "error": "✗"}[step["status"]]
    return f"{mark} {_what(step)} · {_time(step['started_at'], until)}"


def _time(since: datetime, until: datetime) -> str:
    seconds = max((until - since).total_seconds(), 0)
    if seconds < 10:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"
