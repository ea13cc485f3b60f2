-- A `timestamp` here is a wall time in the event's zone.
CREATE TABLE calendar_events (
    workspace_id text NOT NULL REFERENCES workspaces,
    id text NOT NULL,
    uid text NOT NULL,
    title text NOT NULL,
    description text NOT NULL,
    location text NOT NULL,
    start timestamp NOT NULL,
    "end" timestamp NOT NULL,
    all_day boolean NOT NULL,
    timezone text NOT NULL,
    rrule text,
    rdates timestamp[] NOT NULL,
    exdates timestamp[] NOT NULL,
    overrides jsonb NOT NULL,
    attendees jsonb NOT NULL,
    private boolean NOT NULL,
    reminders integer[] NOT NULL,
    organizer text NOT NULL,
    creator text NOT NULL,
    instruction text NOT NULL,
    room text,
    agents text[] NOT NULL,
    asker text,
    author text,
    -- The request whose budget a follow-up runs on.
    follows text,
    unconfirmed boolean NOT NULL,
    next_run timestamptz,
    version integer NOT NULL,
    created_at timestamptz NOT NULL,
    updated_at timestamptz NOT NULL,
    -- The rule's last start, so that a COUNT is counted once.
    rule_ends timestamp,
    -- Which occurrences have had their run.
    progress jsonb NOT NULL,
    reminded_through timestamptz NOT NULL,
    -- Who may see it if it is private.
    circle text[] NOT NULL,
    -- No occurrence lies outside this, in any zone.
    span tstzrange NOT NULL,
    PRIMARY KEY (workspace_id, id),
    UNIQUE (workspace_id, organizer, uid)
);
CREATE INDEX ON calendar_events (workspace_id, author) WHERE next_run IS NOT NULL OR unconfirmed;
CALL isolate('calendar_events');

CREATE TABLE calendar_runs (
    workspace_id text NOT NULL,
    id text NOT NULL,
    event text NOT NULL,
    -- The event's, at the time.
    version integer NOT NULL,
    -- Null for a run that someone asked for at once.
    due_at timestamptz,
    late boolean NOT NULL,
    missed integer NOT NULL,
    asker text NOT NULL,
    room text NOT NULL,
    message text,
    seq bigint,
    request text,
    code text,
    reason text,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, event) REFERENCES calendar_events ON DELETE CASCADE
);
CREATE INDEX ON calendar_runs (workspace_id, event, created_at);
CREATE INDEX ON calendar_runs (workspace_id, request);
CREATE INDEX ON calendar_runs (workspace_id, created_at) WHERE code IS NOT NULL;
CALL isolate('calendar_runs');

-- An event's newest reminder, until its occurrence is over.
CREATE TABLE calendar_reminders (
    workspace_id text NOT NULL,
    event text NOT NULL,
    occurrence timestamp NOT NULL,
    due_at timestamptz NOT NULL,
    over_at timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, event),
    FOREIGN KEY (workspace_id, event) REFERENCES calendar_events ON DELETE CASCADE
);
CALL isolate('calendar_reminders');

CREATE TABLE calendar_feeds (
    workspace_id text NOT NULL REFERENCES workspaces,
    id text NOT NULL,
    member text NOT NULL,
    mine boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    fetched_at timestamptz,
    PRIMARY KEY (workspace_id, id),
    UNIQUE (workspace_id, member, mine)
);
CALL isolate('calendar_feeds');
