-- A file's identity, which outlives its path and its name. Only a file that something hangs on has one.
CREATE TABLE tracked_file (
    id INTEGER PRIMARY KEY AUTOINCREMENT
) STRICT;

-- A path and name under which a file was seen, with what is needed to recognise it again. The highest ID is
-- the latest. Earlier ones stay, since another branch may still have the file there.
CREATE TABLE sighting (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file_id INTEGER NOT NULL REFERENCES tracked_file,
    -- Null for a file outside the project, such as the user's own, which every project sees.
    project_id INTEGER REFERENCES project,
    -- The folder of a linked git worktree, and otherwise empty.
    worktree TEXT NOT NULL,
    -- Relative to the project when there is one.
    path TEXT NOT NULL,
    name TEXT NOT NULL,
    presence TEXT NOT NULL,
    seen_at INTEGER NOT NULL,
    inode TEXT,
    stamp INTEGER,
    fingerprint BLOB
) STRICT;

-- Keeps one row for each place, and serves the sightings of one file.
CREATE UNIQUE INDEX sighting_place ON sighting (file_id, ifnull(project_id, 0), worktree, path, name);
-- These serve a write, which asks what it knows of the file that it replaces or creates.
CREATE INDEX sighting_path ON sighting (path);
CREATE INDEX sighting_name ON sighting (name);
CREATE INDEX sighting_inode ON sighting (inode);

-- Switches and folders move from names to files. SQL cannot see the files, so a row from before keeps its
-- name until a file of that name is listed.
CREATE TABLE disabled_file (
    project_id INTEGER NOT NULL REFERENCES project,
    file_id INTEGER REFERENCES tracked_file,
    name TEXT,
    CHECK ((file_id IS NULL) <> (name IS NULL)),
    UNIQUE (project_id, file_id),
    UNIQUE (project_id, name)
) STRICT;
INSERT INTO disabled_file (project_id, name) SELECT project_id, name FROM disabled_name;
DROP TABLE disabled_name;

ALTER TABLE folder_label RENAME TO folder_by_name;
CREATE TABLE folder_label (
    project_id INTEGER NOT NULL REFERENCES project,
    file_id INTEGER REFERENCES tracked_file,
    reference TEXT,
    folder TEXT NOT NULL,
    CHECK ((file_id IS NULL) <> (reference IS NULL)),
    UNIQUE (project_id, file_id),
    UNIQUE (project_id, reference)
) STRICT;
INSERT INTO folder_label (project_id, reference, folder) SELECT project_id, reference, folder FROM folder_by_name;
DROP TABLE folder_by_name;

ALTER TABLE history ADD COLUMN file_id INTEGER REFERENCES tracked_file;
-- The file's Unix permissions, and for a deleted link what it pointed to.
ALTER TABLE history ADD COLUMN mode INTEGER;
ALTER TABLE history ADD COLUMN link_target TEXT;

-- The versions at one path are one file's, up to a deletion. A deletion was undone if the next version holds
-- the same bytes. Each file takes the ID of its first version.
CREATE TEMPORARY TABLE version_file (id INTEGER PRIMARY KEY, file_id INTEGER NOT NULL);
INSERT INTO version_file
SELECT id, max(iif(continues, 0, id)) OVER (PARTITION BY project_id, path ORDER BY id)
FROM (
    SELECT id, project_id, path,
        lag(reason) OVER place <> 'delete' OR lag(digest) OVER place = digest OR reason = 'draft'
            AND lag(id) OVER place IS NOT NULL AS continues
    FROM history
    WINDOW place AS (PARTITION BY project_id, path ORDER BY id)
);
INSERT INTO tracked_file SELECT DISTINCT file_id FROM version_file;
UPDATE history SET file_id = (SELECT file_id FROM version_file WHERE version_file.id = history.id);
DROP TABLE version_file;

INSERT INTO sighting (file_id, project_id, worktree, path, name, presence, seen_at)
SELECT file_id, project_id, '', path, name, iif(reason = 'delete', 'deleted', 'present'), saved_at
FROM history WHERE id IN (SELECT max(id) FROM history GROUP BY file_id) ORDER BY id;

-- Serves the versions of one file.
CREATE INDEX history_file ON history (file_id);
