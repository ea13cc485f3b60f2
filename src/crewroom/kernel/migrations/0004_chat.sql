CREATE TABLE rooms (
    workspace_id text NOT NULL REFERENCES workspaces,
    id text NOT NULL,
    kind text NOT NULL CHECK (kind IN ('group', 'direct', 'task', 'mail')),
    name text NOT NULL,
    name_key text NOT NULL,
    topic text NOT NULL DEFAULT '',
    private boolean NOT NULL,
    -- In the row, so that taking the room's lock also gives its current members.
    members text[] NOT NULL,
    creator text NOT NULL,
    lead text,
    lead_answers boolean NOT NULL DEFAULT true,
    folders jsonb NOT NULL DEFAULT '{}',
    project text,
    archived boolean NOT NULL DEFAULT false,
    guarded boolean NOT NULL DEFAULT false,
    welcomes boolean NOT NULL DEFAULT false,
    last_seq bigint NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id)
);
-- A private room's name is not unique, or "that name is taken" would give it away.
CREATE UNIQUE INDEX ON rooms (workspace_id, name_key) WHERE NOT private;
CREATE UNIQUE INDEX ON rooms (workspace_id, name_key) WHERE kind = 'direct';
CREATE INDEX ON rooms (workspace_id) WHERE kind IN ('group', 'direct');
CALL isolate('rooms');
CALL open_to_definer('rooms');

-- From a turn in `turn_room`, an agent reads only what all of that room's readers may, and no stranger's words
-- from elsewhere.
CREATE FUNCTION may_read(room rooms, readers text[], turn_room text) RETURNS boolean LANGUAGE sql STABLE
RETURN NOT room.private OR (
    readers <@ room.members AND (turn_room IS NULL OR EXISTS (
        SELECT FROM rooms here
        WHERE (here.workspace_id, here.id) = (room.workspace_id, turn_room)
            AND here.private AND here.members <@ room.members AND (here.id = room.id OR NOT room.guarded)
    ))
);

CREATE TABLE messages (
    workspace_id text NOT NULL,
    id text NOT NULL,
    room text NOT NULL,
    seq bigint NOT NULL,
    author text NOT NULL,
    text text NOT NULL,
    notice jsonb,
    thread text,
    lane text NOT NULL GENERATED ALWAYS AS (coalesce(thread, '')) STORED,
    mentions jsonb NOT NULL DEFAULT '[]',
    attachments jsonb NOT NULL DEFAULT '[]',
    reactions jsonb NOT NULL DEFAULT '[]',
    replies integer NOT NULL DEFAULT 0,
    repliers text[] NOT NULL DEFAULT '{}',
    last_reply_at timestamptz,
    pinned_by text,
    turn text,
    nonce text,
    terms tsvector NOT NULL,
    version integer NOT NULL DEFAULT 1,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    edited_at timestamptz,
    deleted boolean NOT NULL DEFAULT false,
    PRIMARY KEY (workspace_id, id),
    UNIQUE (workspace_id, room, seq),
    FOREIGN KEY (workspace_id, room) REFERENCES rooms
);
CREATE INDEX ON messages (workspace_id, room, lane, seq);
CREATE INDEX ON messages (workspace_id, room, seq) WHERE deleted;
CREATE INDEX ON messages (workspace_id, room, seq) WHERE pinned_by IS NOT NULL;
CREATE INDEX ON messages (workspace_id, turn) WHERE turn IS NOT NULL;
CREATE INDEX ON messages USING gin (terms);
CALL isolate('messages');
CALL open_to_definer('messages');

-- Under the tenant policy the planner will not use the index on `terms`, so this applies access itself.
CREATE FUNCTION search_messages(
    query tsquery, readers text[], turn_room text, only_room text, only_author text, most integer
) RETURNS SETOF text LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT id FROM (
        -- Each `OFFSET 0` fixes an order: the index, then the sort, then access for only as many as are wanted.
        SELECT id, room FROM (
            SELECT workspace_id, id, room, author, created_at FROM messages WHERE terms @@ query OFFSET 0
        ) anywhere
        WHERE workspace_id = current_workspace()
            AND (only_author IS NULL OR author = only_author) AND (only_room IS NULL OR room = only_room)
        ORDER BY created_at DESC OFFSET 0
    ) found WHERE (
        SELECT may_read(rooms, readers, turn_room) FROM rooms
        WHERE workspace_id = current_workspace() AND rooms.id = found.room
    ) LIMIT most;
END;

CREATE TABLE attachments (
    workspace_id text NOT NULL,
    file text NOT NULL,
    message text NOT NULL,
    room text NOT NULL,
    PRIMARY KEY (workspace_id, file, message),
    FOREIGN KEY (workspace_id, file) REFERENCES files,
    FOREIGN KEY (workspace_id, message) REFERENCES messages
);
CREATE INDEX ON attachments (workspace_id, message);
CALL isolate('attachments');

CREATE TABLE read_marks (
    workspace_id text NOT NULL,
    member text NOT NULL,
    room text NOT NULL,
    seq bigint NOT NULL,
    PRIMARY KEY (workspace_id, member, room)
);
CALL isolate('read_marks');

-- The last message of a lane (a room's own line, or one thread) handed to an agent with no gap before it.
CREATE TABLE gate_marks (
    workspace_id text NOT NULL,
    agent text NOT NULL,
    room text NOT NULL,
    lane text NOT NULL,
    -- The room whose conversation was handed it, 'token' outside a turn, or '' for what is excused to all.
    viewer text NOT NULL,
    seq bigint NOT NULL,
    PRIMARY KEY (workspace_id, agent, room, lane, viewer)
);
CALL isolate('gate_marks');
