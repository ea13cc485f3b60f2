-- An agent has no row until its mailbox is first used or changed.
CREATE TABLE mailboxes (
    workspace_id text NOT NULL,
    agent text NOT NULL,
    enabled boolean NOT NULL DEFAULT true,
    listed_senders text[] NOT NULL DEFAULT '{}',
    per_sender integer NOT NULL,
    per_day integer NOT NULL,
    PRIMARY KEY (workspace_id, agent),
    FOREIGN KEY (workspace_id, agent) REFERENCES members
);
CALL isolate('mailboxes');

CREATE TABLE mail_threads (
    workspace_id text NOT NULL,
    -- Its room's.
    id text NOT NULL,
    agent text NOT NULL,
    subject text NOT NULL,
    -- The addresses whose mail may join it.
    correspondents text[] NOT NULL,
    archived boolean NOT NULL DEFAULT false,
    last_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, id) REFERENCES rooms
);
CREATE INDEX ON mail_threads (workspace_id, agent, last_at);
CALL isolate('mail_threads');

CREATE TABLE mails (
    workspace_id text NOT NULL,
    id text NOT NULL,
    thread text NOT NULL,
    agent text NOT NULL,
    state text NOT NULL CHECK (
        state IN ('received', 'draft', 'queued', 'sending', 'sent', 'failed', 'replaced', 'discarded')
    ),
    sender text NOT NULL,
    sender_name text NOT NULL,
    "to" text[] NOT NULL,
    cc text[] NOT NULL,
    reply_to text,
    subject text NOT NULL,
    text text NOT NULL,
    html text,
    attachments jsonb NOT NULL,
    -- By Content-ID, the files that its HTML shows.
    inline jsonb NOT NULL DEFAULT '{}',
    message_id text,
    -- The Message-IDs of the mails that it follows, oldest first.
    ancestors text[] NOT NULL,
    -- The messages that stand for it in the thread's room.
    messages text[] NOT NULL DEFAULT '{}',
    terms tsvector NOT NULL,
    version integer NOT NULL DEFAULT 1,
    written_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),

    size bigint NOT NULL DEFAULT 0,
    authenticated boolean NOT NULL DEFAULT false,
    trusted boolean NOT NULL DEFAULT false,
    robot text,
    set_aside text,
    unread boolean NOT NULL DEFAULT false,

    author text,
    answers text,
    edited boolean NOT NULL DEFAULT false,
    waits_because text,
    approved_by text,
    attempts integer NOT NULL DEFAULT 0,
    next_try_at timestamptz,
    delivered text[] NOT NULL DEFAULT '{}',
    refused jsonb NOT NULL DEFAULT '{}',
    problem jsonb,
    sent_at timestamptz,
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, thread) REFERENCES mail_threads ON DELETE CASCADE
);
CREATE INDEX ON mails (workspace_id, thread, created_at);
CREATE INDEX ON mails (workspace_id, agent, created_at);
CREATE INDEX ON mails (workspace_id, agent, message_id);
CREATE INDEX ON mails (workspace_id, agent) WHERE unread;
CREATE INDEX ON mails (workspace_id, agent) WHERE state IN ('draft', 'queued', 'sending', 'failed');
CREATE INDEX ON mails USING gin (terms);
CALL isolate('mails');
CALL open_to_definer('mails');

-- Outlasts a deleted thread, so that its mail is not taken again and its budget stays spent.
CREATE TABLE mail_arrivals (
    workspace_id text NOT NULL,
    agent text NOT NULL,
    fingerprint bytea NOT NULL,
    sender text NOT NULL,
    answer_to text NOT NULL,
    trusted boolean NOT NULL,
    woke boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, agent, fingerprint)
);
CREATE INDEX ON mail_arrivals (workspace_id, agent, created_at);
CALL isolate('mail_arrivals');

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
