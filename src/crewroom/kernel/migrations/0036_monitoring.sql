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
