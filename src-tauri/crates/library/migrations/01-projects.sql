-- A repository, which all its worktrees share. Other tables refer to it without cascading, so
-- that deleting a project which holds anything fails.
CREATE TABLE project (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    opened_at INTEGER NOT NULL
) STRICT;

-- A null project makes the value app-wide.
CREATE TABLE setting (
    project_id INTEGER REFERENCES project,
    key TEXT NOT NULL,
    value TEXT NOT NULL CHECK (json_valid(value))
) STRICT;

-- One value per key and level. A plain UNIQUE would let nulls repeat.
CREATE UNIQUE INDEX setting_key ON setting (ifnull(project_id, 0), key);

-- A switch belongs to a name, whichever file holds it.
CREATE TABLE disabled_name (
    project_id INTEGER NOT NULL REFERENCES project,
    name TEXT NOT NULL,
    PRIMARY KEY (project_id, name)
) STRICT, WITHOUT ROWID;

-- The reference is a name, or TOOL:NAME for another tool's file.
CREATE TABLE folder_label (
    project_id INTEGER NOT NULL REFERENCES project,
    reference TEXT NOT NULL,
    folder TEXT NOT NULL,
    PRIMARY KEY (project_id, reference)
) STRICT, WITHOUT ROWID;
