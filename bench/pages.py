"""The calls that the web app makes for each page, and what a seeded year must show in them."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

Calls = list[tuple[str, dict[str, Any]]]

_PAGE = 50
_BLOCK = 200
_ZONE = "Asia/Kolkata"


def calls_of_pages(room: str, last_seq: int) -> dict[str, Calls]:
    midnight = datetime.now(ZoneInfo(_ZONE)).replace(hour=0, minute=0, second=0, microsecond=0)
    return {
        "History page": [
            *_history(room, last_seq),
            *_history(room, last_seq // 2, before=last_seq // 2),
            ("memory_sources", {"room": room}),
            ("turn_list", {"live": True, "limit": 200}),
            ("request_list", {"open": True, "limit": 1000}),
            ("approval_list", {}),
        ],
        "Sidebar": [("room_list", {})],
        "Board": [
            ("worklist_list", {"limit": 10_000}),
            ("worklist_list", {"states": ["closed"], "limit": 50}),
        ],
        "Needs me": [("inbox_list", {})],
        "Usage page": [
            ("ledger_usage", {"since": (midnight - timedelta(days=29)).isoformat(), "timezone": _ZONE})
        ],
    }


def _history(room: str, seq: int, **place: int) -> Calls:
    after = max(seq - _BLOCK, 0) // _BLOCK * _BLOCK
    return [
        ("chat_read", {"room": room, "top_level": True, "limit": _PAGE, **place}),
        ("request_list", {"room": room, "after": after, "before": after + _BLOCK + 1, "limit": _BLOCK}),
    ]


_SHOWS: dict[str, Callable[..., object]] = {
    "History page": lambda newest, asked, older, *_: (
        len(newest["messages"]) == len(older["messages"]) == _PAGE
        and [len(each["receipts"]) for each in asked["requests"]] == [1] * (_BLOCK // 10)
    ),
    "Sidebar": lambda listed: any(room["unread"] > room["mentions"] > 0 for room in listed["rooms"]),
    "Board": lambda going, closed: len(going["tasks"]) >= 45 and len(closed["tasks"]) == 50,
    "Needs me": lambda inbox: (
        {"question", "delivery", "task_mention"} <= {it["kind"] for it in inbox["items"]}
    ),
    "Usage page": lambda usage: len({row["day"] for row in usage["rows"]}) > 20,
}


def check(page: str, answers: list[Any]) -> None:
    """A page that came out empty would be quick at any size."""
    if not _SHOWS[page](*answers):
        raise AssertionError(f"{page} does not show the seeded history: {str(answers)[:2_000]}")
