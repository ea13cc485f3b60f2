"""The verb that searches everything at once."""

from crewroom.chat import terms
from crewroom.chat.reading import fitting_a_model
from crewroom.kernel.calls import Call
from crewroom.kernel.verbs import verb
from crewroom.search.kinds import FINDERS
from crewroom.search.shapes import Hit, HitKind, Hits, SearchWorkspace


@verb("workspace_search", risk="safe", audience="everyone")
async def search_workspace(call: Call, args: SearchWorkspace) -> Hits:
    """Find the tasks, documents, memory, mail and messages that have all of these words."""
    hits: list[Hit] = []
    more: set[HitKind] = set()
    for kind in _kinds_asked(args) if terms.wanted(args.query) else []:
        found, has_more = await FINDERS[kind](call, args)
        hits += found
        if has_more:
            more.add(kind)
    given = fitting_a_model(call, hits)
    more.update(hit.kind for hit in hits[len(given) :])
    return Hits(hits=given, more=[kind for kind in FINDERS if kind in more])


def _kinds_asked(args: SearchWorkspace) -> list[HitKind]:
    asked = [kind for kind in FINDERS if kind in args.kinds or not args.kinds]
    return [kind for kind in asked if kind == "message" or not (args.room or args.author)]
