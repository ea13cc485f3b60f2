CREATE TABLE projects (
    workspace_id text NOT NULL REFERENCES workspaces,
    id text NOT NULL,
    name text NOT NULL,
    computer text NOT NULL,
    path text NOT NULL,
    branch text NOT NULL,
    remote text,
    "check" text NOT NULL,
    setup text NOT NULL DEFAULT '',
    copy_in text[] NOT NULL DEFAULT '{}',
    timeout_seconds integer NOT NULL DEFAULT 1800,
    review boolean NOT NULL DEFAULT true,
    reviewer text,
    max_rounds integer NOT NULL DEFAULT 3,
    accept text NOT NULL DEFAULT 'person' CHECK (accept IN ('person', 'reviewer')),
    publish text NOT NULL DEFAULT 'none' CHECK (publish IN ('none', 'push', 'pull_request')),
    creator text NOT NULL,
    archived boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id)
);
CREATE UNIQUE INDEX ON projects (workspace_id, lower(name)) WHERE NOT archived;
CALL isolate('projects');

-- A project's target branch, as its computer last reported it.
CREATE TABLE branches (
    workspace_id text NOT NULL,
    project text NOT NULL,
    head text,
    green text,
    obstacle jsonb,
    push_obstacle jsonb,
    -- What the queue has to join before its next task: the branch itself, or a commit of the remote's.
    diverged boolean NOT NULL DEFAULT false,
    remote_tip text,
    -- The two commits of the last attempt to join the remote, which is not repeated unasked.
    last_joined text,
    changed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, project),
    FOREIGN KEY (workspace_id, project) REFERENCES projects
);
CALL isolate('branches');

-- With no row, a project has had no clean-up.
CREATE TABLE cleanups (
    workspace_id text NOT NULL,
    project text NOT NULL,
    removed integer NOT NULL DEFAULT 0,
    in_use integer NOT NULL DEFAULT 0,
    saved text[] NOT NULL DEFAULT '{}',
    set_aside text[] NOT NULL DEFAULT '{}',
    problem text,
    started_at timestamptz NOT NULL DEFAULT now(),
    ended_at timestamptz,
    PRIMARY KEY (workspace_id, project),
    FOREIGN KEY (workspace_id, project) REFERENCES projects
);
CALL isolate('cleanups');

CREATE TABLE task_counters (
    workspace_id text PRIMARY KEY,
    last integer NOT NULL
);
CALL isolate('task_counters');

-- A task's id is also its room's. That room's lock guards it, and whoever may read the room may see it.
CREATE TABLE tasks (
    workspace_id text NOT NULL,
    id text NOT NULL,
    number integer NOT NULL,
    title text NOT NULL,
    description text NOT NULL,
    criteria text[] NOT NULL,
    files text[] NOT NULL,
    attachments jsonb NOT NULL,
    state text NOT NULL,
    stage text,
    outcome text,
    waits jsonb,
    -- Nothing more happens by itself until someone acts.
    halted boolean NOT NULL DEFAULT false,
    priority integer NOT NULL CHECK (priority BETWEEN 0 AND 9),
    position double precision NOT NULL,
    assignee text,
    for_crew boolean NOT NULL,
    -- Who set its assignee to work, and so must be allowed to command it.
    sender text NOT NULL,
    labels text[] NOT NULL,
    capabilities text[] NOT NULL,
    due date,
    project text,
    parent text,
    plan text,
    depends_on text[] NOT NULL,
    creator text NOT NULL,
    origin jsonb,
    -- The room whose members see it, if both are private.
    follows text,
    -- The chat turn whose changes became this task.
    origin_turn text,
    request text,
    -- Claims that lapsed, and deliveries that went back unasked, since a person last acted.
    retries integer NOT NULL DEFAULT 0,
    rounds integer NOT NULL DEFAULT 0,
    not_before timestamptz,
    -- When routing chose an external agent, which has then to claim it.
    offered_at timestamptz,
    branch text NOT NULL,
    -- What landed.
    commit text,
    title_terms tsvector NOT NULL DEFAULT '',
    terms tsvector NOT NULL DEFAULT '',
    version integer NOT NULL DEFAULT 1,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    moved_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    UNIQUE (workspace_id, number),
    FOREIGN KEY (workspace_id, id) REFERENCES rooms,
    FOREIGN KEY (workspace_id, project) REFERENCES projects,
    FOREIGN KEY (workspace_id, parent) REFERENCES tasks
);
CREATE INDEX ON tasks (workspace_id, state, position) WHERE state <> 'closed';
CREATE INDEX ON tasks (workspace_id, moved_at) WHERE state = 'closed';
CREATE INDEX ON tasks (workspace_id, position);
CREATE INDEX ON tasks (workspace_id, parent) WHERE parent IS NOT NULL;
CREATE INDEX ON tasks (workspace_id, plan) WHERE plan IS NOT NULL;
CREATE INDEX ON tasks (workspace_id, request) WHERE request IS NOT NULL;
CREATE INDEX ON tasks (workspace_id, follows) WHERE follows IS NOT NULL;
CREATE INDEX ON tasks USING gin (title_terms);
CREATE INDEX ON tasks USING gin (terms);
CALL isolate('tasks');
CALL open_to_definer('tasks');

