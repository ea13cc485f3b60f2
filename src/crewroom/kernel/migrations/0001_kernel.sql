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
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, id)
);
CALL isolate('files');
