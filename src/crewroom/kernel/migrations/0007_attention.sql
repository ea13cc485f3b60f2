CREATE TABLE requests (
    workspace_id text NOT NULL,
    id text NOT NULL,
    room text NOT NULL,
    message text,
    seq bigint,
    thread text,
    asker text NOT NULL,
    turns_used integer NOT NULL DEFAULT 0,
    max_turns integer NOT NULL,
    max_tokens bigint,
    max_cost numeric,
    paused text,
    stopped_at timestamptz,
    triage jsonb,
    -- How often each agent has posted each text in each room, by digest.
    repeats jsonb NOT NULL DEFAULT '{}',
    version integer NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    UNIQUE (workspace_id, message),
    FOREIGN KEY (workspace_id, room) REFERENCES rooms
);
CREATE INDEX ON requests (workspace_id, room, seq);
CREATE INDEX ON requests (workspace_id, asker, created_at) WHERE triage ->> 'state' = 'failed';
CREATE INDEX ON requests (workspace_id, asker, created_at);
CREATE INDEX ON requests (workspace_id, created_at);
CREATE INDEX ON requests (workspace_id, room, created_at);
CREATE INDEX ON requests (workspace_id) WHERE paused IS NOT NULL;
CALL isolate('requests');

CREATE TABLE receipts (
    workspace_id text NOT NULL,
    request text NOT NULL,
    agent text NOT NULL,
    cause text NOT NULL,
    state text NOT NULL DEFAULT 'queued',
    code text,
    reason text,
    turn text,
    until timestamptz,
    position integer,
    has_answered boolean NOT NULL DEFAULT false,
    -- The message that last asked this agent, for trying again.
    asked_by text,
    -- Its last failure, which an answer in another room or thread must not hide.
    failure jsonb,
    ended_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, request, agent),
    FOREIGN KEY (workspace_id, request) REFERENCES requests
);
CREATE INDEX ON receipts (workspace_id, request) WHERE state IN ('queued', 'working', 'waiting', 'paused');
CREATE INDEX ON receipts (workspace_id, ended_at) WHERE state = 'failed';
CALL isolate('receipts');

-- What an agent has still to take up. A row lives exactly as long as its receipt is open.
CREATE TABLE asks (
    workspace_id text NOT NULL,
    place bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    request text NOT NULL,
    agent text NOT NULL,
    room text NOT NULL,
    thread text,
    -- Null for a compaction.
    message text,
    seq bigint,
    turn text,
    round text,
    -- False while it waits for the floor.
    ready boolean NOT NULL,
    -- Said to the agent along with the message: why it is asked again, or in another's place.
    note text NOT NULL,
    position integer,
    lapses integer NOT NULL DEFAULT 0,
    -- Usage limits met that named no reset time.
    limits integer NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL DEFAULT now(),
    FOREIGN KEY (workspace_id, request, agent) REFERENCES receipts
);
CREATE INDEX ON asks (workspace_id, agent, room);
CREATE INDEX ON asks (workspace_id, request);
CALL isolate('asks');
CALL open_to_definer('asks');

-- An agent's message that asked others within a request that it did not open.
CREATE TABLE handoffs (
    workspace_id text NOT NULL,
    message text NOT NULL,
    request text NOT NULL,
    agents text[] NOT NULL,
    PRIMARY KEY (workspace_id, message),
    FOREIGN KEY (workspace_id, request) REFERENCES requests
);
CALL isolate('handoffs');

-- A row lives while the floor is being passed.
CREATE TABLE rounds (
    workspace_id text NOT NULL,
    id text NOT NULL,
    request text NOT NULL,
    room text NOT NULL,
    thread text,
    message text NOT NULL,
    circles boolean NOT NULL,
    lineup text[] NOT NULL,
    -- Null while all who could speak are slow.
    holder text,
    -- Null while the holder cannot speak.
    held_since timestamptz,
    had text[] NOT NULL DEFAULT '{}',
    gone text[] NOT NULL DEFAULT '{}',
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, request) REFERENCES requests
);
CALL isolate('rounds');

-- What a live turn is to be told at its next safe boundary.
CREATE TABLE steers (
    workspace_id text NOT NULL,
    turn text NOT NULL,
    number integer NOT NULL,
    text text NOT NULL,
    -- It holds the lane's messages after one `seq` and through another. A nudge holds none.
    after bigint NOT NULL,
    through bigint,
    pending boolean NOT NULL DEFAULT true,
    shown boolean NOT NULL DEFAULT false,
    waits_cut integer NOT NULL DEFAULT 0,
    -- News from a higher package, and how far into that source's changes it goes.
    source text,
    mark bigint,
    receipt jsonb,
    PRIMARY KEY (workspace_id, turn, number),
    FOREIGN KEY (workspace_id, turn) REFERENCES turns
);
CREATE INDEX ON steers (workspace_id, turn) WHERE text <> '' OR through IS NULL;
CALL isolate('steers');

-- A row lives while a request waits for the small model. `attempt` is its lease's fencing token.
CREATE TABLE triages (
    workspace_id text NOT NULL,
    request text NOT NULL,
    attempt text,
    expires_at timestamptz,
    tries integer NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, request),
    FOREIGN KEY (workspace_id, request) REFERENCES requests
);
CALL isolate('triages');
CALL open_to_definer('triages');

-- With no row, there is no small model.
CREATE TABLE triage_settings (
    workspace_id text PRIMARY KEY REFERENCES workspaces,
    engine text NOT NULL,
    model text,
    computer text,
    max_concurrency integer NOT NULL,
    failures integer NOT NULL DEFAULT 0,
    rests_until timestamptz,
    last_failure text
);
CALL isolate('triage_settings');

-- Why a person's message woke nobody, in a room that has agents.
CREATE TABLE silences (
    workspace_id text NOT NULL,
    message text NOT NULL,
    code text NOT NULL,
    PRIMARY KEY (workspace_id, message),
    FOREIGN KEY (workspace_id, message) REFERENCES messages
);
CALL isolate('silences');

CREATE TABLE budgets (
    workspace_id text NOT NULL REFERENCES workspaces,
    -- `request` for each new request. By the month: `workspace`, or an agent's `@handle`.
    scope text NOT NULL,
    turns integer,
    steps integer,
    tokens bigint,
    cost numeric,
    PRIMARY KEY (workspace_id, scope)
);
CALL isolate('budgets');

CREATE TABLE inbox_dismissals (
    workspace_id text NOT NULL,
    member text NOT NULL,
    item text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, member, item),
    FOREIGN KEY (workspace_id, member) REFERENCES members
);
CALL isolate('inbox_dismissals');
