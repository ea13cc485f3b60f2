-- A private row holds the hash of its member's key, and shows only in a transaction that presents the key.
-- Keys derive from the secret key, which the database never has, so no SQL can make one.
CREATE FUNCTION presented_lock() RETURNS bytea LANGUAGE sql STABLE PARALLEL SAFE
RETURN sha256(convert_to(nullif(current_setting('crewroom.private_key', true), ''), 'UTF8'));

CREATE PROCEDURE keep_private(memory_table regclass) LANGUAGE plpgsql AS $$
BEGIN
    CALL isolate(memory_table);
    EXECUTE format(
        'CREATE POLICY own_lock ON %s AS RESTRICTIVE USING (lock IS NULL OR lock = (SELECT presented_lock()))',
        memory_table
    );
END $$;

-- The 'global' row's lock orders every change to shared memory. Private memory leaves no mark here.
CREATE TABLE memory_scopes (
    workspace_id text NOT NULL,
    scope text NOT NULL CHECK (scope <> 'private'),
    direct_writes boolean NOT NULL DEFAULT false,
    -- Of its latest change, numbered across the workspace's scopes.
    revision bigint NOT NULL DEFAULT 0,
    -- How many entries of each type are in force, so that a briefing need not count them.
    in_force jsonb NOT NULL DEFAULT '{}',
    PRIMARY KEY (workspace_id, scope)
);
CALL isolate('memory_scopes');

-- The same for texts that differ only in spacing or case.
CREATE FUNCTION memory_digest(body text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN left(md5(lower(regexp_replace(body, '\s+', ' ', 'g'))), 16);

CREATE TABLE memories (
    workspace_id text NOT NULL REFERENCES workspaces,
    id text NOT NULL,
    -- 'global', 'private' or a project's id.
    scope text NOT NULL,
    lock bytea CHECK ((scope = 'private') = (lock IS NOT NULL)),
    type text NOT NULL,
    text text NOT NULL,
    digest text NOT NULL GENERATED ALWAYS AS (memory_digest(text)) STORED,
    state text NOT NULL CHECK (state IN ('proposed', 'rejected', 'active', 'superseded', 'retired')),
    relations jsonb NOT NULL,
    author text NOT NULL,
    -- The connection through which an outside assistant wrote it, by name.
    via text,
    source text,
    source_room text,
    -- Until it is accepted, a proposal is seen only by the readers of the room that it came from.
    room text,
    -- Of a proposal: whose request it came from, and the message that shows it.
    asker text,
    card text,
    version integer NOT NULL,
    -- The revision at which it last entered, changed in or left the memory in force. 0 if it never has.
    revision bigint NOT NULL,
    updated_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    updated_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id)
);
CREATE INDEX ON memories (workspace_id, scope, type, revision) WHERE state = 'active';
CREATE INDEX ON memories (workspace_id, scope, revision);
CREATE INDEX ON memories (workspace_id, scope, state, id);
CREATE INDEX ON memories (workspace_id, scope, digest);
CREATE INDEX ON memories (workspace_id, source_room, id) WHERE source_room IS NOT NULL;
CREATE INDEX ON memories (workspace_id, author) WHERE state = 'proposed';
-- With the index by type, a briefing reads a scope's newest entries without passing over any others.
CREATE INDEX ON memories (workspace_id, scope, revision) WHERE state = 'active' AND type <> 'constraint';
CALL keep_private('memories');

CREATE TABLE memory_versions (
    workspace_id text NOT NULL,
    memory text NOT NULL,
    lock bytea,
    version integer NOT NULL,
    type text NOT NULL,
    text text NOT NULL,
    state text NOT NULL,
    relations jsonb NOT NULL,
    revision bigint NOT NULL,
    author text NOT NULL,
    via text,
    -- A version that was only proposed stays with the readers of its room.
    room text,
    reason text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, memory, version),
    FOREIGN KEY (workspace_id, memory) REFERENCES memories ON DELETE CASCADE
);
CALL keep_private('memory_versions');

-- An entry's relations again, to be found from the other end.
CREATE TABLE memory_relations (
    workspace_id text NOT NULL,
    memory text NOT NULL,
    lock bytea,
    kind text NOT NULL,
    target text NOT NULL,
    PRIMARY KEY (workspace_id, memory, kind, target),
    FOREIGN KEY (workspace_id, memory) REFERENCES memories ON DELETE CASCADE
);
CREATE INDEX ON memory_relations (workspace_id, target);
CALL keep_private('memory_relations');

