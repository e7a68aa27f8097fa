-- A session is a snapshot of a definition, the authority granted with it, and what happened since.
CREATE TABLE session (
    -- Fixed at creation.
    id TEXT PRIMARY KEY,
    project_id INTEGER NOT NULL REFERENCES project,
    parent_id TEXT REFERENCES session (id) ON DELETE CASCADE,
    checkout TEXT NOT NULL,
    given_worktree TEXT,
    agent TEXT,
    definition TEXT,
    authority TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    -- Fixed at the first launch.
    runtime TEXT,
    offered TEXT,
    worktree TEXT,
    -- Kept current by the process that runs it.
    status TEXT NOT NULL DEFAULT 'ready',
    title TEXT,
    directory TEXT,
    output TEXT,
    stop_reason TEXT,
    error TEXT,
    usage TEXT,
    draft TEXT,
    cancel_requested INTEGER NOT NULL DEFAULT 0,
    updated_at INTEGER NOT NULL
) STRICT;

-- For a project's list, and for walking down to Workers.
CREATE INDEX session_by_project ON session (project_id);
CREATE INDEX session_by_parent ON session (parent_id);

CREATE TRIGGER session_snapshot_is_fixed
BEFORE UPDATE OF id, parent_id, checkout, given_worktree, agent, definition, authority ON session
BEGIN
    SELECT RAISE(ABORT, 'a session keeps the snapshot and the authority that it began with');
END;

-- INSERT OR REPLACE would fire no update trigger.
CREATE TRIGGER session_is_not_replaced
BEFORE INSERT ON session WHEN EXISTS (SELECT 1 FROM session WHERE id = NEW.id)
BEGIN
    SELECT RAISE(ABORT, 'a session keeps the snapshot and the authority that it began with');
END;

CREATE TRIGGER session_offer_is_fixed
BEFORE UPDATE OF runtime, offered ON session WHEN OLD.offered IS NOT NULL
BEGIN
    SELECT RAISE(ABORT, 'a session keeps the runtime and the tools of its first launch');
END;

-- The transcript. It is only appended to, so a reader can ask for what follows the last number it saw.
CREATE TABLE session_event (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL REFERENCES session (id) ON DELETE CASCADE,
    at INTEGER NOT NULL,
    event TEXT NOT NULL
) STRICT;

-- For reading one transcript in order.
CREATE INDEX session_event_by_session ON session_event (session_id, number);

-- Calls that wait for a person. An id is never reused, so a late answer cannot land on another call.
CREATE TABLE session_approval (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL REFERENCES session (id) ON DELETE CASCADE,
    tool TEXT NOT NULL,
    input TEXT NOT NULL,
    decision TEXT
) STRICT;
