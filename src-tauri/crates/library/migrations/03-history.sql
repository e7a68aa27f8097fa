-- The bytes of a version. Exports and linked files often repeat them, so each is kept once.
CREATE TABLE history_content (
    digest TEXT PRIMARY KEY,
    bytes BLOB NOT NULL
) STRICT;

-- What Rolecall replaced or deleted. Rows are only added, so a version keeps its number.
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    -- Null for a file outside the project, such as the user's own, which every project sees.
    project_id INTEGER REFERENCES project,
    name TEXT NOT NULL,
    -- Relative to the project when there is one, so that it follows a move.
    path TEXT NOT NULL,
    reason TEXT NOT NULL,
    saved_at INTEGER NOT NULL,
    digest TEXT NOT NULL REFERENCES history_content
) STRICT;

-- Serves the versions of one name.
CREATE INDEX history_name ON history (name);
