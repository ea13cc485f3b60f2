CREATE TABLE providers (
    workspace_id text NOT NULL REFERENCES workspaces (id),
    id text NOT NULL,
    name text NOT NULL,
    folded_name text NOT NULL,
    api text NOT NULL CHECK (api IN ('openai-chat', 'openai-responses', 'anthropic')),
    base_url text NOT NULL,
    sealed_key bytea,
    -- Null for no limit.
    max_concurrency integer CHECK (max_concurrency > 0),
    closed_to_subagents boolean NOT NULL DEFAULT false,
    -- Each model's settings, by its name.
    models jsonb NOT NULL DEFAULT '{}',
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, id),
    UNIQUE (workspace_id, folded_name)
);
CALL isolate('providers');

-- The calls that run at a provider with a limit, and those that wait. Each is a lease that its node renews.
CREATE TABLE provider_calls (
    workspace_id text NOT NULL,
    id text NOT NULL,
    provider text NOT NULL,
    place bigint GENERATED ALWAYS AS IDENTITY,
    turn text,
    running boolean NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, provider) REFERENCES providers ON DELETE CASCADE
);
CALL isolate('provider_calls');

-- A row outlives the agent, provider and turn that it names, so none of them is a foreign key.
CREATE TABLE ledger (
    workspace_id text NOT NULL REFERENCES workspaces (id),
    key text NOT NULL,
    purpose text NOT NULL,
    agent text,
    request_id text,
    turn_id text,
    task_id text,
    -- Which of its turn's utterances it paid for. Empty when that is not known.
    utterance text NOT NULL DEFAULT '',
    engine text NOT NULL,
    model text NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    cache_read_tokens bigint NOT NULL,
    cache_write_tokens bigint NOT NULL,
    -- In USD. Null when the model's price is not known, which is not the same as free.
    cost numeric,
    -- The provider did not report the tokens, so they were worked out from the length of the text.
    estimated boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, key)
);
CREATE INDEX ON ledger (workspace_id, request_id);
CREATE INDEX ON ledger (workspace_id, turn_id, utterance);
CREATE INDEX ON ledger (workspace_id, task_id) WHERE task_id IS NOT NULL;
CALL isolate('ledger');

-- The ledger's running totals, so that a monthly cap costs no scan. Months are in UTC.
CREATE TABLE monthly_spend (
    workspace_id text NOT NULL REFERENCES workspaces (id),
    month timestamptz NOT NULL,
    -- Empty for calls that were made for no agent.
    agent text NOT NULL,
    tokens numeric NOT NULL,
    cost numeric NOT NULL,
    PRIMARY KEY (workspace_id, month, agent)
);
CALL isolate('monthly_spend');
