-- The planner will not use these indexes under the policy. This gives only ids, of the caller's workspace:
-- the rows are then read under the policy, and through their own access rule.
CREATE FUNCTION search_index(field text, query tsquery) RETURNS SETOF text LANGUAGE sql STABLE SECURITY DEFINER
SET enable_seqscan = off
BEGIN ATOMIC
    SELECT id FROM (
        SELECT workspace_id, id FROM tasks WHERE field = 'tasks.title_terms' AND title_terms @@ query
        UNION ALL SELECT workspace_id, id FROM tasks WHERE field = 'tasks.terms' AND terms @@ query
        UNION ALL SELECT workspace_id, id FROM documents WHERE field = 'documents.name_terms' AND name_terms @@ query
        UNION ALL SELECT workspace_id, id FROM documents WHERE field = 'documents.terms' AND terms @@ query
        UNION ALL SELECT workspace_id, id FROM mails WHERE field = 'mails.terms' AND terms @@ query
        -- Or it would walk the whole workspace by its primary key.
        OFFSET 0
    ) anywhere WHERE workspace_id = current_workspace();
END;
