-- A year in exchanges of ten messages. They are numbered from the newest, so the recent past reads the same
-- at every size. `setting`, `places` and `sentences` come from year.py.

-- As the product's ids do, it begins with the time.
CREATE FUNCTION pg_temp.stamp(at timestamptz, number integer) RETURNS text LANGUAGE sql
RETURN (
    SELECT string_agg(substr('0123456789abcdefghijklmnopqrstuv', (ms * 4 >> shift & 31)::integer + 1, 1), '')
    FROM CAST(extract(epoch FROM at) * 1000 AS bigint) ms, generate_series(45, 0, -5) shift
) || lpad(number::text, 10, '0');

CREATE FUNCTION pg_temp.dice(number integer, throw integer, sides integer) RETURNS integer LANGUAGE sql IMMUTABLE
RETURN (hashint4(number * 32 + throw) & 2147483647) % sides;

CREATE TEMP TABLE exchanges AS
SELECT *, 10 * (row_number() OVER (PARTITION BY room ORDER BY at) - 1) AS seq_before FROM (
    SELECT number, at, stamp, is_task, CASE WHEN is_task THEN 'task_' || stamp ELSE place.room END AS room,
        askers[1 + pg_temp.dice(number, 1, cardinality(askers))] AS asker,
        askers[1 + pg_temp.dice(number, 2, cardinality(askers))] AS other,
        people[1 + pg_temp.dice(number, 3, cardinality(people))] AS named,
        agents[1 + pg_temp.dice(number, 4, cardinality(agents))] AS agent,
        pg_temp.dice(number, 5, 100) = 0 AS failed, people || agents AS members
    FROM setting, generate_series(1, setting.exchanges) number,
        LATERAL (SELECT now() - interval '1 minute' - interval '365 days' * number / setting.exchanges) t (at),
        LATERAL (SELECT pg_temp.stamp(at, number), number % tasks_one_in = 0 OFFSET 0) s (stamp, is_task),
        places place
    WHERE place.number_of = number * 7919::bigint % (SELECT count(*) FROM places)
) each ORDER BY at;
ANALYZE exchanges;

-- 1 asks an agent, 2 is its answer and 3 the asker's. 5 and 6 are in the thread of 4. 7 may name a person.
INSERT INTO messages (id, room, seq, author, text, thread, mentions, reactions, replies, repliers, last_reply_at,
    turn, terms, created_at, deleted)
SELECT 'msg_' || stamp || place - 1, room, seq_before + place,
    CASE WHEN by_agent THEN agent WHEN place < 4 THEN asker ELSE other END,
    CASE WHEN gone THEN '' ELSE concat('@' || addressee || ' ', text, CASE WHEN asks THEN '?' END) END,
    CASE WHEN place IN (5, 6) THEN 'msg_' || stamp || 3 END,
    CASE WHEN addressee IS NULL THEN '[]'
        ELSE jsonb_build_array(jsonb_build_object('member', addressee, 'text', '@' || addressee)) END,
    CASE WHEN place = 8 THEN jsonb_build_array(jsonb_build_object('emoji', '👍', 'members', ARRAY[asker]))
        ELSE '[]' END,
    CASE place WHEN 4 THEN 2 ELSE 0 END, CASE place WHEN 4 THEN ARRAY[agent, other] ELSE '{}' END,
    CASE place WHEN 4 THEN at + interval '6 s' END, CASE WHEN by_agent THEN 'turn_' || stamp END,
    CASE WHEN gone THEN '' WHEN addressee IS NULL THEN terms ELSE terms || array_to_tsvector(ARRAY[addressee]) END,
    at + place * interval '1 s', gone
FROM (
    SELECT *, pg_temp.dice(number, 10 + place, (SELECT count(*)::integer FROM sentences)) AS sentence,
        place IN (2, 5) OR unanswered AS by_agent, place = 9 AND pg_temp.dice(number, 6, 20) = 0 AS gone,
        place IN (2, 5) AND pg_temp.dice(number, 7, 4) = 0 OR unanswered AS asks,
        CASE WHEN unanswered THEN 'maya' WHEN place = 1 THEN agent
            WHEN place = 2 AND pg_temp.dice(number, 7, 2) = 0 THEN asker
            WHEN place = 5 AND pg_temp.dice(number, 7, 8) = 0 THEN other
            WHEN place = 7 AND pg_temp.dice(number, 8, 2) = 0 THEN named
            WHEN place = 7 AND pg_temp.dice(number, 8, 50) = 1 THEN 'all'
        END AS addressee
    FROM exchanges, LATERAL (
        SELECT place, place = 10 AND number <= 12 FROM generate_series(1, 10) place OFFSET 0
    ) p (place, unanswered) OFFSET 0
) said, LATERAL (SELECT text, terms FROM sentences WHERE id = sentence OFFSET 0) words;

