"""A secret address at which another calendar program reads a person's events."""

from asyncpg import Record

from crewroom.calendar.ics import verbs
from crewroom.calendar.ics.shapes import Feed, Feeds
from crewroom.kernel.calls import Call, Caller, Change, Node, Visit, reacts_to
from crewroom.kernel.ids import new_id
from crewroom.kernel.rate_limits import Rate
from crewroom.kernel.refusals import NotFound
from crewroom.kernel.shapes import Done, Id, Input, Nothing
from crewroom.kernel.verbs import verb
from crewroom.people.shapes import MEMBER_UPDATED, Member

PATH = "/api/v1/feeds"
_PURPOSE = "calendar feed"
_FETCHES = Rate("fetches of this feed", burst=10, per_second=1 / 60)


class Subscribe(Input):
    mine: bool = True
    """Only the events that you organize or attend. When false, all that you may see."""


class WhichFeed(Input):
    feed: Id


def _no_such_feed() -> NotFound:
    return NotFound("no_such_feed", "There is no such feed, or it was revoked. Make a new one in Calendar.")


def _feed(call: Call, row: Record) -> Feed:
    secret = call.node.keys.signed(_PURPOSE, f"{call.workspace} {row['id']}".encode())
    return Feed(**row, url=f"{call.node.settings.url}{PATH}/{secret}.ics")


@verb("calendar_subscribe", risk="dangerous")
async def subscribe(call: Call, args: Subscribe) -> Feed:
    """Get the secret address of a feed of your events, for another calendar program."""
    (row,) = await call.db.fetch(
        "INSERT INTO calendar_feeds (id, member, mine) VALUES ($1, $2, $3)"
        " ON CONFLICT (workspace_id, member, mine) DO UPDATE SET mine = $3 RETURNING *",
        *(new_id("feed"), call.caller.handle, args.mine),
    )
    return _feed(call, row)


@verb("calendar_feeds", risk="safe")
async def list_feeds(call: Call, args: Nothing) -> Feeds:
    """List your feeds, and when each was last read."""
    rows = await call.db.fetch(
        "SELECT * FROM calendar_feeds WHERE member = $1 ORDER BY id", call.caller.handle
    )
    return Feeds(feeds=[_feed(call, row) for row in rows])


@verb("calendar_unsubscribe", risk="normal")
async def unsubscribe(call: Call, args: WhichFeed) -> Done:
    """Revoke a feed. Its address stops working at once."""
    if not await call.db.fetchval(
        "DELETE FROM calendar_feeds WHERE (id, member) = ($1, $2) RETURNING true",
        args.feed,
        call.caller.handle,
    ):
        raise _no_such_feed()
    return Done()


async def text_of(node: Node, secret: str) -> str:
    if not (content := node.keys.content_of(_PURPOSE, secret)):
        raise _no_such_feed()
    workspace, feed = content.decode().split()
    node.rate_limits.spend(_FETCHES, feed)
    async with node.change(workspace) as change:
        row = await change.db.fetchrow(
            "UPDATE calendar_feeds SET fetched_at = now()"
            " WHERE id = $1 AND member IN (SELECT handle FROM members WHERE active) RETURNING member, mine",
            feed,
        )
    if row is None:
        raise _no_such_feed()
    visit = Visit(node, Caller(workspace, row["member"], "person"))
    return (await verbs.export(visit, verbs.Export(member=row["member"] if row["mine"] else None))).text


@reacts_to(MEMBER_UPDATED)
async def revoke_those_of_the_removed(change: Change, member: Member) -> None:
    if not member.active:
        await change.db.execute("DELETE FROM calendar_feeds WHERE member = $1", member.handle)
