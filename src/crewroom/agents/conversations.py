"""An agent has one engine conversation per room, so nothing private crosses over inside a model."""

from dataclasses import astuple, dataclass

from crewroom.agents import computers, mcp_servers, roster
from crewroom.agents.roster import WhichAgent
from crewroom.agents.shapes import CONVERSATION_UPDATED, Agent, Conversation, Turn
from crewroom.chat import gate, rooms
from crewroom.chat.rooms import RoomRef, WhichRoom
from crewroom.chat.shapes import Room
from crewroom.kernel.calls import Call, Caller, Change, Node, TurnScope
from crewroom.kernel.ids import new_id
from crewroom.kernel.refusals import Conflict, NotFound
from crewroom.kernel.shapes import Input, Output
from crewroom.kernel.verbs import verb
from crewroom.people.handles import Handle
from crewroom.people.tokens import signed_out
from crewroom.wire.mcp import McpConfig
from crewroom.wire.steps import SessionKnown

TOKEN_PREFIX = "turn."
BETWEEN_TURNS = ""
"""The turn id of a caller whose conversation has no live turn. It may list tools, and call none."""

_COLUMNS = "agent, room, folder, resume_command, updated_at"
_HOLDER = "SELECT concat_ws(' ', engine, computer, command) FROM agents WHERE handle = {}"
_STARTED = f"session IS NOT NULL AND holder = ({_HOLDER.format('agent')})"


class WhichConversation(WhichAgent, WhichRoom):
    pass


class ListConversations(Input):
    agent: Handle | None = None
    room: RoomRef | None = None


class Conversations(Output):
    conversations: list[Conversation]


@dataclass(frozen=True)
class Opened:
    id: str
    session: str | None
    """The engine's session, if there is one to resume."""
    token: str
    """The same from turn to turn, as the engine's process outlives a turn. It acts only during one."""
    mcp_servers: list[McpConfig]
    any_skills: bool
    """Whether the workspace has any. Asking here saves the start of a turn a query."""
    may_use_desktop: bool


@dataclass(frozen=True)
class Brain:
    engine: str
    model: str | None
    version: str | None

    def differs_from(self, other: "Brain") -> bool:
        """What an engine did not say is not known, which is no change."""
        return any(
            ours and theirs and ours != theirs
            for ours, theirs in zip(astuple(self), astuple(other), strict=True)
        )

    def __str__(self) -> str:
        engine = "" if self.engine == "managed" else f"{self.engine} {self.version or ''}".strip()
        return f"{self.model} ({engine})" if self.model and engine else self.model or engine


async def open_for(change: Change, agent: Agent, room: str) -> Opened:
    (row,) = await change.db.fetch(
        f"""
        INSERT INTO conversations AS old (id, agent, room, holder)
        VALUES ($1, $2, $3, ({_HOLDER.format("$2")}))
        ON CONFLICT (workspace_id, agent, room) DO UPDATE SET holder = excluded.holder,
            session = CASE WHEN old.holder = excluded.holder THEN old.session END,
            epoch = old.epoch + (old.holder <> excluded.holder)::integer
        RETURNING id, session, epoch, {mcp_servers.OF_AGENT.format("$2")} AS mcp_servers,
            EXISTS (SELECT FROM skills) AS any_skills, {computers.DESKTOP_IS_ON.format("$2", "$4")} AS desktop
        """,
        *(new_id("conversation"), agent.handle, room, change.node.settings.allows_built_in_desktop),
    )
    subject = f"{change.workspace}.{row['id']}.{row['epoch']}"
    token = f"{TOKEN_PREFIX}{subject}.{change.node.keys.sign('conversation', subject)}"
    servers = [mcp_servers.config_of(change, each) for each in row["mcp_servers"] or []]
    return Opened(row["id"], row["session"], token, servers, row["any_skills"], row["desktop"])


async def revoke_token(change: Change, turn: Turn) -> None:
    await change.db.execute(
        "UPDATE conversations SET epoch = epoch + 1 WHERE agent = $1 AND room = $2", turn.agent, turn.room
    )


async def remember(change: Change, turn: Turn, known: SessionKnown, brain: Brain) -> Brain | None:
    """Returns what answered here before this, if anything has."""
    (row,) = await change.db.fetch(
        f"""
        UPDATE conversations SET (session, folder, resume_command, engine, model, version, updated_at)
            = ($3, $4, $5, $6, coalesce($7, CASE WHEN engine = $6 THEN model END),
                coalesce($8, CASE WHEN engine = $6 THEN version END), now()),
            places = (
                SELECT coalesce(jsonb_agg(place), '[]') FROM jsonb_array_elements(places) place
                WHERE place <> $9
            ) || jsonb_build_array($9::jsonb)
        FROM (
            SELECT ARRAY[engine, model, version] AS before FROM conversations WHERE agent = $1 AND room = $2
        ) old WHERE agent = $1 AND room = $2 RETURNING {_COLUMNS}, before
        """,
        *(turn.agent, turn.room, known.session, known.folder, known.resume_command),
        *(brain.engine, brain.model, brain.version, [turn.computer, known.folder]),
    )
    await change.emit(CONVERSATION_UPDATED, Conversation(**row), room=turn.room)
    return Brain(*row["before"]) if row["before"][0] else None


