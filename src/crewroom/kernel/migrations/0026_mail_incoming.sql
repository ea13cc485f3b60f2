CREATE TABLE imap_accounts (
    workspace_id text NOT NULL,
    agent text NOT NULL,
    -- Whose mailbox it is. It does not pass to a new owner of the agent.
    owner text NOT NULL,
    -- Changes with the settings, so that a look that began under the old ones writes nothing.
    revision text NOT NULL,
    address text NOT NULL,
    host text NOT NULL,
    port integer NOT NULL,
    security text NOT NULL,
    username text NOT NULL,
    sealed_password bytea NOT NULL,
    folder text NOT NULL,
    authserv_id text,
    suggested_authserv_id text,
    smtp_host text,
    smtp_port integer,
    smtp_security text,
    uid_validity bigint NOT NULL,
    last_uid bigint NOT NULL,
    -- Mail that reached the mailbox before this is backlog, whatever its UID.
    takes_from timestamptz NOT NULL,
    connected_at timestamptz NOT NULL DEFAULT now(),
    -- When the last look began, and the last one that reached the end of the folder.
    checked_at timestamptz NOT NULL DEFAULT now(),
    caught_up_at timestamptz NOT NULL DEFAULT now(),
    next_check_at timestamptz NOT NULL,
    failures integer NOT NULL DEFAULT 0,
    failing_since timestamptz,
    code text,
    problem text,
    PRIMARY KEY (workspace_id, agent),
    FOREIGN KEY (workspace_id, agent) REFERENCES agents
);
CALL isolate('imap_accounts');

CREATE TABLE imap_skipped (
    workspace_id text NOT NULL,
    id text NOT NULL,
    agent text NOT NULL,
    code text NOT NULL,
    sender text NOT NULL,
    subject text NOT NULL,
    size bigint NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, agent) REFERENCES imap_accounts ON DELETE CASCADE
);
CALL isolate('imap_skipped');

CREATE TABLE mail_webhooks (
    workspace_id text PRIMARY KEY,
    sealed_secret bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    last_mail_at timestamptz
);
CALL isolate('mail_webhooks');