-- Never changed: an amendment is the next version.
CREATE TABLE commissions (
    workspace_id text NOT NULL,
    task text NOT NULL,
    version integer NOT NULL,
    title text NOT NULL,
    description text NOT NULL,
    criteria text[] NOT NULL,
    files text[] NOT NULL,
    attachments jsonb NOT NULL,
    memory jsonb NOT NULL,
    rules jsonb NOT NULL,
    documents jsonb NOT NULL,
    author text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, task, version),
    FOREIGN KEY (workspace_id, task) REFERENCES tasks
);
CALL isolate('commissions');

-- A claim is a lease, and its receipt is the fencing token.
CREATE TABLE claims (
    workspace_id text NOT NULL,
    id text NOT NULL,
    task text NOT NULL,
    member text NOT NULL,
    receipt_hash bytea NOT NULL,
    -- The message that asks its agent to work. Null when a person or a program holds the receipt.
    message text,
    -- The task was its member's before the claim, or an engine works on it.
    assigned boolean NOT NULL,
    state text NOT NULL DEFAULT 'live',
    reason text,
    -- Null when it is a person's, a turn's, or on hold.
    expires_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    ended_at timestamptz,
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, task) REFERENCES tasks
);
CREATE UNIQUE INDEX ON claims (workspace_id, task) WHERE state = 'live';
CREATE INDEX ON claims (workspace_id, task, started_at);
CREATE INDEX ON claims (workspace_id, member, started_at);
CALL isolate('claims');

CREATE TABLE deliveries (
    workspace_id text NOT NULL,
    id text NOT NULL,
    task text NOT NULL,
    number integer NOT NULL,
    commission integer NOT NULL,
    documents jsonb NOT NULL,
    author text NOT NULL,
    answer text NOT NULL,
    attachments jsonb NOT NULL,
    turn text,
    branch text,
    commit text,
    base text,
    -- Null until its project's computer has looked.
    changed boolean,
    diff jsonb,
    more_files integer NOT NULL DEFAULT 0,
    "check" jsonb,
    reviewer text,
    -- The message that asks the reviewer, for as long as its verdict is awaited.
    review_message text,
    verdict text,
    review text NOT NULL DEFAULT '',
    accepted_by text,
    returned jsonb,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    UNIQUE (workspace_id, task, number),
    FOREIGN KEY (workspace_id, task) REFERENCES tasks
);
CREATE INDEX ON deliveries (workspace_id, author, created_at);
CREATE INDEX ON deliveries (workspace_id, reviewer) WHERE review_message IS NOT NULL;
CALL isolate('deliveries');

