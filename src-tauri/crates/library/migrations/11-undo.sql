-- The last command that wrote in each checkout. The next one takes its place.
CREATE TABLE last_write (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES project ON DELETE CASCADE,
    -- The folder of a linked git worktree, and otherwise empty.
    worktree TEXT NOT NULL,
    reason TEXT NOT NULL,
    written_at INTEGER NOT NULL,
    -- A JSON list of the folders that it created.
    folders TEXT NOT NULL DEFAULT '[]',
    UNIQUE (project_id, worktree)
) STRICT;

-- Each change that it made to a file, in order. The table is this small, so it needs no index.
CREATE TABLE last_write_file (
    id INTEGER PRIMARY KEY,
    write_id INTEGER NOT NULL REFERENCES last_write ON DELETE CASCADE,
    -- Relative to the project when it lies inside.
    path TEXT NOT NULL,
    -- Both are null for a file that history does not keep.
    name TEXT,
    file_id INTEGER,
    -- Hashes of what was at the path. Null stands for nothing.
    hash_before INTEGER,
    hash_after INTEGER,
    -- The old content is the new one's first and last bytes, with `middle` between them.
    kept_start INTEGER NOT NULL,
    kept_end INTEGER NOT NULL,
    middle BLOB NOT NULL,
    mode INTEGER,
    -- What a deleted link pointed to.
    link_target TEXT
) STRICT;

-- Each of Rolecall's own switches that it turned.
CREATE TABLE last_write_switch (
    write_id INTEGER NOT NULL REFERENCES last_write ON DELETE CASCADE,
    file_id INTEGER NOT NULL,
    was_enabled INTEGER NOT NULL,
    PRIMARY KEY (write_id, file_id)
) STRICT;

CREATE TRIGGER log_last_write_inserted AFTER INSERT ON last_write
BEGIN INSERT INTO change_log (topic) VALUES ('history'); END;
CREATE TRIGGER log_last_write_deleted AFTER DELETE ON last_write
BEGIN INSERT INTO change_log (topic) VALUES ('history'); END;
