-- A workspace's paired computers, and its settings for the built-in one, whose row has no owner.
CREATE TABLE computers (
    workspace_id text NOT NULL REFERENCES workspaces,
    id text NOT NULL,
    name text NOT NULL,
    owner text,
    -- Kept after revoking, so that its daemon can be told why it is turned away.
    credential_hash bytea UNIQUE,
    revoked boolean NOT NULL DEFAULT false,
    -- Handles besides its owner's, or 'all'.
    may_place text[] NOT NULL,
    may_command text[] NOT NULL,
    desktop_control boolean NOT NULL DEFAULT false,
    -- Null leaves it to the server's settings.
    max_turns integer,
    start_gap_ms integer,
    facts jsonb,
    version text,
    upgrade text,
    -- The newest connection. Any other closes, on whichever node it is.
    link text,
    last_seen timestamptz,
    replaced_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, owner) REFERENCES members
);
CREATE UNIQUE INDEX ON computers (workspace_id, lower(name)) WHERE NOT revoked;
CALL isolate('computers');
CALL open_to_definer('computers');

CREATE FUNCTION computer_with_credential(hash bytea) RETURNS TABLE (id text, workspace text)
LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT id, workspace_id FROM computers WHERE credential_hash = hash;
END;

CREATE FUNCTION workspace_of_computer(computer text) RETURNS text LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT workspace_id FROM computers WHERE id = computer;
END;

-- No tenant table: the built-in computer serves every workspace.
CREATE TABLE computer_facts (
    computer text PRIMARY KEY,
    facts jsonb NOT NULL
);

-- No tenant table: a pairing has no workspace until someone confirms it.
CREATE TABLE pairings (
    code_hash text PRIMARY KEY,
    credential_hash bytea NOT NULL UNIQUE,
    name text NOT NULL,
    platform text NOT NULL,
    address text NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE TABLE agents (
    workspace_id text NOT NULL,
    handle text NOT NULL,
    engine text NOT NULL,
    model text,
    command text,
    persona text NOT NULL,
    computer text,
    autonomy text NOT NULL CHECK (autonomy IN ('manual', 'auto', 'full')),
    capabilities text[] NOT NULL,
    max_concurrent_tasks integer,
    paused boolean NOT NULL DEFAULT false,
    stand_in text,
    stand_in_model text,
    limited_until timestamptz,
    -- The same for its stand-in model. Only set while the agent's own model is limited too.
    stand_in_limited_until timestamptz,
    PRIMARY KEY (workspace_id, handle),
    FOREIGN KEY (workspace_id, handle) REFERENCES members
);
CALL isolate('agents');

CREATE TABLE mcp_servers (
    workspace_id text NOT NULL,
    agent text NOT NULL,
    name text NOT NULL,
    -- The computer for which it was set up. It is switched off when its agent leaves that one.
    computer text NOT NULL,
    -- Its command, arguments, environment, address and headers. Any of them may hold a secret.
    sealed text NOT NULL,
    -- Changes with `sealed`, so that a report about the old settings is ignored.
    revision text NOT NULL,
    risk text NOT NULL,
    timeout_seconds integer NOT NULL,
    enabled boolean NOT NULL,
    state text NOT NULL DEFAULT 'not_started',
    tools text[] NOT NULL DEFAULT '{}',
    problem text NOT NULL DEFAULT '',
    stderr text NOT NULL DEFAULT '',
    seen_at timestamptz,
    PRIMARY KEY (workspace_id, agent, name),
    FOREIGN KEY (workspace_id, agent) REFERENCES agents
);
CALL isolate('mcp_servers');

CREATE TABLE conversations (
    workspace_id text NOT NULL,
    id text NOT NULL,
    agent text NOT NULL,
    room text NOT NULL,
    -- The engine, command and computer that hold the session. Any other starts afresh.
    holder text NOT NULL,
    session text,
    -- What last answered here, so that a change can be announced.
    engine text,
    model text,
    version text,
    -- Part of its token. It rises when a turn is cut short, which fences off that turn's process.
    epoch integer NOT NULL DEFAULT 0,
    folder text NOT NULL DEFAULT '',
    -- Each computer and folder that it has ever worked in, as pairs. The latest is last.
    places jsonb NOT NULL DEFAULT '[]',
    resume_command text NOT NULL DEFAULT '',
    updated_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, id),
    UNIQUE (workspace_id, agent, room),
    FOREIGN KEY (workspace_id, agent) REFERENCES agents,
    FOREIGN KEY (workspace_id, room) REFERENCES rooms
);
CALL isolate('conversations');

