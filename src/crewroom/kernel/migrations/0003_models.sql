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
    -- A series is one agent's calls of one model. Each call has the totals of its series up to and including
    -- itself, so that any period is a subtraction.
    series text NOT NULL GENERATED ALWAYS AS (md5(coalesce(agent, '') || '/' || model)) STORED,
    calls_so_far bigint NOT NULL,
    unpriced_calls_so_far bigint NOT NULL,
    estimated_calls_so_far bigint NOT NULL,
    input_tokens_so_far numeric NOT NULL,
    output_tokens_so_far numeric NOT NULL,
    cache_read_tokens_so_far numeric NOT NULL,
    cache_write_tokens_so_far numeric NOT NULL,
    cost_so_far numeric NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, key)
);
CREATE INDEX ON ledger (workspace_id, request_id);
CREATE INDEX ON ledger (workspace_id, turn_id, utterance);
CREATE INDEX ON ledger (workspace_id, task_id) WHERE task_id IS NOT NULL;
CREATE UNIQUE INDEX ON ledger (workspace_id, series, created_at);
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
