CREATE INDEX ON members (workspace_id) INCLUDE (handle) WHERE kind = 'agent';

-- Stores people's plain posts to rooms with no agent, with their events and idempotency keys, in one round trip.
-- It runs as its caller, under the row-level policies. It returns each post's opening by its place. One that it leaves
-- out is not stored: its room is busy, its token has ended, or it needs the verb itself.
-- A message's JSON is its `opening`, which only the database knows, and its `rest`.
CREATE FUNCTION store_plain_posts(
    workspace text, ids text[], room_ids text[], authors text[], token_ids text[], texts text[], term_lists text[],
    nonces text[], rests text[], keys bytea[], sealed_rests bytea[]
) RETURNS jsonb LANGUAGE plpgsql
-- Planning would take longer than the work, and a plan made for a new, empty table must still suit a full one.
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off AS $$
DECLARE
    locked text[];
    openings text[];
    places integer[];
BEGIN
    workspace := set_config('crewroom.workspace', workspace, true);
    locked := ARRAY(
        SELECT id FROM rooms
        WHERE id = ANY (room_ids) AND kind IN ('group', 'direct') AND NOT archived
            AND NOT members && ARRAY(SELECT handle FROM members WHERE kind = 'agent')
        FOR NO KEY UPDATE SKIP LOCKED
    );
    IF locked = '{}' THEN
        RETURN '{}';
    END IF;
    WITH taken AS (
        SELECT *, format('{"seq":%s,"created_at":"%s",', seq, to_char(at, 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')) AS opens
        FROM (
            SELECT new.*, last_seq + row_number() OVER (PARTITION BY new.room ORDER BY place) AS seq,
                clock_timestamp() AS at
            FROM unnest(ids, room_ids, authors, token_ids, texts, term_lists, nonces, rests, keys, sealed_rests)
                    WITH ORDINALITY AS new (id, room, author, token, text, terms, nonce, rest, key, sealed, place),
                LATERAL (SELECT last_seq FROM rooms WHERE id = new.room AND new.author = ANY (members) LIMIT 1) its
            WHERE new.room = ANY (locked) AND (
                SELECT coalesce(expires_at > now(), true) AND (SELECT active FROM members WHERE handle = member)
                FROM tokens WHERE id = new.token
            ) AND (new.key IS NULL OR (
                SELECT true FROM idempotency_keys WHERE member = new.author AND key = new.key
            ) IS NULL)
        ) numbered
    ), stored AS (
        INSERT INTO messages (id, room, seq, author, text, nonce, terms, created_at)
        SELECT id, room, seq, author, text, nonce, array_to_tsvector(string_to_array(terms, ' ')), at FROM taken
    ), counted AS (
        UPDATE rooms SET last_seq = (SELECT max(seq) FROM taken WHERE room = rooms.id)
        WHERE id = ANY (ARRAY(SELECT room FROM taken))
    ), read AS (
        INSERT INTO read_marks (member, room, seq) SELECT author, room, max(seq) FROM taken GROUP BY author, room
        ON CONFLICT (workspace_id, member, room) DO UPDATE SET seq = excluded.seq
    ), remembered AS (
        INSERT INTO idempotency_keys (member, key, status, opening, sealed_body)
        SELECT author, key, 200, opens, sealed FROM taken WHERE key IS NOT NULL
    )
    SELECT array_agg(place ORDER BY place), array_agg(opens ORDER BY place) INTO places, openings FROM taken;
    IF places IS NULL THEN
        RETURN '{}';
    END IF;
    -- Last, as in every transaction: the counter's lock keeps cursors in commit order.
    WITH counter AS (UPDATE event_counters SET last = last + cardinality(places) RETURNING last)
    INSERT INTO events (cursor, type, data, room_id, subject)
    SELECT last - cardinality(places) + number, 'message.posted', (opens || rest)::json, room, id
    FROM counter, unnest(places, openings) WITH ORDINALITY AS own (place, opens, number)
        JOIN unnest(ids, room_ids, rests) WITH ORDINALITY AS new (id, room, rest, place) USING (place);
    RETURN jsonb_object(places::text[], openings);
END $$;
