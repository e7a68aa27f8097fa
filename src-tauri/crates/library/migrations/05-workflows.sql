-- `agent` is the definition that first declared it.
CREATE TABLE kind (
    project_id INTEGER NOT NULL REFERENCES project,
    name TEXT NOT NULL,
    schema TEXT NOT NULL CHECK (json_valid(schema)),
    agent TEXT NOT NULL,
    PRIMARY KEY (project_id, name)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER kind_is_fixed BEFORE UPDATE OF name, schema ON kind
BEGIN
    SELECT raise(ABORT, 'a registered kind never changes');
END;

-- `snapshot` holds the workflow, its plan, its agents and their kinds. `progress` has an entry for each step.
CREATE TABLE run (
    id TEXT PRIMARY KEY,
    project_id INTEGER NOT NULL REFERENCES project,
    workflow TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'running',
    error TEXT,
    cancel_requested INTEGER NOT NULL DEFAULT 0,
    started_at INTEGER NOT NULL,
    ended_at INTEGER,
    worktree TEXT CHECK (json_valid(worktree)),
    progress TEXT NOT NULL CHECK (json_valid(progress)),
    snapshot TEXT NOT NULL CHECK (json_valid(snapshot))
) STRICT;

-- Lists a project's runs, newest first.
CREATE INDEX run_project ON run (project_id, started_at);

CREATE TRIGGER run_snapshot_is_fixed BEFORE UPDATE OF workflow, snapshot ON run
BEGIN
    SELECT raise(ABORT, 'a run keeps the workflow and the agents that it began with');
END;

-- The session of one copy of a step. `assigned` lists the artifacts that it alone works on.
CREATE TABLE run_session (
    session_id TEXT PRIMARY KEY REFERENCES session ON DELETE CASCADE,
    run_id TEXT NOT NULL REFERENCES run ON DELETE CASCADE,
    step INTEGER NOT NULL,
    assigned TEXT NOT NULL CHECK (json_valid(assigned))
) STRICT;

-- Finds a run's sessions.
CREATE INDEX run_session_run ON run_session (run_id);

-- An artifact belongs to a run or, outside one, to the Queen of the session that recorded it.
-- Deleting a step's session leaves what it recorded in the run.
CREATE TABLE artifact (
    number INTEGER PRIMARY KEY,
    run_id TEXT REFERENCES run ON DELETE CASCADE,
    queen_id TEXT REFERENCES session ON DELETE CASCADE,
    id TEXT NOT NULL,
    kind TEXT NOT NULL,
    step INTEGER,
    session_id TEXT NOT NULL,
    summary TEXT NOT NULL,
    data TEXT NOT NULL CHECK (json_valid(data)),
    CHECK ((run_id IS NULL) <> (queen_id IS NULL))
) STRICT;

-- Each finds and counts one owner's artifacts.
CREATE INDEX artifact_run ON artifact (run_id, kind);
CREATE INDEX artifact_queen ON artifact (queen_id, kind);
