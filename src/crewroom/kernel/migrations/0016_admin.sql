-- The runtime role may only add rows and read them: see `kernel/migrate.py`.
CREATE TABLE audit_log (
    workspace_id text NOT NULL,
    id text NOT NULL,
    at timestamptz NOT NULL DEFAULT clock_timestamp(),
    action text NOT NULL,
    area text NOT NULL,
    -- Null for the operator, and for a stranger.
    actor text,
    subject text NOT NULL,
    details jsonb NOT NULL,
    credential text NOT NULL,
    address text NOT NULL,
    refusal text,
    PRIMARY KEY (workspace_id, id)
);
CREATE INDEX ON audit_log (workspace_id, at, id);
CREATE INDEX ON audit_log (workspace_id, at) WHERE refusal IS NOT NULL;
CALL isolate('audit_log');

CREATE TABLE waitlist (
    workspace_id text NOT NULL,
    id text NOT NULL,
    -- Of the code that its stranger keeps, which becomes their invitation's.
    hash bytea NOT NULL UNIQUE,
    name text NOT NULL,
    email text NOT NULL,
    note text NOT NULL,
    state text NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'admitted', 'declined')),
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id)
);
CALL isolate('waitlist');
CALL open_to_definer('waitlist');

CREATE FUNCTION workspace_of_applicant(its_hash bytea) RETURNS text LANGUAGE sql STABLE SECURITY DEFINER
RETURN (SELECT workspace_id FROM waitlist WHERE hash = its_hash);

CREATE TABLE sightings (
    workspace_id text NOT NULL,
    member text NOT NULL,
    seen_at timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, member)
);
CALL isolate('sightings');

-- No tenant table: a node serves every workspace.
CREATE UNLOGGED TABLE nodes (
    id text PRIMARY KEY,
    name text NOT NULL,
    version text NOT NULL,
    started_at timestamptz NOT NULL,
    seen_at timestamptz NOT NULL
);
