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

-- Those in which the background workers have something to look at.
CREATE FUNCTION busy_workspaces() RETURNS SETOF text LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT workspace_id FROM asks
    UNION SELECT workspace_id FROM triages
    UNION SELECT workspace_id FROM jobs
    UNION SELECT workspace_id FROM tasks WHERE state <> 'closed' AND NOT halted AND (
        state IN ('active', 'on_hold', 'merging') OR stage <> 'ready'
        OR state = 'open' AND (for_crew OR assignee IS NOT NULL)
    )
    UNION SELECT workspace_id FROM reports WHERE due
    UNION SELECT workspace_id FROM document_conflicts WHERE state = 'open' AND NOT raised;
END;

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

-- What waits and what runs in the whole installation, for /metrics.
CREATE FUNCTION backlog() RETURNS TABLE (queue text, length bigint, oldest_seconds double precision)
LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT 'asks', count(*), extract(epoch FROM now() - min(created_at)) FROM asks WHERE turn IS NULL
    UNION ALL SELECT 'turns', count(*), extract(epoch FROM now() - min(started_at)) FROM turns WHERE live
    UNION ALL SELECT 'jobs', count(*), extract(epoch FROM now() - min(created_at)) FROM jobs
    UNION ALL SELECT 'duties', count(*), extract(epoch FROM now() - min(wakes_at))
        FROM duties WHERE wakes_at <= now();
END;
