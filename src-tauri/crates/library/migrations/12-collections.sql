-- The git repositories of agents that the user has added, for every project. Their files are in the cache.
CREATE TABLE collection (
    name TEXT PRIMARY KEY,
    -- Without credentials.
    url TEXT NOT NULL,
    -- A branch, tag or commit, and null for the default branch.
    git_ref TEXT,
    commit_id TEXT NOT NULL,
    committed_at INTEGER NOT NULL,
    agents INTEGER NOT NULL,
    license TEXT,
    fetched_at INTEGER NOT NULL
) STRICT;

CREATE TRIGGER log_collection_inserted AFTER INSERT ON collection
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;
CREATE TRIGGER log_collection_updated AFTER UPDATE ON collection
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;
CREATE TRIGGER log_collection_deleted AFTER DELETE ON collection
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;

-- An upgrade whose conflict is open in the editor. Saving the file puts `pin` in the lock file.
CREATE TABLE pending_upgrade (
    path TEXT PRIMARY KEY,
    -- JSON.
    pin TEXT NOT NULL
) STRICT;

CREATE TRIGGER log_pending_upgrade_inserted AFTER INSERT ON pending_upgrade
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;
CREATE TRIGGER log_pending_upgrade_deleted AFTER DELETE ON pending_upgrade
BEGIN INSERT INTO change_log (topic) VALUES ('agents'); END;

-- Each definition as its import wrote it, by its `baselineDigest`: the base for merging a later refresh.
CREATE TABLE import_baseline (
    digest TEXT PRIMARY KEY,
    text TEXT NOT NULL
) STRICT;
