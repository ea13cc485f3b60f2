CREATE TABLE bots (
    workspace_id text NOT NULL,
    id text NOT NULL,
    platform text NOT NULL,
    account text NOT NULL,
    name text NOT NULL,
    owner text NOT NULL,
    shared boolean NOT NULL,
    sealed bytea NOT NULL,
    state text NOT NULL DEFAULT 'connecting',
    error text,
    error_at timestamptz,
    -- Where its platform's bridge goes on receiving.
    cursor jsonb NOT NULL DEFAULT '{}',
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    -- Across workspaces, since a platform hands each message to one listener.
    UNIQUE (platform, account),
    FOREIGN KEY (workspace_id, owner) REFERENCES members
);
CALL isolate('bots');

CREATE TABLE bot_codes (
    workspace_id text NOT NULL,
    bot text NOT NULL,
    member text NOT NULL,
    signature text NOT NULL,
    language text,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, bot, member),
    FOREIGN KEY (workspace_id, bot) REFERENCES bots ON DELETE CASCADE,
    FOREIGN KEY (workspace_id, member) REFERENCES members
);
CALL isolate('bot_codes');

CREATE TABLE bot_links (
    workspace_id text NOT NULL,
    id text NOT NULL,
    bot text NOT NULL,
    member text NOT NULL,
    account text NOT NULL,
    name text NOT NULL,
    agent text,
    language text NOT NULL,
    forward text NOT NULL DEFAULT 'away',
    heard text NOT NULL,
    heard_at timestamptz NOT NULL,
    -- Kept for its platform's bridge.
    state jsonb NOT NULL DEFAULT '{}',
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    UNIQUE (workspace_id, bot, member),
    UNIQUE (workspace_id, bot, account),
    FOREIGN KEY (workspace_id, bot) REFERENCES bots ON DELETE CASCADE,
    FOREIGN KEY (workspace_id, member) REFERENCES members
);
CALL isolate('bot_links');

-- What linked people have sent, so that each is taken once.
CREATE TABLE bot_taken (
    workspace_id text NOT NULL,
    bot text NOT NULL,
    id text NOT NULL,
    -- What it was posted as.
    message text,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, bot, id),
    FOREIGN KEY (workspace_id, bot) REFERENCES bots ON DELETE CASCADE
);
CREATE INDEX ON bot_taken (workspace_id, message);
CREATE INDEX ON bot_taken (workspace_id, bot, created_at);
CALL isolate('bot_taken');

CREATE TABLE bot_outbox (
    workspace_id text NOT NULL,
    place bigint GENERATED ALWAYS AS IDENTITY,
    link text NOT NULL,
    kind text NOT NULL,
    -- The message, approval or turn that it shows. Those are read when it is sent.
    subject text,
    agent text,
    room text,
    text text NOT NULL DEFAULT '',
    file text,
    buttons jsonb NOT NULL DEFAULT '[]',
    -- What a person types after `y` or `n` when several approvals wait.
    number integer,
    state text NOT NULL DEFAULT 'due' CHECK (state IN ('due', 'sent', 'waits', 'undelivered')),
    due_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- Rises when its subject changes, so that a change during a send is not lost.
    version integer NOT NULL DEFAULT 1,
    -- The platform's ids of the parts that have gone.
    sent text[] NOT NULL DEFAULT '{}',
    sent_at timestamptz,
    failures integer NOT NULL DEFAULT 0,
    reason text,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, place),
    FOREIGN KEY (workspace_id, link) REFERENCES bot_links ON DELETE CASCADE
);
CREATE INDEX ON bot_outbox (workspace_id, link, state, place);
CREATE INDEX ON bot_outbox (workspace_id, subject);
CALL isolate('bot_outbox');