CREATE TABLE findings (
    workspace_id text NOT NULL,
    id text NOT NULL,
    task text NOT NULL,
    delivery text NOT NULL,
    author text NOT NULL,
    path text,
    line integer,
    side text NOT NULL,
    text text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, delivery) REFERENCES deliveries
);
CREATE INDEX ON findings (workspace_id, task);
CALL isolate('findings');

-- The newest commit that the queue has made of a delivery.
CREATE TABLE merges (
    workspace_id text NOT NULL,
    delivery text NOT NULL,
    task text NOT NULL,
    commit text NOT NULL,
    onto text NOT NULL,
    "check" jsonb,
    landed boolean NOT NULL DEFAULT false,
    pull_request text,
    -- `commit` is on the remote's target branch, and has only to be brought here.
    merged_there boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, delivery),
    FOREIGN KEY (workspace_id, delivery) REFERENCES deliveries
);
CREATE INDEX ON merges (workspace_id, task);
CALL isolate('merges');

CREATE TABLE task_history (
    workspace_id text NOT NULL,
    place bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    task text NOT NULL,
    kind text NOT NULL,
    member text,
    text text NOT NULL,
    details jsonb NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    FOREIGN KEY (workspace_id, task) REFERENCES tasks
);
CREATE INDEX ON task_history (workspace_id, task, place);
CALL isolate('task_history');

-- What a computer has still to do in a repository. The row is the lease: a result for none is dropped.
CREATE TABLE jobs (
    workspace_id text NOT NULL,
    id text NOT NULL,
    computer text NOT NULL,
    project text NOT NULL,
    task text,
    "order" jsonb NOT NULL,
    daemon text,
    expires_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id)
);
CALL isolate('jobs');
CALL open_to_definer('jobs');

-- With no row, the defaults hold.
CREATE TABLE routing_settings (
    workspace_id text PRIMARY KEY REFERENCES workspaces,
    settings jsonb NOT NULL
);
CALL isolate('routing_settings');

-- Its room's lock guards a plan, and whoever may read that room may see it.
CREATE TABLE plans (
    workspace_id text NOT NULL,
    id text NOT NULL,
    title text NOT NULL,
    -- The document that holds its shared interfaces.
    document text,
    state text NOT NULL DEFAULT 'proposed' CHECK (state IN ('proposed', 'approved', 'rejected')),
    room text NOT NULL,
    origin jsonb NOT NULL,
    card text NOT NULL,
    project text,
    request text NOT NULL,
    -- The other requests in which it was proposed again. They count as its planning.
    revised_in text[] NOT NULL DEFAULT '{}',
    revision integer NOT NULL DEFAULT 1,
    task_keys jsonb NOT NULL DEFAULT '{}',
    author text NOT NULL,
    asker text NOT NULL,
    decided_by text,
    reason text NOT NULL DEFAULT '',
    version integer NOT NULL DEFAULT 1,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, room) REFERENCES rooms,
    FOREIGN KEY (workspace_id, request) REFERENCES requests
);
CREATE INDEX ON plans (workspace_id, request);
CREATE INDEX ON plans (workspace_id, room) WHERE state = 'proposed';
CREATE INDEX ON plans (workspace_id, document);
CALL isolate('plans');

-- Kept under the first of a request's tasks, because a task that no turn worked on has no request.
CREATE TABLE reports (
    workspace_id text NOT NULL,
    task text NOT NULL,
    -- A task has closed since it was last looked at.
    due boolean NOT NULL DEFAULT true,
    message text,
    PRIMARY KEY (workspace_id, task),
    FOREIGN KEY (workspace_id, task) REFERENCES tasks
);
CREATE INDEX ON reports (workspace_id) WHERE due;
CALL isolate('reports');
CALL open_to_definer('reports');

