-- A computer whose id starts with `pod_` is one agent's pod. The row lasts as long as its volume.
CREATE TABLE pods (
    workspace_id text NOT NULL,
    computer text NOT NULL,
    agent text NOT NULL,
    state text NOT NULL DEFAULT 'stopped'
        CHECK (state IN ('stopped', 'starting', 'running', 'stopping', 'failed')),
    -- Rises with each start, and is part of that start's credential.
    run integer NOT NULL DEFAULT 0,
    starting_since timestamptz NOT NULL DEFAULT now(),
    used_at timestamptz NOT NULL DEFAULT now(),
    -- It stops as soon as it has no work, without waiting out the idle time.
    stop_asked boolean NOT NULL DEFAULT false,
    deleting boolean NOT NULL DEFAULT false,
    problem text,
    detail text,
    failures integer NOT NULL DEFAULT 0,
    retry_at timestamptz,
    variable_names text[] NOT NULL DEFAULT '{}',
    sealed_variables bytea,
    PRIMARY KEY (workspace_id, computer),
    FOREIGN KEY (workspace_id, computer) REFERENCES computers,
    FOREIGN KEY (workspace_id, agent) REFERENCES members
);
CALL isolate('pods');

-- These two are functions so that the plans which start every other agent's turn stay as small as they are.
CREATE FUNCTION pod_is_linked(pod text) RETURNS boolean LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT EXISTS (SELECT FROM presence WHERE key = pod AND expires_at > now());
END;

-- A stopped pod is no obstacle: its agent may be given work, which starts it.
CREATE FUNCTION pod_obstacle(pod text) RETURNS text LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT CASE
        WHEN state IN ('stopping', 'failed') THEN coalesce(problem, 'pod_starting')
        WHEN state = 'starting' AND NOT pod_is_linked(pod) THEN problem
    END FROM pods WHERE computer = pod;
END;
