CREATE TABLE installation (
    one boolean PRIMARY KEY DEFAULT true CHECK (one),
    key_print text NOT NULL
);

-- Null outside a workspace's transaction, so that every policy denies by default.
CREATE FUNCTION current_workspace() RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
RETURN nullif(current_setting('crewroom.workspace', true), '');

CREATE PROCEDURE isolate(tenant_table regclass) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('ALTER TABLE %s ALTER workspace_id SET DEFAULT current_workspace()', tenant_table);
    EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', tenant_table);
    EXECUTE format('CREATE POLICY own_workspace ON %s USING (workspace_id = current_workspace())', tenant_table);
END $$;

-- Forced security binds the tables' owner too. This lets its SECURITY DEFINER functions read one table,
-- for the few questions that come before a workspace is known, or that need an index the policy hides.
CREATE PROCEDURE open_to_definer(tenant_table regclass) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE POLICY definer_reads ON %s FOR SELECT TO CURRENT_USER USING (true)', tenant_table);
END $$;

CREATE TABLE event_counters (
    workspace_id text PRIMARY KEY,
    last bigint NOT NULL
);
CALL isolate('event_counters');

CREATE TABLE events (
    workspace_id text NOT NULL,
    cursor bigint NOT NULL,
    type text NOT NULL,
    data json NOT NULL,
    room_id text,
    only_for text,
    subject text,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, cursor)
);
CREATE INDEX ON events (workspace_id, subject) WHERE subject IS NOT NULL;
CALL isolate('events');

-- After a restore, clients hold cursors of events that are lost. New events must not get the same ones, so the log goes on
-- from the time in microseconds, which no count of events reaches and JavaScript's numbers still hold.
CREATE FUNCTION skip_lost_cursors() RETURNS void LANGUAGE sql
BEGIN ATOMIC
    WITH counter AS (
        UPDATE event_counters SET last = greatest(last + 1, (extract(epoch FROM clock_timestamp()) * 1000000)::bigint)
        WHERE workspace_id = current_workspace() RETURNING last
    )
    INSERT INTO events (cursor, type, data) SELECT last, 'workspace.restored', '{}' FROM counter;
END;

CREATE TABLE idempotency_keys (
    workspace_id text NOT NULL,
    member text NOT NULL,
    key bytea NOT NULL,
    status smallint,
    -- The answer's first bytes, if only the database knew them. They hold no secret.
    opening text NOT NULL DEFAULT '',
    sealed_body bytea,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, member, key)
);
CREATE INDEX ON idempotency_keys (workspace_id, created_at);
CALL isolate('idempotency_keys');

CREATE TABLE files (
    workspace_id text NOT NULL,
    id text NOT NULL,
    name text NOT NULL,
    media_type text NOT NULL,
    size bigint NOT NULL,
    uploader text NOT NULL,
    -- It was found in use at the age at which an unused upload is removed, and is not looked at again.
    kept boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, id)
);
CREATE INDEX ON files (workspace_id, created_at) WHERE NOT kept;
CALL isolate('files');

CREATE TABLE duties (
    workspace_id text NOT NULL,
    kind text NOT NULL,
    subject text NOT NULL,
    -- Null while it runs, unless it has been called for again.
    due_at timestamptz,
    -- Unique, so that a takeover waits for the holder's key share lock and rescheduling does not.
    fence text UNIQUE,
    held_until timestamptz,
    wakes_at timestamptz NOT NULL GENERATED ALWAYS AS (coalesce(held_until, due_at)) STORED,
    failures integer NOT NULL DEFAULT 0,
    -- How far it has followed the event log.
    cursor bigint NOT NULL,
    PRIMARY KEY (workspace_id, kind, subject)
);
CREATE INDEX ON duties (wakes_at);
CREATE INDEX ON duties (workspace_id, wakes_at);
CALL isolate('duties');
CALL open_to_definer('duties');