-- What a turn in a bound room started from, so that what it changes can become a task.
CREATE TABLE room_turns (
    workspace_id text NOT NULL,
    turn text NOT NULL,
    project text NOT NULL,
    branch text NOT NULL,
    -- The messages that ask it.
    asking text[] NOT NULL,
    -- The task whose code it went on from, and then the one that has its change.
    task text,
    -- All up to this commit is in that task.
    commit text,
    PRIMARY KEY (workspace_id, turn),
    FOREIGN KEY (workspace_id, project) REFERENCES projects,
    FOREIGN KEY (workspace_id, task) REFERENCES tasks
);
CREATE INDEX ON room_turns (workspace_id, task) WHERE task IS NOT NULL;
CALL isolate('room_turns');

-- A task that was already on the board when a request's turn set it going.
CREATE TABLE adopted_tasks (
    workspace_id text NOT NULL,
    request text NOT NULL,
    task text NOT NULL,
    PRIMARY KEY (workspace_id, request, task),
    FOREIGN KEY (workspace_id, task) REFERENCES tasks
);
CALL isolate('adopted_tasks');

-- What a subagent has besides its task, whose id and lock it shares.
CREATE TABLE subagents (
    workspace_id text NOT NULL,
    id text NOT NULL,
    agent text NOT NULL,
    -- Its parent's turn, which spawned or last continued it, and where that runs.
    turn text NOT NULL,
    room text NOT NULL,
    thread text,
    -- The same for all that work in one folder.
    folder_key text NOT NULL,
    role text NOT NULL,
    model text NOT NULL,
    "check" text NOT NULL,
    state text NOT NULL DEFAULT 'waiting',
    live boolean NOT NULL GENERATED ALWAYS AS (state IN ('waiting', 'running')) STORED,
    failure jsonb,
    -- The message that set it to work, and its own turn on that.
    message text,
    own_turn text,
    -- What it has been sent, and how many of those it has been shown.
    sent text[] NOT NULL DEFAULT '{}',
    heard integer NOT NULL DEFAULT 0,
    -- Its parent has had its outcome.
    taken boolean NOT NULL DEFAULT false,
    version integer NOT NULL DEFAULT 1,
    PRIMARY KEY (workspace_id, id),
    FOREIGN KEY (workspace_id, id) REFERENCES tasks,
    FOREIGN KEY (workspace_id, turn) REFERENCES turns
);
CREATE INDEX ON subagents (workspace_id, turn);
CREATE INDEX ON subagents (workspace_id, room);
CREATE INDEX ON subagents (workspace_id, state) WHERE live;
CALL isolate('subagents');

-- With no row, the defaults hold.
CREATE TABLE subagent_settings (
    workspace_id text PRIMARY KEY REFERENCES workspaces,
    enabled boolean NOT NULL,
    -- Each is a provider's id, a slash and a model, so that it outlasts a provider's name.
    models text[] NOT NULL,
    choice text NOT NULL
);
CALL isolate('subagent_settings');

-- A vendor's engine has no model to hand down, so it needs the list.
CREATE FUNCTION may_spawn(engine text) RETURNS boolean LANGUAGE sql STABLE
RETURN coalesce(
    (SELECT enabled AND (engine = 'managed' OR models <> '{}') FROM subagent_settings), engine = 'managed'
);

-- A step that set a task or a subagent to work, and the step that took the result.
CREATE TABLE forks (
    workspace_id text NOT NULL,
    turn text NOT NULL,
    step text NOT NULL,
    task text NOT NULL,
    -- The task's turns from this time on are this fork's, up to the task's next fork.
    since timestamptz NOT NULL,
    join_turn text,
    join_step text,
    PRIMARY KEY (workspace_id, turn, step, task),
    UNIQUE (workspace_id, task, since),
    FOREIGN KEY (workspace_id, turn) REFERENCES turns,
    FOREIGN KEY (workspace_id, task) REFERENCES tasks
);
CALL isolate('forks');