-- A turn is a lease, and its id is the fencing token: a retry is a new turn.
CREATE TABLE turns (
    workspace_id text NOT NULL,
    id text NOT NULL UNIQUE,
    request text NOT NULL,
    agent text NOT NULL,
    room text NOT NULL,
    thread text,
    purpose text NOT NULL,
    -- The message that woke it.
    asked_by text,
    state text NOT NULL DEFAULT 'starting',
    live boolean NOT NULL GENERATED ALWAYS AS (state IN ('starting', 'running', 'held')) STORED,
    reason text,
    detail text,
    engine text NOT NULL,
    model text,
    on_stand_in_model boolean NOT NULL,
    guarded boolean NOT NULL,
    engine_version text,
    computer text NOT NULL,
    daemon text NOT NULL,
    last_report integer NOT NULL DEFAULT 0,
    mark_before bigint NOT NULL,
    -- The room's last message that steering has considered.
    looked_at bigint NOT NULL,
    -- A model call of its own is sitting out a short rate limit.
    waits_until timestamptz,
    holds integer NOT NULL DEFAULT 0,
    held_text text NOT NULL DEFAULT '',
    revise_prompt text,
    -- Pairs of a path and a file, which go with its reply.
    attached jsonb NOT NULL DEFAULT '[]',
    -- What its computer committed of its work in a project.
    committed jsonb,
    -- Its computer decides who has the desktop. This is for the web app's sign.
    has_desktop boolean NOT NULL DEFAULT false,
    -- Its last sign of progress.
    heard_at timestamptz NOT NULL DEFAULT now(),
    moved_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL,
    started_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    ended_at timestamptz,
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, agent) REFERENCES agents,
    FOREIGN KEY (workspace_id, room) REFERENCES rooms
);
CREATE UNIQUE INDEX ON turns (workspace_id, agent, room) WHERE live;
CREATE INDEX ON turns (workspace_id, room, started_at);
CREATE INDEX ON turns (workspace_id, agent, started_at);
CREATE INDEX ON turns (workspace_id, request);
CREATE INDEX ON turns (daemon) WHERE live;
CREATE INDEX ON turns (workspace_id, asked_by);
CREATE INDEX ON turns (workspace_id, started_at);
CREATE INDEX ON turns (workspace_id, thread) WHERE thread IS NOT NULL;
CALL isolate('turns');
CALL open_to_definer('turns');

CREATE FUNCTION turns_of_daemon(daemon_id text, also text[]) RETURNS TABLE (workspace text, id text)
LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT workspace_id, id FROM turns WHERE daemon = daemon_id AND (live OR id = ANY (also));
END;

-- The built-in computer serves every workspace, and its pace covers them all. A subagent takes no place, or
-- a parent that waits for it could hold the last one.
CREATE FUNCTION live_turns_of_daemon(daemon_id text) RETURNS bigint LANGUAGE sql STABLE SECURITY DEFINER
RETURN (SELECT count(*) FROM turns WHERE daemon = daemon_id AND live AND NOT room ^@ 'task_sub_');

CREATE TABLE steps (
    workspace_id text NOT NULL,
    turn text NOT NULL,
    key text NOT NULL,
    position integer NOT NULL,
    kind text NOT NULL,
    tool text NOT NULL,
    title text NOT NULL,
    input text NOT NULL,
    output text NOT NULL,
    status text NOT NULL,
    changes boolean NOT NULL,
    utterance text NOT NULL DEFAULT '',
    within text NOT NULL DEFAULT '',
    pruned boolean NOT NULL DEFAULT false,
    started_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    updated_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, turn, key),
    FOREIGN KEY (workspace_id, turn) REFERENCES turns
);
CREATE INDEX ON steps (workspace_id, turn, position);
CREATE INDEX ON steps (workspace_id, started_at) WHERE NOT pruned;
CALL isolate('steps');

-- A screenshot is a file that the readers of its turn's room may see.
CREATE TABLE screenshots (
    workspace_id text NOT NULL,
    file text NOT NULL,
    room text NOT NULL,
    PRIMARY KEY (workspace_id, file),
    FOREIGN KEY (workspace_id, file) REFERENCES files ON DELETE CASCADE
);
CALL isolate('screenshots');

-- Whether any person may read the room, and so answer what waits in it.
CREATE FUNCTION is_attended(room_id text) RETURNS boolean LANGUAGE sql STABLE
RETURN EXISTS (
    SELECT FROM rooms, members
    WHERE rooms.id = room_id AND members.kind = 'person' AND active
        AND (NOT private OR handle = ANY (rooms.members))
);

CREATE TABLE approvals (
    workspace_id text NOT NULL,
    id text NOT NULL,
    turn text NOT NULL,
    -- The engine's name for the question. Null when a verb asked.
    key text,
    agent text NOT NULL,
    room text NOT NULL,
    thread text,
    tool text NOT NULL,
    risk text NOT NULL,
    kind text NOT NULL,
    title text NOT NULL,
    detail text NOT NULL,
    state text NOT NULL,
    -- False when autonomy or a rule answered, and no person was asked.
    shown boolean NOT NULL,
    decided_by text,
    message text NOT NULL DEFAULT '',
    always boolean NOT NULL DEFAULT false,
    -- The node on which its call waited has stopped. The same call, made again, takes it over.
    orphaned boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    UNIQUE (workspace_id, turn, key),
    FOREIGN KEY (workspace_id, turn) REFERENCES turns
);
CREATE INDEX ON approvals (workspace_id, room) WHERE state = 'pending';
CALL isolate('approvals');

CREATE TABLE approval_rules (
    workspace_id text NOT NULL,
    id text NOT NULL,
    agent text NOT NULL,
    room text NOT NULL,
    kind text NOT NULL,
    risk text NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, id),
    UNIQUE (workspace_id, agent, room, kind, risk),
    FOREIGN KEY (workspace_id, agent) REFERENCES agents
);
CALL isolate('approval_rules');