INSERT INTO mentions (member, room, seq, lane, may_ask, created_at)
SELECT mentions -> 0 ->> 'member', room, seq, lane, text ~ '[?？]', created_at FROM messages WHERE mentions <> '[]';

INSERT INTO events (cursor, type, data, room_id, subject, created_at)
SELECT (SELECT last FROM event_counters) + row_number() OVER (), 'message.posted', row_to_json(message), room, id,
    created_at
FROM (
    SELECT id, room, seq, author, text, 'message' AS kind, notice, thread, mentions, attachments, reactions,
        replies, repliers, last_reply_at, pinned_by, turn, nonce, via, parallel, version, created_at, edited_at,
        deleted
    FROM messages WHERE created_at < (SELECT max(at) + interval '1 minute' FROM exchanges)
) message;
UPDATE event_counters SET last = last + 10 * (SELECT exchanges FROM setting);

INSERT INTO rooms (id, kind, name, name_key, private, members, creator, lead_answers, last_seq, created_at)
SELECT room, 'task', 'T-' || number, room, false, ARRAY(SELECT DISTINCT unnest(ARRAY[asker, other, named, agent])),
    asker, false, 10, at
FROM exchanges WHERE is_task;
UPDATE rooms SET last_seq = last FROM (
    SELECT room, max(seq_before) + 10 AS last FROM exchanges WHERE NOT is_task GROUP BY room
) counted WHERE id = room;

-- Whoever asks in a room keeps up with it. Its other people stopped reading half a year ago.
UPDATE read_marks SET seq = CASE WHEN member = ANY (askers) THEN last_seq ELSE last_seq / 2 END
FROM rooms, (SELECT DISTINCT room, askers FROM places) place WHERE rooms.id = read_marks.room AND place.room = id;
INSERT INTO read_marks (member, room, seq)
SELECT unnest(rooms.members), room, CASE WHEN number <= 50 THEN 0 ELSE 10 END
FROM exchanges JOIN rooms ON id = room WHERE is_task;
INSERT INTO gate_marks (agent, room, lane, viewer, seq)
SELECT agent, room, '', room, max(seq_before) + 2 FROM exchanges GROUP BY agent, room
UNION ALL SELECT agent, room, 'msg_' || stamp || 3, room, seq_before + 5 FROM exchanges;

INSERT INTO requests (id, room, message, seq, asker, turns_used, max_turns, version, created_at)
SELECT 'request_' || stamp, room, 'msg_' || stamp || 0, seq_before + 1, asker, 1, 24, 3, at + interval '1 s'
FROM exchanges;
INSERT INTO receipts (request, agent, cause, state, code, reason, turn, has_answered, asked_by, ended_at, created_at)
SELECT 'request_' || stamp, agent, 'mention', CASE WHEN failed THEN 'failed' ELSE 'answered' END,
    CASE WHEN failed THEN 'engine_failed' END, CASE WHEN failed THEN 'Its engine stopped.' END, 'turn_' || stamp,
    NOT failed, 'msg_' || stamp || 0, at + interval '2 s', at + interval '1 s'
FROM exchanges;
INSERT INTO inbox_dismissals (member, item, created_at)
SELECT asker, concat_ws(':', 'failed', 'request_' || stamp, md5(agent || extract(epoch FROM at + interval '2 s'))), at
FROM exchanges WHERE failed AND number > 300 AND at > now() - interval '30 days';

INSERT INTO turns (id, request, agent, room, purpose, asked_by, state, engine, model, on_stand_in_model, guarded,
    computer, daemon, mark_before, looked_at, expires_at, started_at, ended_at)
SELECT 'turn_' || stamp, 'request_' || stamp, agent, room, 'answer', 'msg_' || stamp || 0,
    CASE WHEN failed THEN 'failed' ELSE 'answered' END, 'managed', 'scripted/' || agent, false, false, 'built-in',
    'earlier', seq_before, seq_before + 1, at, at + interval '1 s', at + interval '2 s'
FROM exchanges;
INSERT INTO steps (turn, key, position, kind, tool, title, input, output, status, changes, utterance, started_at,
    updated_at)