-- A plain table and not a GIN index: the planner uses it under the policies, so search needs no way around
-- them, and a lookup can stop after a term's newest entries however common the term is.
CREATE TABLE memory_terms (
    workspace_id text NOT NULL,
    scope text NOT NULL,
    in_force boolean NOT NULL,
    term text COLLATE "C" NOT NULL,
    memory text NOT NULL,
    lock bytea,
    PRIMARY KEY (workspace_id, scope, in_force, term, memory) INCLUDE (lock),
    FOREIGN KEY (workspace_id, memory) REFERENCES memories ON DELETE CASCADE
);
CREATE INDEX ON memory_terms (workspace_id, memory);
CALL keep_private('memory_terms');

CREATE TABLE notes (
    workspace_id text NOT NULL,
    id text NOT NULL,
    agent text NOT NULL,
    -- Empty once it is deleted. The last such row stays, so that the agent's latest revision never falls.
    text text NOT NULL,
    -- Where it was learned, which never changes: a project, a private room, both or neither.
    project text,
    room text,
    version integer NOT NULL DEFAULT 1,
    -- Of its latest change, numbered across the agent's notes.
    revision bigint NOT NULL,
    updated_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    updated_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, agent) REFERENCES agents,
    FOREIGN KEY (workspace_id, room) REFERENCES rooms
);
CREATE INDEX ON notes (workspace_id, agent, revision);
CALL isolate('notes');

CREATE TABLE briefing_budgets (
    workspace_id text PRIMARY KEY REFERENCES workspaces,
    tokens integer NOT NULL,
    note_tokens integer NOT NULL
);
CALL isolate('briefing_budgets');

-- How things stood when a conversation was last briefed at the start of a turn.
CREATE TABLE briefings (
    workspace_id text NOT NULL,
    agent text NOT NULL,
    room text NOT NULL,
    turn text NOT NULL,
    project text,
    revision bigint NOT NULL,
    -- The revisions of memory and of the agent's notes, and `compactions`, added up: it rises with each.
    mark bigint NOT NULL,
    compactions integer NOT NULL DEFAULT 0,
    -- Null while the workspace has the default.
    budget jsonb,
    -- The private rooms whose notes showed here.
    note_rooms text[] NOT NULL,
    -- The whole digest, ready for an engine that turns out to have lost the conversation.
    digest text NOT NULL,
    items jsonb NOT NULL,
    leaves_out boolean NOT NULL,
    -- The recent messages that were saved as entries which no longer hold.
    outdated text[] NOT NULL,
    PRIMARY KEY (workspace_id, agent, room),
    FOREIGN KEY (workspace_id, agent) REFERENCES agents,
    FOREIGN KEY (workspace_id, room) REFERENCES rooms
);
CALL isolate('briefings');

-- Each entry or note that has been sent to a conversation since it last started afresh.
CREATE TABLE briefed (
    workspace_id text NOT NULL,
    agent text NOT NULL,
    room text NOT NULL,
    item text NOT NULL,
    version bigint NOT NULL,
    project text,
    is_rule boolean NOT NULL,
    -- Null once a later digest has left it out. It may still be in the model's context.
    turn text,
    -- The mark of the steer that carries it, until the engine confirms that.
    mark bigint,
    PRIMARY KEY (workspace_id, agent, room, item),
    FOREIGN KEY (workspace_id, agent) REFERENCES agents,
    FOREIGN KEY (workspace_id, room) REFERENCES rooms
);
CALL isolate('briefed');

-- Its row's lock guards a document, its versions and its conflicts. Take it after any room's.
CREATE TABLE documents (
    workspace_id text NOT NULL REFERENCES workspaces,
    id text NOT NULL,
    name text NOT NULL,
    name_key text NOT NULL,
    room text,
    private boolean NOT NULL,
    archived boolean NOT NULL DEFAULT false,
    version integer NOT NULL DEFAULT 0,
    size integer NOT NULL DEFAULT 0,
    name_terms tsvector NOT NULL DEFAULT '',
    terms tsvector NOT NULL DEFAULT '',
    author text NOT NULL,
    updated_by text NOT NULL,
    locked_by text,
    locked_until timestamptz,
    -- The fencing token of the latest write lock.
    fence bigint NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    updated_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, room) REFERENCES rooms
);
-- A private room has names of its own, or "that name is taken" would give one away.
CREATE UNIQUE INDEX ON documents (workspace_id, name_key, (CASE WHEN private THEN room ELSE '' END));
CREATE INDEX ON documents (workspace_id, updated_at);
CREATE INDEX ON documents USING gin (name_terms);
CREATE INDEX ON documents USING gin (terms);
CALL isolate('documents');
CALL open_to_definer('documents');

