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
