CREATE TABLE workspaces (
    id text PRIMARY KEY,
    slug text NOT NULL UNIQUE,
    name text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
ALTER TABLE workspaces ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_workspace ON workspaces USING (id = current_workspace());
CALL open_to_definer('workspaces');

-- A handle never changes and never passes to someone else, so other tables refer to a member by it.
CREATE TABLE members (
    workspace_id text NOT NULL REFERENCES workspaces,
    handle text NOT NULL,
    handle_key text NOT NULL,
    id text NOT NULL UNIQUE,
    kind text NOT NULL CHECK (kind IN ('person', 'agent')),
    role text NOT NULL DEFAULT 'member' CHECK (role IN ('owner', 'admin', 'member')),
    name text NOT NULL,
    title text NOT NULL DEFAULT '',
    emoji text NOT NULL DEFAULT '',
    avatar text,
    owner text,
    password_hash text,
    -- The member is online while `presence` has this key: their own id, or their computer's.
    presence_key text NOT NULL,
    active boolean NOT NULL DEFAULT true,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, handle),
    UNIQUE (workspace_id, handle_key),
    FOREIGN KEY (workspace_id, owner) REFERENCES members,
    FOREIGN KEY (workspace_id, avatar) REFERENCES files,
    CHECK (kind = 'person' OR role = 'member')
);
CALL isolate('members');
CALL open_to_definer('members');

-- An outside assistant that acts for a person at /mcp. Its tokens come and go, and end with it.
CREATE TABLE connections (
    workspace_id text NOT NULL,
    id text NOT NULL,
    member text NOT NULL,
    name text NOT NULL,
    -- The address of the OAuth client that signed in. Null for a pasted token.
    client text,
    may_approve boolean NOT NULL,
    private_memory boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    used_at timestamptz,
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, member) REFERENCES members
);
CALL isolate('connections');
CALL open_to_definer('connections');

CREATE TABLE tokens (
    workspace_id text NOT NULL,
    id text NOT NULL,
    member text NOT NULL,
    kind text NOT NULL CHECK (kind IN ('session', 'api', 'connection')),
    connection text CHECK ((kind = 'connection') = (connection IS NOT NULL)),
    name text NOT NULL,
    hash bytea NOT NULL UNIQUE,
    may_reset_password_until timestamptz,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz,
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, member) REFERENCES members,
    FOREIGN KEY (workspace_id, connection) REFERENCES connections ON DELETE CASCADE
);
CREATE INDEX ON tokens (workspace_id, member);
CALL isolate('tokens');
CALL open_to_definer('tokens');

CREATE TABLE links (
    workspace_id text NOT NULL,
    id text NOT NULL,
    kind text NOT NULL CHECK (kind IN ('sign_in', 'invitation', 'phone')),
    hash bytea NOT NULL UNIQUE,
    -- Whom it signs in, or who invites.
    member text NOT NULL,
    role text NOT NULL DEFAULT 'member',
    uses_left integer NOT NULL,
    -- The sign-in that shows a code for a phone, which ends with it.
    shown_by text,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, member) REFERENCES members,
    FOREIGN KEY (workspace_id, shown_by) REFERENCES tokens ON DELETE CASCADE
);
CREATE INDEX ON links (workspace_id, shown_by);
CALL isolate('links');
CALL open_to_definer('links');

-- No tenant table: the built-in computer serves every workspace, and the keys are opaque.
CREATE UNLOGGED TABLE presence (
    key text NOT NULL,
    connection text PRIMARY KEY,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON presence (key);

CREATE FUNCTION every_workspace() RETURNS TABLE (id text, slug text, created_at timestamptz)
LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT id, slug, created_at FROM workspaces;
END;

CREATE FUNCTION holders_of_tokens(hashes bytea[])
RETURNS TABLE (
    workspace text, handle text, kind text, role text, token text, owner text, hash bytea, connection jsonb
) LANGUAGE sql STABLE SECURITY DEFINER SET plan_cache_mode = force_generic_plan SET enable_seqscan = off
BEGIN ATOMIC
    SELECT m.workspace_id, m.handle, m.kind, m.role, t.id,
        CASE WHEN m.presence_key <> m.id THEN m.owner END, -- only for an agent that a computer runs
        t.hash,
        (SELECT jsonb_build_object(
                'id', id, 'name', name, 'may_approve', may_approve, 'private_memory', private_memory
            ) FROM connections c WHERE (c.workspace_id, c.id) = (t.workspace_id, t.connection))
    FROM tokens t JOIN members m ON (m.workspace_id, m.handle) = (t.workspace_id, t.member)
    WHERE t.hash = ANY (hashes) AND m.active AND coalesce(t.expires_at > now(), true);
END;

CREATE FUNCTION workspace_of_link(link_hash bytea) RETURNS text LANGUAGE sql STABLE SECURITY DEFINER
RETURN (SELECT workspace_id FROM links WHERE hash = link_hash);
