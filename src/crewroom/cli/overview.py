"""`crewroom admin overview`: every node and workspace, in numbers."""

from typing import Any

from crewroom.cli.admin import operator_at
from crewroom.cli.tables import age, as_json, table


def print_overview(home: str | None, url: str | None, link: bool, json: bool) -> None:
    operator = operator_at(home, url)
    if link:
        print(operator.call("operator_pass")["url"])
        return
    view = operator.call("operator_overview")
    while view["next"]:
        page = operator.call("operator_overview", offset=view["next"])
        view |= {"workspaces": view["workspaces"] + page["workspaces"], "next": page["next"]}
    print(as_json(view) if json else _as_text(view))


def _as_text(view: dict[str, Any]) -> str:
    nodes = [(node["name"], node["version"], age(node["started_at"])) for node in view["nodes"]]
    heading = (
        "WORKSPACE",
        "PEOPLE",
        "AGENTS",
        "MESSAGES",
        "FILES",
        "THIS MONTH",
        "ACTIVE",
        "WAITING",
        "FAILED",
    )
    return "\n\n".join(
        [
            f"Crewroom {view['version']} on PostgreSQL {view['postgres']}, {_size(view['database_bytes'])}",
            table([("NODE", "VERSION", "UP"), *nodes]),
            table([heading, *map(_row, view["workspaces"])]),
        ]
    )


def _row(workspace: dict[str, Any]) -> tuple[object, ...]:
    return (
        *(workspace["slug"], workspace["people"], workspace["agents"], f"{workspace['messages']:,}"),
        _size(workspace["file_bytes"]),
        f"${workspace['month_cost']:,.2f}",
        f"{age(workspace['active_at'])} ago" if workspace["active_at"] else "never",
        *(sum(workspace[part].values()) for part in ("waiting", "failures")),
    )


def _size(count: int) -> str:
    return f"{count / 2**20:,.1f} MB"
