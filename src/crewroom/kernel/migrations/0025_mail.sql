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
CALL isolate('mails');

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
