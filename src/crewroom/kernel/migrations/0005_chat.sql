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
    figure text,
    archived boolean NOT NULL DEFAULT false,
    guarded boolean NOT NULL DEFAULT false,
    welcomes boolean NOT NULL DEFAULT false,
    last_seq bigint NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, figure) REFERENCES figures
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
    -- The outside assistant through which a person posted. Both outlast the connection.
    connection text,
    via text,
    parallel boolean NOT NULL DEFAULT false,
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

-- Whom each message names, so that finding one member's mentions reads nobody else's. Only the triggers write it.
CREATE TABLE mentions (
    workspace_id text NOT NULL,
    -- A handle, or `all`.
    member text NOT NULL,
    room text NOT NULL,
    seq bigint NOT NULL,
    lane text NOT NULL,
    may_ask boolean NOT NULL,
    created_at timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, member, room, seq)
);
CREATE INDEX ON mentions (workspace_id, member, created_at) INCLUDE (room, lane, seq) WHERE may_ask;
CREATE INDEX ON mentions (workspace_id, member, created_at) INCLUDE (room, seq) WHERE room ^@ 'task_';
CALL isolate('mentions');

CREATE FUNCTION note_mentions() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        DELETE FROM mentions WHERE (workspace_id, room, seq) = (OLD.workspace_id, OLD.room, OLD.seq)
            AND member = ANY (ARRAY(SELECT jsonb_array_elements(OLD.mentions) ->> 'member'));
    END IF;
    INSERT INTO mentions (workspace_id, member, room, seq, lane, may_ask, created_at)
    SELECT DISTINCT NEW.workspace_id, named ->> 'member', NEW.room, NEW.seq, NEW.lane, NEW.text ~ '[?？]',
        NEW.created_at
    FROM jsonb_array_elements(NEW.mentions) named;
    RETURN NULL;
END $$;

CREATE TRIGGER mentions_posted AFTER INSERT ON messages
FOR EACH ROW WHEN (NEW.mentions <> '[]') EXECUTE FUNCTION note_mentions();
CREATE TRIGGER mentions_changed AFTER UPDATE OF mentions, text, created_at ON messages
FOR EACH ROW WHEN (NEW.mentions <> '[]' OR OLD.mentions <> '[]') EXECUTE FUNCTION note_mentions();
CREATE TRIGGER mentions_removed AFTER DELETE ON messages
FOR EACH ROW WHEN (OLD.mentions <> '[]') EXECUTE FUNCTION note_mentions();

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
    -- The last turn whose own reads or holds moved it, and where it stood before them.
    turn text,
    seq_before bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (workspace_id, agent, room, lane, viewer)
);
CALL isolate('gate_marks');

-- Stores people's plain posts to rooms with no agent, with their events and idempotency keys, in one round trip.
-- It runs as its caller, under the row-level policies. It returns each post's opening by its place. One that it leaves
-- out is not stored: its room is busy, its token has ended, or it needs the verb itself.
-- A message's JSON is its `opening`, which only the database knows, and its `rest`.
CREATE FUNCTION store_plain_posts(
    workspace text, ids text[], room_ids text[], authors text[], token_ids text[], texts text[], term_lists text[],
    nonces text[], rests text[], keys bytea[], sealed_rests bytea[]
) RETURNS jsonb LANGUAGE plpgsql
-- Planning would take longer than the work, and a plan made for a new, empty table must still suit a full one.
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off AS $$
DECLARE
    locked text[];
    openings text[];
    places integer[];
BEGIN
    workspace := set_config('crewroom.workspace', workspace, true);
    locked := ARRAY(
        SELECT id FROM rooms
        WHERE id = ANY (room_ids) AND kind IN ('group', 'direct') AND NOT archived
            AND NOT members && ARRAY(SELECT handle FROM members WHERE kind = 'agent')
        FOR NO KEY UPDATE SKIP LOCKED
    );
    IF locked = '{}' THEN
        RETURN '{}';
    END IF;
    WITH taken AS (
        SELECT *, format('{"seq":%s,"created_at":"%s",', seq, to_char(at, 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')) AS opens
        FROM (
            SELECT new.*, last_seq + row_number() OVER (PARTITION BY new.room ORDER BY place) AS seq,
                clock_timestamp() AS at
            FROM unnest(ids, room_ids, authors, token_ids, texts, term_lists, nonces, rests, keys, sealed_rests)
                    WITH ORDINALITY AS new (id, room, author, token, text, terms, nonce, rest, key, sealed, place),
                LATERAL (SELECT last_seq FROM rooms WHERE id = new.room AND new.author = ANY (members) LIMIT 1) its
            WHERE new.room = ANY (locked) AND (
                SELECT coalesce(expires_at > now(), true) AND (SELECT active FROM members WHERE handle = member)
                FROM tokens WHERE id = new.token
            ) AND (new.key IS NULL OR (
                SELECT true FROM idempotency_keys WHERE member = new.author AND key = new.key
            ) IS NULL)
        ) numbered
    ), stored AS (
        INSERT INTO messages (id, room, seq, author, text, nonce, terms, created_at)
        SELECT id, room, seq, author, text, nonce, array_to_tsvector(string_to_array(terms, ' ')), at FROM taken
    ), counted AS (
        UPDATE rooms SET last_seq = (SELECT max(seq) FROM taken WHERE room = rooms.id)
        WHERE id = ANY (ARRAY(SELECT room FROM taken))
    ), read AS (
        INSERT INTO read_marks (member, room, seq) SELECT author, room, max(seq) FROM taken GROUP BY author, room
        ON CONFLICT (workspace_id, member, room) DO UPDATE SET seq = excluded.seq
    ), remembered AS (
        INSERT INTO idempotency_keys (member, key, status, opening, sealed_body)
        SELECT author, key, 200, opens, sealed FROM taken WHERE key IS NOT NULL
    )
    SELECT array_agg(place ORDER BY place), array_agg(opens ORDER BY place) INTO places, openings FROM taken;
    IF places IS NULL THEN
        RETURN '{}';
    END IF;
    -- Last, as in every transaction: the counter's lock keeps cursors in commit order.
    WITH counter AS (UPDATE event_counters SET last = last + cardinality(places) RETURNING last)
    INSERT INTO events (cursor, type, data, room_id, subject)
    SELECT last - cardinality(places) + number, 'message.posted', (opens || rest)::json, room, id
    FROM counter, unnest(places, openings) WITH ORDINALITY AS own (place, opens, number)
        JOIN unnest(ids, room_ids, rests) WITH ORDINALITY AS new (id, room, rest, place) USING (place);
    RETURN jsonb_object(places::text[], openings);
END $$;
