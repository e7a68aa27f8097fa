-- Where a tool was started: a repository's main checkout, or a folder outside any. These are not rows of
-- `project`, since most have never been opened in Rolecall.
CREATE TABLE usage_project (
    id INTEGER PRIMARY KEY,
    -- Not unique, since a relink can bring two together.
    path TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('repository', 'folder', 'gone'))
) STRICT;

-- One call of an agent. It outlives the tool's record of it, and holds no text of it.
CREATE TABLE usage_call (
    tool TEXT NOT NULL,
    id TEXT NOT NULL,
    -- Several records can tell of one call, so each of these is null until one of them has said it.
    agent TEXT,
    project_id INTEGER REFERENCES usage_project,
    at INTEGER,
    model TEXT,
    tokens INTEGER NOT NULL,
    -- When its first record was written, which stands in for `at`.
    recorded_at INTEGER NOT NULL,
    PRIMARY KEY (tool, id)
) STRICT, WITHOUT ROWID;

-- When each tool's earliest known session in a project began.
CREATE TABLE usage_start (
    tool TEXT NOT NULL,
    project_id INTEGER NOT NULL REFERENCES usage_project,
    at INTEGER NOT NULL,
    PRIMARY KEY (tool, project_id)
) STRICT, WITHOUT ROWID;

-- A folder of one tool's records. The ID is a digest of both.
CREATE TABLE usage_source (
    id INTEGER PRIMARY KEY,
    tool TEXT NOT NULL,
    -- Over the path and stamp of every record. Null while one of them has to be read again.
    fingerprint INTEGER,
    counted_at INTEGER NOT NULL,
    -- The tool may have deleted records from before this time that were never read.
    complete_since INTEGER NOT NULL DEFAULT 0
) STRICT;

-- How far a record has been read. The ID is a digest of its path.
CREATE TABLE usage_record (
    source_id INTEGER NOT NULL REFERENCES usage_source,
    id INTEGER NOT NULL,
    stamp INTEGER,
    -- JSON: the position in it, and what its reader has to remember.
    progress TEXT NOT NULL,
    project_id INTEGER REFERENCES usage_project,
    -- When it was last written, if only its start has been read.
    skimmed_at INTEGER,
    -- How many of its entries could not be understood, when the last was found, and then its path.
    unreadable INTEGER NOT NULL,
    unreadable_at INTEGER,
    path TEXT,
    PRIMARY KEY (source_id, id)
) STRICT, WITHOUT ROWID;

-- These serve the two questions that every count asks of the records.
CREATE INDEX usage_record_skimmed ON usage_record (project_id, skimmed_at) WHERE skimmed_at IS NOT NULL;
CREATE INDEX usage_record_unreadable ON usage_record (unreadable_at) WHERE unreadable_at IS NOT NULL;

-- When an agent first turned up in a project, since a copied file can be older than that. It is 0 for
-- those that were there at the first look.
CREATE TABLE usage_arrival (
    project_id INTEGER NOT NULL REFERENCES project ON DELETE CASCADE,
    name TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (project_id, name)
) STRICT, WITHOUT ROWID;

-- A source is written whenever its records have changed anything.
CREATE TRIGGER log_usage_source_inserted AFTER INSERT ON usage_source
BEGIN INSERT INTO change_log (topic) VALUES ('usage'); END;
CREATE TRIGGER log_usage_source_updated AFTER UPDATE ON usage_source
BEGIN INSERT INTO change_log (topic) VALUES ('usage'); END;
CREATE TRIGGER log_usage_source_deleted AFTER DELETE ON usage_source
BEGIN INSERT INTO change_log (topic) VALUES ('usage'); END;
CREATE TRIGGER log_usage_arrival_inserted AFTER INSERT ON usage_arrival
BEGIN INSERT INTO change_log (topic) VALUES ('usage'); END;

CREATE TRIGGER usage_follows_a_relinked_project AFTER UPDATE OF path ON project
BEGIN
    UPDATE usage_project SET path = NEW.path WHERE path = OLD.path;
END;

CREATE TRIGGER usage_is_forgotten_when_turned_off
AFTER INSERT ON setting WHEN NEW.key = 'usage' AND NEW.value = 'false'
BEGIN
    DELETE FROM usage_arrival;
    DELETE FROM usage_record;
    DELETE FROM usage_source;
    DELETE FROM usage_start;
    DELETE FROM usage_call;
    DELETE FROM usage_project;
END;