SELECT 'turn_' || stamp, 'step' || place, place, 'tool', 'shell_run', 'make part' || place,
    '{"command": "make"}', 'Nothing to be done.', 'ok', false, 'utterance' || place % 3, at, at
FROM exchanges, LATERAL (SELECT generate_series(1, 10), number) p (place, of_exchange);
INSERT INTO approvals (id, turn, key, agent, room, tool, risk, kind, title, detail, state, shown, decided_by,
    created_at)
SELECT 'approval_' || stamp, 'turn_' || stamp, 'step1', agent, room, 'shell_run', 'dangerous', 'make', 'make', '',
    'allowed', true, asker, at
FROM exchanges WHERE number % 3 = 0;

INSERT INTO ledger (key, purpose, agent, request_id, turn_id, task_id, utterance, engine, model, input_tokens,
    output_tokens, cache_read_tokens, cache_write_tokens, cost, estimated, created_at, calls_so_far,
    unpriced_calls_so_far, estimated_calls_so_far, input_tokens_so_far, output_tokens_so_far,
    cache_read_tokens_so_far, cache_write_tokens_so_far, cost_so_far)
SELECT stamp || place, 'turn', agent, 'request_' || stamp, 'turn_' || stamp, CASE WHEN is_task THEN room END,
    'utterance' || place, 'managed', 'scripted/' || agent, tokens, 200, tokens / 2, 0, tokens * 0.000003, false,
    booked, count(*) OVER so_far, 0, 0, sum(tokens) OVER so_far, 200 * count(*) OVER so_far,
    sum(tokens / 2) OVER so_far, 0, 0.000003 * sum(tokens) OVER so_far
FROM exchanges, generate_series(0, 2) place,
    LATERAL (SELECT 1000 + pg_temp.dice(number, 21 + place, 9000), at + place * interval '0.3 s') c (tokens, booked)
WINDOW so_far AS (PARTITION BY agent ORDER BY booked) ORDER BY booked;
INSERT INTO monthly_spend (month, agent, tokens, cost)
SELECT date_trunc('month', created_at, 'UTC'), agent, sum(input_tokens + output_tokens), sum(cost)
FROM ledger GROUP BY 1, 2;

-- The newest five wait to be accepted, the next forty are open, and the others have closed.
CREATE TEMP TABLE jobs_done AS
SELECT *, row_number() OVER (ORDER BY at) AS task_number,
    CASE WHEN count(*) OVER newer <= 5 THEN 'delivered' WHEN count(*) OVER newer <= 45 THEN 'open' ELSE 'closed' END
        AS state
FROM exchanges JOIN sentences ON id = number % (SELECT count(*) FROM sentences) WHERE is_task
WINDOW newer AS (ORDER BY number) ORDER BY at;
INSERT INTO tasks (id, number, title, description, criteria, files, attachments, state, stage, outcome, priority,
    position, assignee, for_crew, sender, labels, capabilities, depends_on, creator, request, branch, created_at,
    moved_at)
SELECT room, task_number, left(text, 40), text, '{}', '{}', '[]', state,
    CASE state WHEN 'delivered' THEN 'ready' END, CASE state WHEN 'closed' THEN 'done' END, 5, task_number,
    CASE WHEN state <> 'open' THEN agent END, false, CASE state WHEN 'delivered' THEN 'maya' ELSE asker END, '{}',
    '{}', '{}', asker, 'request_' || stamp, 'crew/t-' || task_number, at, at + interval '10 s'
FROM jobs_done;
INSERT INTO task_counters (last) SELECT count(*) FROM jobs_done;
INSERT INTO commissions (task, version, title, description, criteria, files, attachments, memory, rules, documents,
    author, created_at)
SELECT room, 1, left(text, 40), text, '{}', '{}', '[]', '[]', '[]', '[]', asker, at FROM jobs_done;
INSERT INTO claims (id, task, member, receipt_hash, assigned, state, started_at, ended_at)
SELECT 'claim_' || stamp, room, agent, '', true, 'delivered', at, at + interval '2 s'
FROM jobs_done WHERE state <> 'open';
INSERT INTO deliveries (id, task, number, commission, documents, author, answer, attachments, accepted_by, created_at)
SELECT 'delivery_' || stamp, room, 1, 1, '[]', agent, text, '[]', CASE state WHEN 'closed' THEN asker END, at
FROM jobs_done WHERE state <> 'open';
INSERT INTO task_history (task, kind, member, text, details, created_at)
SELECT room, 'created', asker, '', '{}', at FROM jobs_done;
