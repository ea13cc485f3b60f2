CREATE TABLE figures (
    workspace_id text NOT NULL REFERENCES workspaces,
    id text NOT NULL,
    kind text NOT NULL CHECK (kind IN ('model', 'motion')),
    name text NOT NULL,
    name_key text NOT NULL,
    file text NOT NULL,
    size bigint NOT NULL,
    version text NOT NULL,
    terms jsonb,
    -- Those that a model has, or that a motion moves.
    bones text[] NOT NULL,
    expressions text[] NOT NULL,
    importer text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    UNIQUE (workspace_id, name_key),
    FOREIGN KEY (workspace_id, file) REFERENCES files
);
CALL isolate('figures');
