-- One for each sign-in, which it ends with.
CREATE TABLE push_devices (
    workspace_id text NOT NULL,
    id text NOT NULL,
    member text NOT NULL,
    token text NOT NULL,
    carrier text NOT NULL,
    -- Whoever has it can push to the device.
    sealed_address bytea NOT NULL,
    endpoint_hash bytea,
    language text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    sent_at timestamptz,
    problem text,
    failures integer NOT NULL DEFAULT 0,
    rests_until timestamptz,
    PRIMARY KEY (workspace_id, id),
    UNIQUE (workspace_id, token),
    FOREIGN KEY (workspace_id, token) REFERENCES tokens ON DELETE CASCADE
);
CREATE INDEX ON push_devices (workspace_id, member);
CALL isolate('push_devices');

CREATE TABLE push_preferences (
    workspace_id text NOT NULL,
    member text NOT NULL,
    level text NOT NULL DEFAULT 'mentions',
    hide_text boolean NOT NULL DEFAULT false,
    quiet_hours jsonb,
    PRIMARY KEY (workspace_id, member)
);
CALL isolate('push_preferences');

CREATE TABLE push_levels (
    workspace_id text NOT NULL,
    member text NOT NULL,
    room text NOT NULL,
    level text NOT NULL,
    PRIMARY KEY (workspace_id, member, room)
);
CALL isolate('push_levels');

-- It holds no words. They are read at the time of sending, by what the person may see then.
CREATE TABLE push_outbox (
    workspace_id text NOT NULL,
    device text NOT NULL,
    kind text NOT NULL CHECK (kind IN ('message', 'item')),
    thing text NOT NULL,
    queued_at timestamptz NOT NULL DEFAULT now(),
    sent_at timestamptz,
    PRIMARY KEY (workspace_id, device, kind, thing),
    FOREIGN KEY (workspace_id, device) REFERENCES push_devices ON DELETE CASCADE
);
CALL isolate('push_outbox');

-- The items of Needs me that are news no more.
CREATE TABLE push_known_items (
    workspace_id text NOT NULL,
    member text NOT NULL,
    item text NOT NULL,
    gone_at timestamptz,
    PRIMARY KEY (workspace_id, member, item)
);
CALL isolate('push_known_items');

-- What each event socket's tab shows to someone who is looking.
CREATE UNLOGGED TABLE push_views (
    workspace_id text NOT NULL,
    connection text PRIMARY KEY REFERENCES presence ON DELETE CASCADE,
    member text NOT NULL,
    places text[] NOT NULL
);
CALL isolate('push_views');
