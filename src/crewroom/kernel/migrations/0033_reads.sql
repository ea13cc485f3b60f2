-- Whom each message names, so that finding one member's mentions reads nobody else's. Only the triggers write it.
CREATE TABLE mentions (
    workspace_id text NOT NULL,
    -- A handle, or `all`.
    member text NOT NULL,
    room text NOT NULL,
    seq bigint NOT NULL,
    lane text NOT NULL,
    may_ask boolean NOT NULL,
    created_at timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, member, room, seq)
);
CREATE INDEX ON mentions (workspace_id, member, created_at) INCLUDE (room, lane, seq) WHERE may_ask;
CREATE INDEX ON mentions (workspace_id, member, created_at) INCLUDE (room, seq) WHERE room ^@ 'task_';
CALL isolate('mentions');

CREATE FUNCTION note_mentions() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        DELETE FROM mentions WHERE (workspace_id, room, seq) = (OLD.workspace_id, OLD.room, OLD.seq)
            AND member = ANY (ARRAY(SELECT jsonb_array_elements(OLD.mentions) ->> 'member'));
    END IF;
    INSERT INTO mentions (workspace_id, member, room, seq, lane, may_ask, created_at)
    SELECT DISTINCT NEW.workspace_id, named ->> 'member', NEW.room, NEW.seq, NEW.lane, NEW.text ~ '[?？]',
        NEW.created_at
    FROM jsonb_array_elements(NEW.mentions) named;
    RETURN NULL;
END $$;

CREATE TRIGGER mentions_posted AFTER INSERT ON messages
FOR EACH ROW WHEN (NEW.mentions <> '[]') EXECUTE FUNCTION note_mentions();
CREATE TRIGGER mentions_changed AFTER UPDATE OF mentions, text, created_at ON messages
FOR EACH ROW WHEN (NEW.mentions <> '[]' OR OLD.mentions <> '[]') EXECUTE FUNCTION note_mentions();
CREATE TRIGGER mentions_removed AFTER DELETE ON messages
FOR EACH ROW WHEN (OLD.mentions <> '[]') EXECUTE FUNCTION note_mentions();

-- A series is one agent's calls of one model. Each call has the totals of its series up to and including
-- itself, so that any period is a subtraction.
ALTER TABLE ledger
    ADD series text NOT NULL GENERATED ALWAYS AS (md5(coalesce(agent, '') || '/' || model)) STORED,
    ADD calls_so_far bigint NOT NULL,
    ADD unpriced_calls_so_far bigint NOT NULL,
    ADD estimated_calls_so_far bigint NOT NULL,
    ADD input_tokens_so_far numeric NOT NULL,
    ADD output_tokens_so_far numeric NOT NULL,
    ADD cache_read_tokens_so_far numeric NOT NULL,
    ADD cache_write_tokens_so_far numeric NOT NULL,
    ADD cost_so_far numeric NOT NULL;
CREATE UNIQUE INDEX ON ledger (workspace_id, series, created_at);

CREATE INDEX ON requests (workspace_id, created_at);
CREATE INDEX ON requests (workspace_id, room, created_at);
CREATE INDEX ON turns (workspace_id, started_at);
CREATE INDEX ON turns (workspace_id, thread) WHERE thread IS NOT NULL;
CREATE INDEX ON requests (workspace_id) WHERE paused IS NOT NULL;
