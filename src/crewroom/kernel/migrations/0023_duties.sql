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
CALL isolate('duties');
CALL open_to_definer('duties');

CREATE INDEX ON duties (workspace_id, wakes_at);

-- Those that are due, with workspaces taking turns, and then the next that is not.
CREATE FUNCTION next_duties(most integer, passed_over text[])
RETURNS TABLE (workspace text, kind text, subject text, seconds_left double precision)
LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT workspace_id, found.kind, found.subject, extract(epoch FROM wakes_at - now()) FROM (
        SELECT due.* FROM workspaces, LATERAL (
            SELECT workspace_id, duties.kind, duties.subject, wakes_at, row_number() OVER (ORDER BY wakes_at) AS place
            FROM duties WHERE duties.workspace_id = workspaces.id AND wakes_at <= now() ORDER BY wakes_at LIMIT most
        ) due WHERE workspaces.id <> ALL (passed_over)
        UNION ALL (
            SELECT workspace_id, duties.kind, duties.subject, wakes_at, most + 1
            FROM duties WHERE wakes_at > now() ORDER BY wakes_at LIMIT 1
        )
    ) found ORDER BY place, wakes_at LIMIT most;
END;
