"""Taking a page from the end of a long history."""


def limit_in_order(rows: str) -> str:
    """A LIMIT whose size the planner cannot see, so that it walks the index that has the order.

    When it takes a workspace for smaller than the page, as it does without statistics or with a plan that was
    made for another workspace, it would otherwise read and sort everything.
    """
    return f"LIMIT (SELECT {rows}::integer)"