async def forget(change: Change, agent: str, room: str) -> Conversation:
    """The caller holds the room's lock. The next turn is briefed from recent messages."""
    (row,) = await change.db.fetch(
        "UPDATE conversations SET session = NULL, resume_command = '', updated_at = now()"
        f" WHERE agent = $1 AND room = $2 RETURNING {_COLUMNS}",
        agent,
        room,
    )
    await gate.excuse_old_history(change, room, [agent], gate.OWED_ON_RESTART)
    conversation = Conversation(**row)
    await change.emit(CONVERSATION_UPDATED, conversation, room=room)
    return conversation


async def drop_session(change: Change, turn: Turn) -> None:
    """For a turn that is starting, and has been shown its messages already."""
    await change.db.execute(
        "UPDATE conversations SET session = NULL, resume_command = '' WHERE agent = $1 AND room = $2",
        *(turn.agent, turn.room),
    )


async def authenticate(node: Node, token: str) -> Caller:
    subject, _, signature = token.removeprefix(TOKEN_PREFIX).rpartition(".")
    if not node.keys.verify(signature, "conversation", subject):
        raise signed_out()
    workspace, conversation, epoch = subject.split(".")
    async with node.change(workspace) as change:
        row = await change.db.fetchrow(
            f"""
            SELECT c.agent, coalesce(t.id, $2), t.request, c.room, t.thread,
                CASE WHEN t.engine = 'managed' THEN t.model END, t.purpose,
                may_spawn(coalesce(t.engine, (SELECT engine FROM agents WHERE handle = c.agent))),
                r.guarded, r.figure IS NOT NULL,
                {computers.DESKTOP_IS_ON.format("c.agent", "$4")}
            FROM conversations c JOIN members m ON m.handle = c.agent AND m.active
            JOIN rooms r ON r.id = c.room
            LEFT JOIN turns t ON (t.agent, t.room) = (c.agent, c.room) AND t.live
            WHERE c.id = $1 AND c.epoch = $3
                AND NOT EXISTS (SELECT FROM computers WHERE id = m.presence_key AND revoked)
            """,
            conversation,
            BETWEEN_TURNS,
            int(epoch),
            node.settings.allows_built_in_desktop,
        )
    if row is None:
        raise signed_out()
    agent, *scope = row
    return Caller(workspace, agent, "agent", turn=TurnScope(*scope))


def turn_is_over() -> Conflict:
    return Conflict("no_turn", "This token acts only during its agent's turn, and that turn has ended.")


def require_live(caller: Caller) -> None:
    if caller.turn and caller.turn.id == BETWEEN_TURNS:
        raise turn_is_over()


async def for_member(call: Call, args: WhichConversation) -> tuple[Room, Agent]:
    room = await rooms.for_member(call, args.room, lock=True)
    rooms.require_joined(call, room)
    agent = await roster.named(call, args.agent)
    if not await call.db.fetchval(
        f"SELECT true FROM conversations WHERE agent = $1 AND room = $2 AND {_STARTED}", agent.handle, room.id
    ):
        raise NotFound("no_conversation", f"@{agent.handle} has no conversation here yet. Ask it something.")
    return room, agent


@verb("conversation_list", risk="safe")
async def list_conversations(call: Call, args: ListConversations) -> Conversations:
    """List agents' conversations, each with the command that resumes it in a terminal."""
    agent = args.agent and (await roster.named(call, args.agent)).handle
    where, values = await rooms.one_or_all(call, args.room, "conversations.room", agent=agent)
    rows = await call.db.fetch(
        f"SELECT {_COLUMNS} FROM conversations WHERE {where} AND {_STARTED} ORDER BY updated_at DESC", *values
    )
    return Conversations(conversations=[Conversation(**row) for row in rows])


@verb("conversation_restart", risk="normal")
async def restart(call: Call, args: WhichConversation) -> Conversation:
    """Make an agent forget its conversation in a room. Its next turn is briefed from recent messages."""
    room, agent = await for_member(call, args)
    if await call.db.fetchval(
        "SELECT true FROM turns WHERE live AND agent = $1 AND room = $2", agent.handle, room.id
    ):
        raise Conflict("busy", f"@{agent.handle} is working here. Stop its turn, or wait for it to end.")
    return await forget(call, agent.handle, room.id)
