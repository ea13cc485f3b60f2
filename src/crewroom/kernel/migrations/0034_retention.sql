-- The events from a cursor on, in one round trip, under the row-level policies. The one at the cursor itself comes
-- with no data, as proof that the log still reaches back to it. A private room's readers come with its first event.
CREATE FUNCTION page_of_log(workspace text, after bigint, most integer, most_bytes integer)
RETURNS TABLE (type text, data text, room text, only_for text, subject text, cursor bigint, readers text[])
LANGUAGE plpgsql
-- A plan made for a new, empty table must still suit a full one.
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off SET enable_sort = off AS $$
DECLARE
    stored events;
    seen text[] := '{}';
BEGIN
    PERFORM set_config('crewroom.workspace', workspace, true);
    FOR stored IN SELECT * FROM events WHERE events.cursor >= after ORDER BY events.cursor LIMIT most + 1 LOOP
        SELECT stored.type, stored.room_id, stored.only_for, stored.subject, stored.cursor, NULL, NULL
        INTO type, room, only_for, subject, cursor, data, readers;
        IF cursor > after THEN
            data := stored.data;
            most_bytes := most_bytes - octet_length(data);
            IF room IS NOT NULL AND room <> ALL (seen) THEN
                seen := seen || room;
                SELECT members INTO readers FROM rooms WHERE id = room AND private;
            END IF;
        END IF;
        RETURN NEXT;
        EXIT WHEN most_bytes <= 0;
    END LOOP;
END $$;

-- After a restore, clients hold cursors of events that are lost. New events must not get the same ones, so the log goes on
-- from the time in microseconds, which no count of events reaches and JavaScript's numbers still hold.
CREATE FUNCTION skip_lost_cursors() RETURNS void LANGUAGE sql
BEGIN ATOMIC
    WITH counter AS (
        UPDATE event_counters SET last = greatest(last + 1, (extract(epoch FROM clock_timestamp()) * 1000000)::bigint)
        WHERE workspace_id = current_workspace() RETURNING last
    )
    INSERT INTO events (cursor, type, data) SELECT last, 'workspace.restored', '{}' FROM counter;
END;

ALTER TABLE steps ADD pruned boolean NOT NULL DEFAULT false;
CREATE INDEX ON steps (workspace_id, started_at) WHERE NOT pruned;

CREATE INDEX ON steers (workspace_id, turn) WHERE text <> '' OR through IS NULL;

-- It was found in use at the age at which an unused upload is removed, and is not looked at again.
ALTER TABLE files ADD kept boolean NOT NULL DEFAULT false;
CREATE INDEX ON files (workspace_id, created_at) WHERE NOT kept;