-- Every name that a document has had, so that references outlive a rename.
CREATE TABLE document_names (
    workspace_id text NOT NULL,
    key text NOT NULL,
    document text NOT NULL,
    taken_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, key, document),
    FOREIGN KEY (workspace_id, document) REFERENCES documents
);
CALL isolate('document_names');

-- A private document that a private task works from is read by that task's readers too.
CREATE TABLE document_loans (
    workspace_id text NOT NULL,
    document text NOT NULL,
    room text NOT NULL,
    PRIMARY KEY (workspace_id, document, room),
    FOREIGN KEY (workspace_id, document) REFERENCES documents,
    FOREIGN KEY (workspace_id, room) REFERENCES rooms
);
CALL isolate('document_loans');

CREATE FUNCTION may_read_document(wanted text, home text, readers text[], turn_room text) RETURNS boolean
LANGUAGE sql STABLE RETURN EXISTS (
    SELECT FROM rooms
    WHERE id = ANY (home || ARRAY(SELECT room FROM document_loans WHERE document = wanted))
        AND may_read(rooms, readers, turn_room)
);

-- What a member works from in one room: an agent's conversation there, or the holder of a task.
CREATE TABLE document_marks (
    workspace_id text NOT NULL,
    member text NOT NULL,
    room text NOT NULL,
    document text NOT NULL,
    -- The last turn that read or was given it. Only that one is told of changes as they come.
    turn text,
    -- The version whose text it has.
    version integer NOT NULL,
    -- The newest version that it has been shown word of, and the newest that word has been sent of.
    heard integer NOT NULL,
    told integer NOT NULL,
    PRIMARY KEY (workspace_id, member, room, document)
);
CREATE INDEX ON document_marks (workspace_id, member, document) WHERE turn IS NULL;
CALL isolate('document_marks');

CREATE TABLE document_versions (
    workspace_id text NOT NULL,
    document text NOT NULL,
    version integer NOT NULL,
    text text NOT NULL,
    summary text NOT NULL,
    added integer NOT NULL,
    removed integer NOT NULL,
    restores integer,
    author text NOT NULL,
    -- Whose request its author's turn worked on. Otherwise the author again.
    asker text NOT NULL,
    via text,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, document, version),
    FOREIGN KEY (workspace_id, document) REFERENCES documents
);
CALL isolate('document_versions');

CREATE TABLE document_conflicts (
    workspace_id text NOT NULL,
    id text NOT NULL,
    document text NOT NULL,
    base_version integer NOT NULL,
    lost_to integer NOT NULL,
    text text NOT NULL,
    summary text NOT NULL,
    author text NOT NULL,
    asker text NOT NULL,
    turn text,
    -- Where it was written: a turn's room, a connection, or else null. Only a write from there redoes it.
    desk text,
    state text NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'rewritten', 'applied', 'discarded')),
    -- Its writer has had the time to try again, so it is now for a person.
    raised boolean NOT NULL,
    settled_by text,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, document) REFERENCES documents
);
CREATE INDEX ON document_conflicts (workspace_id, document);
CREATE INDEX ON document_conflicts (workspace_id, raised) WHERE state = 'open';
CALL isolate('document_conflicts');
CALL open_to_definer('document_conflicts');

CREATE TABLE skills (
    workspace_id text NOT NULL REFERENCES workspaces,
    id text NOT NULL,
    -- At most one of these. With neither, it is for the whole workspace.
    project text,
    agent text,
    name text NOT NULL,
    description text NOT NULL,
    version integer NOT NULL DEFAULT 1,
    -- Vouches for all its files, and so decides which computers get them.
    updated_by text NOT NULL,
    updated_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    UNIQUE NULLS NOT DISTINCT (workspace_id, name, project, agent),
    CHECK (project IS NULL OR agent IS NULL),
    FOREIGN KEY (workspace_id, project) REFERENCES projects ON DELETE CASCADE,
    FOREIGN KEY (workspace_id, agent) REFERENCES agents
);
CALL isolate('skills');

CREATE TABLE skill_files (
    workspace_id text NOT NULL,
    skill text NOT NULL,
    path text NOT NULL,
    content bytea NOT NULL,
    PRIMARY KEY (workspace_id, skill, path),
    FOREIGN KEY (workspace_id, skill) REFERENCES skills ON DELETE CASCADE
);
CALL isolate('skill_files');
