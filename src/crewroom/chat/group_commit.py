"""Posts that arrive during a commit share the next one.

A person's plain post to a room with no agent concerns nobody else, so one statement stores a whole
workspace's. Any other post runs the verb, in a transaction that it shares with its room's.
"""

from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

import asyncpg

from crewroom.chat import mentions, terms
from crewroom.chat.posting import Post
from crewroom.chat.shapes import Message
from crewroom.kernel import dispatch, idempotency
from crewroom.kernel.batches import Batches
from crewroom.kernel.calls import Caller, Node, Visit
from crewroom.kernel.idempotency import Answer
from crewroom.kernel.ids import new_id
from crewroom.kernel.outages import CONNECTION_LOST
from crewroom.kernel.verbs import VERBS


class _Spoiled(Exception):
    """One post failed before the commit."""


# These prove that nothing was committed, so each post can be tried again by itself.
_ROLLED_BACK = (
    _Spoiled,
    asyncpg.DeadlockDetectedError,
    asyncpg.IntegrityConstraintViolationError,
    asyncpg.DataError,
    asyncpg.ProgramLimitExceededError,
)
_MOST_ROOMS_REMEMBERED = 10_000
_KNOWN_TO_THE_DATABASE = {"seq", "created_at"}
_BLANK = Message(
    **dict.fromkeys(("id", "room", "author", "text"), ""),
    **dict.fromkeys(("notice", "thread", "last_reply_at", "pinned_by", "turn", "nonce", "via", "edited_at")),
    **{name: [] for name in ("mentions", "attachments", "reactions", "repliers")},
    seq=0,
    kind="message",
    replies=0,
    parallel=False,
    version=1,
    created_at=datetime.fromtimestamp(0, UTC),
    deleted=False,
)


class _Plain(NamedTuple):
    """In the order of the arguments of `store_plain_posts`."""

    id: str
    room: str
    author: str
    token: str | None
    text: str
    terms: str
    nonce: str | None
    rest: str
    key: bytes | None
    sealed_rest: bytes | None


class _Other(NamedTuple):
    caller: Caller
    args: Post
    key: bytes | None


class Commits:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._plain = Batches(self._store_plain, most=200)
        self._others = Batches(self._run_the_verb, most=32)
        self._rooms_that_took_one: set[str] = set()

    def expects_to_store(self, caller: Caller, args: Post) -> bool:
        return args.room in self._rooms_that_took_one and _is_plain(caller, args)

    async def post(self, caller: Caller, args: Post, key: bytes | None) -> Answer | None:
        if _is_plain(caller, args) and (answer := await self.post_plain(caller, args, key)):
            return answer
        return await self._others.join((caller.workspace, args.room), _Other(caller, args, key))

    async def post_plain(self, caller: Caller, args: Post, key: bytes | None) -> Answer | None:
        own = {"id": new_id("msg"), "room": args.room, "author": caller.handle, "text": args.text}
        message = _BLANK.model_copy(update=own | {"nonce": args.nonce})
        rest = message.model_dump_json(exclude=_KNOWN_TO_THE_DATABASE).removeprefix("{")
        answer = f'"hints":[],{rest}'.encode()
        found, sealed = " ".join(terms.of_text(args.text)), key and self._node.keys.seal(answer)
        post = _Plain(
            **own, token=caller.token, terms=found, nonce=args.nonce, rest=rest, key=key, sealed_rest=sealed
        )
        if not (opening := await self._plain.join(caller.workspace, post)):
            self._rooms_that_took_one.discard(args.room)
            return None
        if len(self._rooms_that_took_one) >= _MOST_ROOMS_REMEMBERED:
            self._rooms_that_took_one.clear()
        self._rooms_that_took_one.add(args.room)
        return Answer(200, opening.encode() + answer)

    async def _store_plain(self, workspace: str, posts: list[_Plain]) -> list[str | None]:
        openings: dict[str, str] = {}
        with suppress(*_ROLLED_BACK):
            openings = await self._node.pool.fetchval(
                "SELECT store_plain_posts($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
                *(workspace, *zip(*posts, strict=True)),
                share=workspace,
            )
        if openings:
            self._node.doorbell.ring(workspace)
        return [openings.get(str(place)) for place in range(1, len(posts) + 1)]

    async def _run_the_verb(self, place: tuple[str, str], posts: list[_Other]) -> list[Answer | None]:
        verb = VERBS["chat_post"]
        with suppress(*_ROLLED_BACK):
            async with self._node.change(place[0]) as change:
                if len(posts) > 1:
                    await idempotency.reserve(change, ((who.handle, key) for who, _, key in posts if key))
                try:
                    return [
                        await dispatch.within(change.by(who), verb, args, key) for who, args, key in posts
                    ]
                except CONNECTION_LOST:
                    raise
                except Exception as error:
                    raise _Spoiled from error
        return [None] * len(posts)


def _is_plain(caller: Caller, args: Post) -> bool:
    return (
        caller.kind == "person"
        and not (caller.connection or caller.via or args.thread or args.attachments or args.parallel)
        and args.room.startswith("room_")
        and bool(args.text.strip())
        and not mentions.may_mention(args.text)
    )


@dispatch.sharing_commits("chat_post")
async def post(visit: Visit, args: Post, key: bytes | None) -> Answer | None:
    return await visit.node.part(Commits).post(visit.caller, args, key)
