CREATE TABLE workspaces (
    id text PRIMARY KEY,
    slug text NOT NULL UNIQUE,
    name text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
ALTER TABLE workspaces ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_workspace ON workspaces USING (id = current_workspace());
CALL open_to_definer('workspaces');

CREATE FUNCTION every_workspace() RETURNS TABLE (id text, slug text, created_at timestamptz)
LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT id, slug, created_at FROM workspaces;
END;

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
CREATE INDEX ON members (workspace_id) INCLUDE (handle) WHERE kind = 'agent';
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

-- One consent: first a code, then a chain of refresh tokens. Clients are not stored.
CREATE TABLE oauth_grants (
    workspace_id text NOT NULL,
    id text NOT NULL,
    member text NOT NULL,
    client text NOT NULL,
    -- The same for every installation of one app, whose sign-ins share a connection.
    app text NOT NULL,
    name text NOT NULL,
    may_approve boolean NOT NULL,
    private_memory boolean NOT NULL,
    redirect_uri text NOT NULL,
    -- The origin of the server that the tokens were asked for.
    audience text NOT NULL,
    challenge text NOT NULL,
    code_hash bytea NOT NULL UNIQUE,
    -- Null until the code is used.
    connection text,
    -- Of the part that all its refresh tokens share, by which any old one is recognized.
    family_hash bytea UNIQUE,
    refresh_hash bytea,
    previous_hash bytea,
    rotated_at timestamptz,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, member) REFERENCES members,
    FOREIGN KEY (workspace_id, connection) REFERENCES connections ON DELETE CASCADE
);
CREATE INDEX ON oauth_grants (workspace_id, member);
CALL isolate('oauth_grants');
CALL open_to_definer('oauth_grants');

CREATE TABLE tokens (
    workspace_id text NOT NULL,
    id text NOT NULL,
    member text NOT NULL,
    kind text NOT NULL CHECK (kind IN ('session', 'api', 'connection')),
    connection text CHECK ((kind = 'connection') = (connection IS NOT NULL)),
    oauth_grant text,
    name text NOT NULL,
    hash bytea NOT NULL UNIQUE,
    may_reset_password_until timestamptz,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz,
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, member) REFERENCES members,
    FOREIGN KEY (workspace_id, connection) REFERENCES connections ON DELETE CASCADE,
    FOREIGN KEY (workspace_id, oauth_grant) REFERENCES oauth_grants ON DELETE CASCADE
);
CREATE INDEX ON tokens (workspace_id, member);
CREATE INDEX ON tokens (workspace_id, oauth_grant) WHERE oauth_grant IS NOT NULL;
CALL isolate('tokens');
CALL open_to_definer('tokens');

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

-- The hash is of a code, of a refresh token's family, or of an access token.
CREATE FUNCTION oauth_grant_of(secret_hash bytea) RETURNS TABLE (workspace text, member text, id text)
LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT workspace_id, member, id FROM oauth_grants WHERE code_hash = secret_hash OR family_hash = secret_hash
    UNION ALL
    SELECT workspace_id, member, oauth_grant FROM tokens WHERE hash = secret_hash AND oauth_grant IS NOT NULL;
END;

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

CREATE FUNCTION workspace_of_link(link_hash bytea) RETURNS text LANGUAGE sql STABLE SECURITY DEFINER
RETURN (SELECT workspace_id FROM links WHERE hash = link_hash);

-- A person's account at a sign-in provider.
CREATE TABLE identities (
    workspace_id text NOT NULL,
    id text NOT NULL UNIQUE,
    issuer text NOT NULL,
    subject text NOT NULL,
    member text NOT NULL,
    -- What its person knows it by: an email or a user name.
    name text NOT NULL,
    verified_emails text[] NOT NULL,
    -- The row outlasts an unlinking, or an email would link it again, and a removed member could join anew.
    linked boolean NOT NULL DEFAULT true,
    linked_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, issuer, subject),
    FOREIGN KEY (workspace_id, member) REFERENCES members
);
CREATE INDEX ON identities (workspace_id, member);
CALL isolate('identities');
CALL open_to_definer('identities');

CREATE FUNCTION workspaces_of_account(its_issuer text, its_subject text, its_emails text[]) RETURNS SETOF text
LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT DISTINCT workspace_id FROM identities
    WHERE (issuer, subject) = (its_issuer, its_subject) OR verified_emails && its_emails;
END;

-- No tenant table: a provider has said who somebody is, and they have yet to pick a workspace or a handle.
CREATE TABLE sign_in_tickets (
    hash bytea PRIMARY KEY,
    sealed bytea NOT NULL,
    expires_at timestamptz NOT NULL
);

-- With no row, people join by invitation only.
CREATE TABLE signup_policies (
    workspace_id text PRIMARY KEY,
    mode text NOT NULL CHECK (mode IN ('invitation', 'waitlist', 'domains')),
    domains text[] NOT NULL
);
CALL isolate('signup_policies');
CALL open_to_definer('signup_policies');

CREATE FUNCTION workspaces_open_to(its_domains text[]) RETURNS SETOF text LANGUAGE sql STABLE SECURITY DEFINER
BEGIN ATOMIC
    SELECT workspace_id FROM signup_policies WHERE mode = 'domains' AND domains && its_domains;
END;

-- No tenant table: the built-in computer serves every workspace, and the keys are opaque.
CREATE UNLOGGED TABLE presence (
    key text NOT NULL,
    connection text PRIMARY KEY,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON presence (key);
